"""A lab's price page that is plain tables with a model in each row: what such pages share."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from ratecard.model.money import ONE, THOUSANDTH, scaled
from ratecard.model.price import BASE, When
from ratecard_sources.common.kinds import kind_by_name
from ratecard_sources.common.markdown import Heading, Paragraph, Table, blocks, check_width, text_of
from ratecard_sources.common.page_prices import PagePrices, Statement, Why
from ratecard_sources.common.pages import price_page
from ratecard_sources.common.source import Source
from ratecard_sources.common.wording import DOLLARS, bare_amount, dollars

RATES = {"input": "input", "cached input": "cache_read", "output": "output"}
_CONDITION = re.compile(
    r"batch|flex|priority|off-peak|fine-?tun|region|residency|enterprise|\bplans?\b", re.IGNORECASE
)
_STRUCK_OUT = re.compile(r"~~[^~]*~~")
_SALE = re.compile("~~|sale price")
_UNIT_PRICE = re.compile(rf"{DOLLARS} ?/ ?(.+)")
_UNITS = {
    "image": ("per_image", ONE),
    "min": ("per_audio_hour", Decimal(60)),
    "hr": ("per_audio_hour", ONE),
    "m chars": ("per_million_characters", ONE),
    "1m chars": ("per_million_characters", ONE),
    "1000 pages": ("per_page", THOUSANDTH),
}
_VIDEO_UNITS = {"sec": ("per_video_second", ONE)}


class PageRow(NamedTuple):
    key: str  # the text of the cell that names the model
    cells: dict[str, str]  # markup, by the column's name in lower case
    introduction: str  # the text between the heading and the table


# Gives the rates of each model that a row names.
RowReader = Callable[[PagePrices, PageRow], dict[str, list[Statement]]]


def lab_page(seller: str, url: str, read_row: RowReader, id_column: str = "model") -> Source:
    def read(page: str, prices: PagePrices) -> None:
        for headings, introduction, table in _tables(page):
            header = table.columns
            if _CONDITION.search(headings):
                prices.remark(headings, "a table that may not hold list prices")
                continue
            for row, written in table.rows:
                cells = dict(zip(header, (_STRUCK_OUT.sub("", cell) for cell in row), strict=False))
                key = text_of(cells.get(id_column, row[0]))
                with prices.reading(key, key.partition(" ")[0].lower(), written):
                    check_width(row, header)
                    if id_column not in header:
                        prices.skip(key, "names no model")
                        continue
                    by_model = read_row(prices, PageRow(key, cells, introduction))
                    for model, stated in by_model.items():
                        prices.add(model, key, stated, discounted=bool(_SALE.search(written)))
                        if not stated:
                            prices.skip(key, Why.NOT_PER_TOKEN)

    return price_page(f"{seller}-docs", seller, url, read, group="sellers")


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


def unit_rates(model: str, text: str) -> list[Statement]:
    """Read a cell such as `$0.04 / image`, if its unit is one that the feed has."""
    found = _UNIT_PRICE.fullmatch(text)
    units = _VIDEO_UNITS if "video" in model else _UNITS
    if not (found and found[2].lower() in units):
        return []
    rate, factor = units[found[2].lower()]
    return [Statement(BASE, rate, scaled(dollars(found[1]), factor))]


def free_rates(model: str) -> list[Statement]:
    rates = ("input", "output") if kind_by_name(model) == "chat" else ("input",)
    return [Statement(BASE, rate, Decimal(0)) for rate in rates]


def token_rates(
    cells: Mapping[str, str], blank: Container[str], when: When = BASE
) -> list[Statement]:
    """Read the columns of `RATES`. A cell that is in `blank` states no price."""
    priced = {RATES[name]: cells[name] for name in RATES if cells.get(name, "") not in blank}
    if not priced:
        raise ValueError("no lasting price per million tokens")
    return [Statement(when, rate, bare_amount(text)) for rate, text in priced.items()]
