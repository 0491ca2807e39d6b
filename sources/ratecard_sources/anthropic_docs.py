"""Anthropic's price page: a table of list prices, and others for batch, fast and long context."""

import re
from collections.abc import Iterator

from ratecard.identity import identify
from ratecard.model.price import When
from ratecard_sources.common.markdown import Heading, Paragraph, Table, blocks, check_width, text_of
from ratecard_sources.common.page_prices import PagePrices, Statement, Why, fee
from ratecard_sources.common.pages import price_page
from ratecard_sources.common.wording import (
    DOLLARS,
    NO_PRICE,
    TOKENS,
    dollars,
    take_span,
    token_count,
)

_SELLER = "anthropic"
_TIERS = {
    "model pricing": "",
    "long context pricing": "",
    "batch processing": "batch",
    "fast mode pricing": "fast",
}
_RATES = {
    "input": "input",
    "output": "output",
    "5m cache writes": "cache_write",
    "1h cache writes": "cache_write_1h",
    "cache hits and refreshes": "cache_read",
}
_MODEL, _CONTEXT = "model", "context window"
_QUALIFIED = re.compile(r"^(?:base |batch )?(input|output)(?: tokens)?$")
_PRICE = re.compile(rf"(?:(Input|Output): )?{DOLLARS}(?: USD)? ?/ ?MTok")
_SEARCH_FEE = re.compile(rf"{DOLLARS}(?: USD)? per 1,000 searches")
_PROMPT_SIZE = re.compile(rf"(?:for prompts )?(up to|over|≤|>) {TOKENS}(?: input)? tokens")
_STATUS = re.compile(r"\((?:deprecated|retired|limited (?:availability|access))[^$]*\)")
_VERSION = r"\d+(?:\.\d+)?"
_NAME = re.compile(rf"(?:Claude )?(?:([A-Z][a-z]+) )?({_VERSION}|Preview)")
_LEADING_NAME = re.compile(rf"Claude [A-Z][a-z]+ (?:{_VERSION}|Preview)")
_NAME_IN_PROSE = re.compile(rf"\b(?:Opus|Sonnet|Haiku) {_VERSION}")


def _read(page: str, prices: PagePrices) -> None:
    heading = introduction = ""
    search_fees: list[str] = []
    for block in blocks(page):
        if isinstance(block, Heading):
            heading, introduction = text_of(block.markup), ""
        elif isinstance(block, Paragraph):
            introduction = introduction or block.markup
            if heading.lower() == "web search tool":
                search_fees += _SEARCH_FEE.findall(text_of(block.markup))
        elif heading.lower() in _TIERS:
            _read_table(prices, block, heading, introduction)
        elif any("MTok" in cell for row in block.rows for cell in row.cells):
            prices.remark(heading, "token prices under an unknown heading")
        else:
            prices.skip(heading, Why.NOT_PER_TOKEN)
    with prices.reading("Web search tool"):
        prices.add_to_chat_models([fee("web_search_per_call", each) for each in search_fees])


def _read_table(prices: PagePrices, table: Table, heading: str, introduction: str) -> None:
    header = [_QUALIFIED.sub(r"\1", column.replace("&", "and")) for column in table.columns]
    for column in header:
        if column not in (_MODEL, _CONTEXT, *_RATES) and not _PROMPT_SIZE.fullmatch(column):
            prices.remark(heading, f"unknown column {column!r}")
    label = ""
    if _MODEL not in header:  # the section's first sentence names the models
        label = " / ".join(dict.fromkeys(_NAME_IN_PROSE.findall(text_of(introduction))))
    for row, written in table.rows:
        cells = dict(zip(header, map(text_of, row), strict=False))
        # Only in a table by prompt size does a blank model cell continue the row above.
        if _MODEL in header and (cells.get(_MODEL) or "input" in header):
            label = cells.get(_MODEL, "")
        leading = _LEADING_NAME.match(label)
        key = f"{heading}: {leading[0] if leading and '/' not in label else label}"
        with prices.reading(key, _model_ids(leading[0])[0] if leading else "", written):
            check_width(row, header)
            _read_row(prices, key, label, cells, _TIERS[heading.lower()])


def _read_row(prices: PagePrices, key: str, label: str, cells: dict[str, str], tier: str) -> None:
    span, label = take_span(label)
    size = _PROMPT_SIZE.search(label)
    above = _above(size[0] if size else cells.get(_CONTEXT, ""))
    names = _STATUS.sub("", _PROMPT_SIZE.sub("", label)).replace("()", "")
    for name in _model_ids(names):
        for column, cell in cells.items():
            with prices.reading(key, name):
                stated = _read_cell(column, cell, When(tier=tier, above_tokens=above))
                prices.add(name, key, (each._replace(span=span) for each in stated))


def _read_cell(column: str, cell: str, when: When) -> Iterator[Statement]:
    by_size = _PROMPT_SIZE.fullmatch(column)
    if cell in NO_PRICE or not (by_size or column in _RATES):
        return
    price = _PRICE.fullmatch(cell)
    if not price or bool(price[1]) != bool(by_size):
        raise ValueError(f"unreadable price {cell!r} under {column!r}")
    if by_size:
        when = when._replace(above_tokens=_above(column))
    yield Statement(when, _RATES[(price[1] or column).lower()], dollars(price[2]))


def _above(condition: str) -> int:
    size = _PROMPT_SIZE.fullmatch(condition)
    if condition and not size:
        raise ValueError(f"unreadable prompt size {condition!r}")
    return token_count(size[2]) if size and size[1] in ("over", ">") else 0


def _model_ids(names: str) -> list[str]:
    """Turn `Claude Sonnet 4.6 / 4.5` into API ids. Any other word may be a price's condition."""
    ids, line = [], ""
    for part in names.split("/"):
        name = _NAME.fullmatch(part.strip())
        if not name or not (line := name[1] or line):
            raise ValueError(f"unreadable model name {names.strip()!r}")
        ids.append(identify(_SELLER, f"claude-{line}-{name[2]}").model)
    return ids


_URL = "https://platform.claude.com/docs/en/about-claude/pricing.md"
SOURCE = price_page("anthropic-docs", _SELLER, _URL, _read, by_title=True)
