"""What every source that is a seller's page shares."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from ratecard.model.observation import Finding, Observation, SourceError, SourceInfo
from ratecard_sources.common.markdoc import as_markdown
from ratecard_sources.common.markdown import hidden_tables
from ratecard_sources.common.page_prices import PagePrices
from ratecard_sources.common.source import NO_LICENSE, Capture, Entry, Source, fetch_one

_HTML_PAGE = re.compile(r"\s*<(!doctype|html|head|body)\b", re.IGNORECASE)


def page_info(name: str, seller: str, url: str, **traits: Any) -> SourceInfo:
    return SourceInfo(name, "page", url, NO_LICENSE, sellers=(seller,), **traits)


def price_page(
    name: str,
    seller: str,
    url: str,
    read: Callable[[str, PagePrices], None],
    *,
    by_title: bool = False,
    group: str = "",
) -> Source:
    """Describe a page of prices, in markdown if its URL ends so and else in HTML."""
    suffix = PurePosixPath(url).suffix or ".html"

    def gather(capture: Capture) -> PagePrices:
        prices, page = PagePrices(seller, by_title=by_title), page_text(capture, suffix)
        read(page, prices)
        prices.others += hidden_tables(as_markdown(page)) if suffix == ".md" else ()
        return prices

    def parse(capture: Capture) -> list[Finding]:
        return gather(capture).findings(capture.day)

    def entries(capture: Capture) -> Iterator[Entry]:
        prices = gather(capture)
        for found in prices.findings(capture.day):
            if isinstance(found, Observation):
                for place, written in prices.written[found.name]:
                    yield page_entry(capture, found.key, written, place)

    info = page_info(name, seller, url)
    return Source(info, parse, partial(fetch_one, suffix=suffix), entries, group=group)


def page_text(capture: Capture, suffix: str = ".md") -> str:
    try:
        text = capture.body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise SourceError(f"not UTF-8 text: {error}") from error
    if suffix == ".md" and _HTML_PAGE.match(text):
        raise SourceError("HTML where markdown was expected")
    return re.sub(r"\r\n?", "\n", text)


def page_entry(capture: Capture, key: str, written: str, place: str = "") -> Entry:
    """A row that the page has twice, or that we restated from other markup, has no one line."""
    row = written.rpartition("\n")[2].encode()
    lines = [n for n, line in enumerate(capture.body.splitlines(), 1) if row in line]
    return Entry(key, min(capture.documents), lines[0] if len(lines) == 1 else None, written, place)
