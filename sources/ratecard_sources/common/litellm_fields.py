"""LiteLLM's names for token prices, which other catalogs use too.

An amount is USD per one token, and a field's name holds its conditions, in this order: the
cache's lifetime, the prompt's size, the tier.
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pydantic import BaseModel

from ratecard.model.money import MILLION, ONE, scaled
from ratecard.model.price import BASE, Price, Rates, When
from ratecard_sources.common.json_rows import AMOUNTS, checked
from ratecard_sources.common.tables import tables_beside
from ratecard_sources.common.units import put, threshold

NAMES = tables_beside(__file__, "litellm_fields.toml")
_FIELD = re.compile(
    r"(?P<stem>.+?)(?:_above_(?P<thousands>\d+)k_tokens)?"
    r"(?:_(?P<tier>batches|batch_requests|flex|priority|ultrafast|balanced|decisions))?"
)
_RANGES, _SEARCH = "tiered_pricing", "search_context_cost_per_query"
_PRICE_WORDS = re.compile("cost|pric|multiplier")


class _Range(BaseModel, extra="allow"):
    range: tuple[int, int] | None = None  # search engines have tiers by result count instead


def token_price(fields: Mapping[str, Any]) -> Price:
    """Read every token rate and fee among a row's fields. A bad amount raises ValueError."""
    known = {name: fields[name] for name in filter(_meaning, fields) if fields[name] is not None}
    price: Price = {}
    for field, amount in sorted(AMOUNTS.validate_python(known).items()):
        if meaning := _meaning(field):
            when, rate, factor = meaning
            price.setdefault(when, {}).setdefault(rate, scaled(amount, factor))
    if fields.get(_RANGES) is not None:
        for step in checked(fields[_RANGES], list[_Range]):
            if step.range:
                put(price, When(above_tokens=threshold(step.range[0])), base_rates(step))
    if fields.get(_SEARCH) is not None:
        put(price, BASE, _search_fees(AMOUNTS.validate_python(fields[_SEARCH])))
    return price


def base_rates(holder: BaseModel) -> Rates:
    """Read the rates that stand beside a nested object's own fields."""
    return token_price(holder.model_extra or {}).get(BASE, {})


@lru_cache(maxsize=4096)
def _meaning(field: str) -> tuple[When, str, Decimal] | None:
    """Give the condition, the rate and the unit's factor that a field's name holds."""
    if field in NAMES["per_call"]:
        return BASE, NAMES["per_call"][field], ONE
    parts = _FIELD.fullmatch(field)
    if not parts or parts["stem"] not in NAMES["per_token"]:
        return None
    tier = "batch" if (parts["tier"] or "").startswith("batch") else parts["tier"] or ""
    when = When(tier=tier, above_tokens=int(parts["thousands"] or 0) * 1000)
    return when, NAMES["per_token"][parts["stem"]], MILLION


@lru_cache(maxsize=4096)
def is_other_price(field: str) -> bool:
    """Tell a field that looks like a price, and that `token_price` does not read."""
    return bool(_PRICE_WORDS.search(field)) and not (_meaning(field) or field in (_RANGES, _SEARCH))


def _search_fees(by_size: dict[str, Decimal]) -> Rates:
    medium = by_size.get("search_context_size_medium")
    if medium is None:
        return {}
    fees = {"web_search_per_call": scaled(medium)}
    for size in ("low", "high"):
        if (fee := by_size.get(f"search_context_size_{size}", medium)) != medium:
            fees[f"web_search_{size}_per_call"] = scaled(fee)
    return fees
