"""NanoGPT's own catalog: USD per million tokens, with cache rates per thousand beside them."""

import re
from collections.abc import Iterator

from ratecard.model.money import THOUSAND
from ratecard.model.observation import Finding
from ratecard.model.price import BASE, Price, When
from ratecard_sources.common.json_rows import at
from ratecard_sources.common.model_list import Listing, catalog, others_in, rates_in
from ratecard_sources.common.units import put, threshold

_PER_MILLION = {"prompt": "input", "completion": "output"}
_CACHE = {
    "cacheReadInputPer1kTokens": "cache_read",
    "cacheWriteInputPer1kTokens": "cache_write",
    "cacheWriteInputPer1kTokens1h": "cache_write_1h",
}
_PER_THOUSAND = {"inputPer1kTokens": "input", "outputPer1kTokens": "output", **_CACHE}
# By the field that gives a threshold, how its rates' names end. `Above200k` may start elsewhere.
_STEPS = {
    "firstContextThresholdTokens": "AboveFirstThreshold",
    "highContextThresholdTokens": r"Above\d+k",
}
_TERMS = {"currency": "USD", "unit": "per_million_tokens"}


def _read(row: Listing) -> Iterator[Finding]:
    pricing = row.object("pricing")
    rates = rates_in(pricing, _PER_MILLION) | rates_in(pricing, _CACHE, THOUSAND)
    for field, expected in _TERMS.items():
        if rates and pricing.get(field) not in (expected, None):
            raise ValueError(f"pricing.{field} is {pricing.get(field)!r:.40}, not {expected}")
    list_price = at(row.fields, "effective_pricing", "list_price")
    fields = (list_price if isinstance(list_price, dict) else {}) | pricing
    price: Price = {BASE: rates}
    known = [*_PER_MILLION, *_PER_THOUSAND, *_TERMS]
    for start, ending in _STEPS.items():
        if type(size := fields.get(start)) is int and size > 0:
            stems = {name: re.sub(f"{ending}$", "", name) for name in fields}
            names = {n: _PER_THOUSAND[s] for n, s in stems.items() if n != s and s in _PER_THOUSAND}
            put(price, When(above_tokens=threshold(size)), rates_in(fields, names, THOUSAND))
            known += [start, *names]
    yield from row.priced(price, others_in(fields, *known) if rates else [])


_URL = "https://nano-gpt.com/api/v1/models?detailed=true"
SOURCE = catalog("nano-gpt", _URL, _read, "cost_estimate", "effective_pricing")
