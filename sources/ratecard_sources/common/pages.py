"""What every source that is a seller's page shares."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from ratecard.model.observation import Finding, Observation, SourceError, SourceInfo
from ratecard.model.row import Day
from ratecard_sources.common.markdoc import as_markdown
from ratecard_sources.common.markdown import hidden_tables
from ratecard_sources.common.page_prices import PagePrices
from ratecard_sources.common.source import NO_LICENSE, Capture, Entry, Source, fetch_one

_HTML_PAGE = re.compile(r"\s*<(!doctype|html|head|body)\b", re.IGNORECASE)

PageReader = Callable[[str, PagePrices], None]
Written = Iterable[tuple[str, str, str]]  # a finding's key, a row behind it, and the row's place


def page_source(
    name: str, seller: str, url: str, read: Callable[[str, Day], tuple[list[Finding], Written]]
) -> Source:
    """Describe a page, in markdown if its URL ends so and else in HTML."""
    suffix = PurePosixPath(url).suffix or ".html"

    def parse(capture: Capture) -> list[Finding]:
        return read(_text(capture, suffix), capture.day)[0]

    def entries(capture: Capture) -> Iterator[Entry]:
        for key, written, place in read(_text(capture, suffix), capture.day)[1]:
            row = written.rpartition("\n")[2].encode()
            lines = [n for n, line in enumerate(capture.body.splitlines(), 1) if row in line]
            # A row that the page has twice, or that we restated from other markup, has no one line.
            line = lines[0] if len(lines) == 1 else None
            yield Entry(key, min(capture.documents), line, written, place)

    info = SourceInfo(name, "page", url, NO_LICENSE, sellers=(seller,))
    return Source(info, parse, partial(fetch_one, suffix=suffix), entries)


def price_page(
    name: str, seller: str, url: str, read: PageReader, *, by_title: bool = False, group: str = ""
) -> Source:
    def gather(page: str, day: Day) -> tuple[list[Finding], Written]:
        read(page, prices := PagePrices(seller, by_title=by_title))
        findings = [*prices.findings(day), *(hidden_tables(page) if url.endswith(".md") else ())]
        priced = (found for found in findings if isinstance(found, Observation))
        return findings, ((o.key, *row) for o in priced for row in prices.written[o.name])

    return replace(page_source(name, seller, url, gather), group=group)


def _text(capture: Capture, suffix: str) -> str:
    try:
        text = re.sub(r"\r\n?", "\n", capture.body.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SourceError(f"not UTF-8 text: {error}") from error
    if suffix == ".md" and _HTML_PAGE.match(text):
        raise SourceError("HTML where markdown was expected")
    return as_markdown(text) if suffix == ".md" else text
