"""Z.ai's price page: USD per million tokens, under names that are ids in capitals."""

import re

from ratecard_sources.common.lab_page import (
    RATES,
    PageRow,
    free_rates,
    lab_page,
    token_rates,
    unit_rates,
)
from ratecard_sources.common.markdown import text_of
from ratecard_sources.common.page_prices import PagePrices, Statement
from ratecard_sources.common.wording import MODEL_ID

_STORAGE = "cached input storage"  # no cache write, and its unit is not stated
_NO_PRICE = ("", "-", "\\", "Free", "Limited-time Free")
_UNIT = re.compile(r"\bper (\S+ tokens|image|video)", re.IGNORECASE)


def _read(prices: PagePrices, row: PageRow) -> dict[str, list[Statement]]:
    cells = {column: text_of(cell) for column, cell in row.cells.items()}
    model = row.key.lower()
    if not re.fullmatch(MODEL_ID, model):
        raise ValueError("unreadable model name")
    unit = ("1m tokens", *_UNIT.findall(row.introduction.lower()))[-1]
    if price := cells.get("price"):
        return {model: unit_rates(model, price if "/" in price else f"{price} / {unit}")}
    if unit not in ("1m tokens", "million tokens"):
        raise ValueError(f"prices per {unit}")
    for column, text in cells.items():
        if column not in ("model", *RATES) and (column != _STORAGE or text not in _NO_PRICE):
            prices.remark(row.key, f"unread column {column!r}")
    is_free = cells.get("input") == cells.get("output") == "Free"
    return {model: free_rates(model) if is_free else token_rates(cells, _NO_PRICE)}


SOURCE = lab_page("zai", "https://docs.z.ai/guides/overview/pricing.md", _read)
