"""Z.ai's price page: USD per million tokens, under names that are ids in capitals."""

import re

from ratecard_sources.common.lab_page import (
    MODEL_ID,
    RATES,
    PageRow,
    add_unit_price,
    free_rates,
    lab_page,
    token_rates,
)
from ratecard_sources.common.markdown import text_of
from ratecard_sources.common.page_prices import PagePrices

_STORAGE = "cached input storage"  # no cache write, and its unit is not stated
_NO_PRICE = ("", "-", "\\", "Free", "Limited-time Free")
_STRUCK_OUT = re.compile(r"~~[^~]*~~")
_UNIT = re.compile(r"\bper (\S+ tokens|image|video)", re.IGNORECASE)


def _read(prices: PagePrices, row: PageRow) -> None:
    cells = {column: text_of(_STRUCK_OUT.sub("", cell)) for column, cell in row.cells.items()}
    model = row.key.lower()
    if not re.fullmatch(MODEL_ID, model):
        raise ValueError("unreadable model name")
    unit = ("1m tokens", *_UNIT.findall(row.introduction.lower()))[-1]
    if price := cells.get("price"):
        add_unit_price(prices, model, price if "/" in price else f"{price} / {unit}")
        return
    if unit not in ("1m tokens", "million tokens"):
        raise ValueError(f"prices per {unit}")
    for column, text in cells.items():
        if column not in ("model", *RATES) and (column != _STORAGE or text not in _NO_PRICE):
            prices.remark(row.key, f"unread column {column!r}")
    is_free = cells.get("input") == cells.get("output") == "Free"
    stated = free_rates(model) if is_free else token_rates(cells, _NO_PRICE)
    prices.add(model, row.key, stated, discounted="~~" in "".join(row.cells.values()))


SOURCE = lab_page("zai", "https://docs.z.ai/guides/overview/pricing.md", _read)
