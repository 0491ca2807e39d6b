"""Z.ai's price page: USD per million tokens, under names that are ids in capitals."""

import re
from collections.abc import Iterator

from ratecard.model.observation import Finding, Skipped
from ratecard.model.price import BASE
from ratecard_sources.common.lab_page import (
    MODEL_ID,
    PageRow,
    free_model,
    lab_page,
    token_rate,
    unit_price,
)
from ratecard_sources.common.markdown import text_of
from ratecard_sources.common.page_prices import NOT_PER_TOKEN, PagePrices, Statement

_SELLER = "zai"
_RATES = {"input": "input", "cached input": "cache_read", "output": "output"}
_STORAGE = "cached input storage"  # no cache write, and its unit is not stated
_NO_PRICE = ("", "-", "\\", "Free", "Limited-time Free")
_STRUCK_OUT = re.compile(r"~~[^~]*~~")
_UNIT = re.compile(r"per (\S+) tokens", re.IGNORECASE)


def _read(prices: PagePrices, row: PageRow) -> Iterator[Finding]:
    cells = {column: text_of(_STRUCK_OUT.sub("", cell)) for column, cell in row.cells.items()}
    model = row.key.lower()
    if not re.fullmatch(MODEL_ID, model):
        raise ValueError("unreadable model name")
    if "price" in cells:
        yield unit_price(_SELLER, model, cells["price"]) or Skipped(row.key, NOT_PER_TOKEN)
        return
    if (unit := _UNIT.search(row.introduction)) and unit[1].lower() not in ("1m", "million"):
        raise ValueError(f"prices {unit[0]}")
    for column, text in cells.items():
        if column not in ("model", *_RATES) and (column != _STORAGE or text not in _NO_PRICE):
            prices.remark(row.key, f"unread column {column!r}")
    if cells.get("input") == cells.get("output") == "Free":
        yield free_model(_SELLER, model)
        return
    statements = [
        Statement(BASE, rate, token_rate(cells[column]))
        for column, rate in _RATES.items()
        if cells.get(column, "") not in _NO_PRICE
    ]
    if not statements:
        raise ValueError("no lasting price per million tokens")
    prices.add(model, row.key, statements)


SOURCE = lab_page(_SELLER, "https://docs.z.ai/guides/overview/pricing.md", _read)
