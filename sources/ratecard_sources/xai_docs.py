"""xAI's page of models: a row for short prompts and one for long, then images and video."""

import re
from collections.abc import Iterator

from ratecard.model.observation import Finding, Skipped
from ratecard.model.price import When
from ratecard_sources.common.lab_page import MODEL_ID, PageRow, lab_page, token_rate, unit_price
from ratecard_sources.common.listed_facts import stated
from ratecard_sources.common.markdown import text_of
from ratecard_sources.common.page_prices import NOT_PER_TOKEN, PagePrices, Statement
from ratecard_sources.common.wording import TOKENS, token_count

_SELLER = "xai"
_RATES = {
    "input / 1m tokens": "input",
    "cached input / 1m tokens": "cache_read",
    "output / 1m tokens": "output",
}
_NAME = re.compile(rf"({MODEL_ID})(?: \((<|≥|>=) ?{TOKENS} prompt tokens\))?")
_NO_PRICE = ("", "-", "–", "—", "N/A")


def _read(prices: PagePrices, row: PageRow) -> Iterator[Finding]:
    cells = {column: text_of(cell) for column, cell in row.cells.items()}
    if not (name := _NAME.fullmatch(row.key)):
        raise ValueError("unreadable model name")
    model, sign, size = name.groups()
    if "cost" in cells:
        yield unit_price(_SELLER, model, cells["cost"]) or Skipped(row.key, NOT_PER_TOKEN)
        return
    for column in cells.keys() - {"model", "context", *_RATES}:
        prices.remark(row.key, f"unknown column {column!r}")
    # The pipeline knows that at xAI a prompt of exactly this size is long.
    when = When(above_tokens=token_count(size) if sign in ("≥", ">=") else 0)
    statements = [
        Statement(when, rate, token_rate(cells[column]))
        for column, rate in _RATES.items()
        if cells.get(column, "") not in _NO_PRICE
    ]
    if not statements:
        raise ValueError("no price per million tokens")
    prices.add(model, row.key, statements)
    if not when.above_tokens and re.fullmatch(TOKENS, cells.get("context", "")):
        yield from stated(_SELLER, model, context=token_count(cells["context"]))


SOURCE = lab_page(_SELLER, "https://docs.x.ai/developers/models.md", _read)
