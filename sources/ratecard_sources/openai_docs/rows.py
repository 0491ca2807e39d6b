"""One of OpenAI's tables, read by its headers."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate

from ratecard.model.money import ONE, scaled
from ratecard.model.price import When
from ratecard.model.rates import TOKEN_RATES
from ratecard_sources.common.markdown import Table, check_width, text_of
from ratecard_sources.common.page_prices import PagePrices, Statement, Why
from ratecard_sources.common.units import at_resolution
from ratecard_sources.common.wording import DOLLARS, TOKENS, Span, dollars, token_count
from ratecard_sources.openai_docs.sections import PER_TOKEN, WORDS, Section

_DESCRIPTIVE = ("model", "category", "modality", "use case", "estimated cost", "cost")
_CONTEXT = re.compile(r"^(?:short|long) context ")
_NAME = re.compile(
    rf"([a-z][a-z0-9.-]*)(?: \((?:<{TOKENS} context length|(short|long) context|legacy)\))?"
)
_THRESHOLD = re.compile(rf"Long context: \\?> ?{TOKENS} input tokens|\(\\?<{TOKENS} context length")
_PRICE = re.compile(rf"{DOLLARS}(?: / 1M tokens)?")
_NO_PRICE = ("", "-", "Free")
_PER_UNIT = re.compile(rf"{DOLLARS} / (minute|second|hour|image|1M characters)")
_UNITS = {
    "minute": ("per_audio_hour", Decimal(60)),
    "1M characters": ("per_million_characters", ONE),
}
_PER_SECOND = "price per second"
_VIDEO_COLUMNS = {"model", "size", "portrait", "landscape", _PER_SECOND}
_RESOLUTION = re.compile(r"\d+p|\dk", re.IGNORECASE)


def page_threshold(page: str) -> int:
    """Give the size at which long context starts, or 0 unless the page names exactly one."""
    sizes = {token_count(sentence or suffix) for sentence, suffix in _THRESHOLD.findall(page)}
    return sizes.pop() if len(sizes) == 1 else 0


def read_table(prices: PagePrices, section: Section, table: Table, threshold: int) -> None:
    header, rows = _header_and_rows(table)
    if reason := _out_of_scope(section, header):
        for row in rows:
            prices.skip(section.key(row[0]), reason)
        return
    try:
        when, span = section.terms()
    except ValueError as error:
        prices.remark(section.key(""), str(error))
        return
    for column in header:
        if column not in _DESCRIPTIVE and not _rate_of(column) and _PER_SECOND not in header:
            prices.remark(section.key(""), f"unknown column {column!r}")
    written = [row.written for row in table.rows[len(table.rows) - len(rows) :]]
    for row, as_written in zip(_unmerged(rows, header), written, strict=True):
        cells = dict(zip(header, row, strict=False))
        label = cells.get("model", row[0])
        cells = {"modality": section.modality} | cells if section.modality else cells
        name = WORDS["ids"].get(label) or label.partition(" ")[0]
        with prices.reading(section.key(name), name, as_written):
            check_width(row, header)
            _read_row(prices, section.key(name), cells, when, span, threshold)


def _header_and_rows(table: Table) -> tuple[list[str], list[list[str]]]:
    header = table.columns
    rows = [[text_of(cell) for cell in row.cells] for row in table.rows]
    if rows and rows[0][0] == "Model":  # `Short context` and `Long context` span a second header
        groups: Iterator[str] = accumulate(header, lambda left, group: group or left)
        header = [f"{a} {b.lower()}".strip() for a, b in zip(groups, rows.pop(0), strict=False)]
    return header, rows


def _out_of_scope(section: Section, header: list[str]) -> str:
    if "training" in header or section.title.replace("-", "") == "Finetuning":
        return Why.FINE_TUNING
    if "tool" in header:
        return Why.TOOL_PRICE
    by_token = section.unit == PER_TOKEN and any(map(_rate_of, header))
    return "" if by_token or {_PER_SECOND, "cost"} & set(header) else Why.NOT_PER_TOKEN


def _rate_of(column: str) -> str:
    return WORDS["columns"].get(_CONTEXT.sub("", column), "")


def _unmerged(rows: list[list[str]], header: list[str]) -> Iterator[list[str]]:
    """Give back the first cell to a row that shares it with the row above."""
    first = ""
    for row in rows:
        if len(row) == len(header) - 1 and (
            (header[:2] == ["model", "modality"] and row[0].lower() in WORDS["modalities"])
            or (header[:2] == ["model", "size"] and _RESOLUTION.fullmatch(row[0]))
            or (header[:2] == ["category", "model"] and _NAME.fullmatch(row[0]))
        ):
            row = [first, *row]
        first = row[0]
        yield row


def _read_row(
    prices: PagePrices, key: str, cells: dict[str, str], when: When, span: Span, threshold: int
) -> None:
    stated = {col: cell for col, cell in cells.items() if _rate_of(col) and cell not in _NO_PRICE}
    priced = {col: cell for col, cell in stated.items() if not _PER_UNIT.fullmatch(cell)}
    if priced and priced != stated:
        prices.remark(key, "a price by the unit beside prices per token is not read")
    # Beside a price per token, the column of costs per minute holds estimates.
    by_unit = [] if priced else [Statement(*each, span) for each in _unit_rates(cells, when)]
    if not (priced or by_unit):
        prices.skip(key, Why.NO_LIST_PRICE)
        return
    label = cells.get("model", "")
    model = _NAME.fullmatch(WORDS["ids"].get(label, label))
    if not model:
        raise ValueError(f"unreadable model name {label!r}")
    name, own_threshold, context = model.groups()
    threshold = token_count(own_threshold) if own_threshold else threshold
    prices.add(name, key, by_unit)
    for column, cell in priced.items():
        is_long = context == "long" or column.startswith("long")
        if is_long and not threshold:
            prices.remark("Long context", "the page does not say where long context starts")
        else:
            with prices.reading(key, name):
                price = _PRICE.fullmatch(cell)
                if not price:
                    raise ValueError(f"unreadable price {cell!r} under {column!r}")
                sized = when._replace(above_tokens=threshold if is_long else 0)
                for rate in _rates_for(_rate_of(column), cells):
                    prices.add(name, key, [Statement(sized, rate, dollars(price[1]), span)])


def _rates_for(rate: str, cells: dict[str, str]) -> list[str]:
    """A transcription model's one input price is for all that it is sent, which is mostly audio."""
    if rate == "input" and "modality" not in cells and "transcribe" in cells["model"]:
        return ["input", "input_audio"]
    modality = cells.get("modality", "text")
    suffix = WORDS["modalities"].get(modality.lower())
    if suffix is None or rate + suffix not in TOKEN_RATES:
        raise ValueError(f"no rate for {rate} of modality {modality!r}")
    return [rate + suffix]


def _unit_rates(cells: dict[str, str], when: When) -> Iterator[tuple[When, str, Decimal]]:
    """Read a row that is priced by the minute, the character or the second of video."""
    if _PER_SECOND in cells:
        price, size = re.fullmatch(DOLLARS, cells[_PER_SECOND]), cells.get("size", "")
        if not (price and _RESOLUTION.fullmatch(size) and cells.keys() <= _VIDEO_COLUMNS):
            raise ValueError(f"unreadable video price {cells[_PER_SECOND]!r} for {size!r}")
        for choice in at_resolution(size):
            yield choice._replace(tier=when.tier), "per_video_second", dollars(price[1])
    elif found := list(filter(None, map(_PER_UNIT.fullmatch, cells.values()))):
        if len(found) > 1 or found[0][2] not in _UNITS:
            raise ValueError(f"cannot tell what {found[-1][0]!r} counts")
        rate, factor = _UNITS[found[0][2]]
        yield when, rate, scaled(dollars(found[0][1]), factor)
