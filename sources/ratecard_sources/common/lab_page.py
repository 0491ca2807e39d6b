"""A lab's price page that is plain tables with a model in each row: what such pages share."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from ratecard.model.money import ONE, THOUSANDTH, scaled
from ratecard.model.observation import Finding, ModelKind, Observation, SourceInfo
from ratecard.model.price import BASE
from ratecard_sources.common.json_rows import kind_by_name
from ratecard_sources.common.markdown import (
    Heading,
    Paragraph,
    Table,
    blocks,
    check_width,
    page_text,
    text_of,
)
from ratecard_sources.common.page_prices import PagePrices
from ratecard_sources.common.source import NO_LICENSE, Capture, Source, fetch_markdown
from ratecard_sources.common.wording import DOLLARS, dollars

MODEL_ID = r"[A-Za-z0-9][\w.-]*"
_CONDITION = re.compile(
    r"batch|flex|priority|off-peak|fine-?tun|region|residency|enterprise|\bplans?\b", re.IGNORECASE
)
_UNIT_PRICE = re.compile(rf"{DOLLARS} ?/ ?(.+)")
_UNITS: dict[str, tuple[str, Decimal, ModelKind]] = {
    "image": ("per_image", ONE, "image"),
    "min": ("per_audio_hour", Decimal(60), "audio"),
    "hr": ("per_audio_hour", ONE, "audio"),
    "m chars": ("per_million_characters", ONE, "audio"),
    "1m chars": ("per_million_characters", ONE, "audio"),
    "1000 pages": ("per_page", THOUSANDTH, "other"),
}
_VIDEO_UNITS: dict[str, tuple[str, Decimal, ModelKind]] = {
    "sec": ("per_video_second", ONE, "other")
}


class PageRow(NamedTuple):
    key: str  # the text of the cell that names the model
    cells: dict[str, str]  # markup, by the column's name in lower case
    introduction: str  # the text between the heading and the table


# Adds a row's token prices to the page's, and gives whatever else the row states.
RowReader = Callable[[PagePrices, PageRow], Iterable[Finding]]


def lab_page(seller: str, url: str, read: RowReader, *, id_column: str = "model") -> Source:
    def parse(capture: Capture) -> list[Finding]:
        prices = PagePrices(seller)
        others: list[Finding] = []
        for headings, introduction, table in _tables(page_text(capture.body)):
            header = [text_of(cell).lower() for cell in table.header]
            if _CONDITION.search(headings):
                prices.remark(headings, "a table that may not hold list prices")
                continue
            for row in table.rows:
                cells = dict(zip(header, row, strict=False))
                key = text_of(cells.get(id_column, row[0]))
                with prices.reading(key, key.partition(" ")[0]):
                    check_width(row, header)
                    if id_column in header:
                        others += list(read(prices, PageRow(key, cells, introduction)))
                    else:
                        prices.skip(key, "names no model")
        return [*prices.findings(capture.day), *others]

    info = SourceInfo(f"{seller}-docs", "witness", url, NO_LICENSE, sellers=(seller,))
    return Source(info, parse, fetch_markdown, group="sellers")


def _tables(page: str) -> Iterator[tuple[str, str, Table]]:
    """Give each table with the headings above it and the text that leads up to it."""
    headings: dict[int, str] = {}
    introduction = ""
    for block in blocks(page):
        if isinstance(block, Heading):
            headings = {level: text for level, text in headings.items() if level < block.level}
            headings[block.level], introduction = text_of(block.markup), ""
        elif isinstance(block, Paragraph):
            introduction += f" {text_of(block.markup)}"
        else:
            yield " > ".join(headings.values()), introduction, block


def unit_price(seller: str, model: str, text: str) -> Observation | None:
    """Read a cell such as `$0.04 / image`, if its unit is one that the feed has."""
    found = _UNIT_PRICE.fullmatch(text)
    units = _VIDEO_UNITS if "video" in model else _UNITS
    if not (found and found[2].lower() in units):
        return None
    rate, factor, kind = units[found[2].lower()]
    price = {BASE: {rate: scaled(dollars(found[1]), factor)}}
    return Observation(seller, model, model, price, kind)


def free_model(seller: str, model: str) -> Observation:
    kind = kind_by_name(model)
    rates = dict.fromkeys(("input", "output") if kind == "chat" else ("input",), Decimal(0))
    return Observation(seller, model, model, {BASE: rates}, kind, free=True)


def token_rate(text: str) -> Decimal:
    if not (found := re.fullmatch(DOLLARS, text)):
        raise ValueError(f"unreadable price {text!r}")
    return dollars(found[1])
