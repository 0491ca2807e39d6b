"""NanoGPT's own catalog: USD per million tokens, with cache rates per thousand beside them."""

from collections.abc import Iterator

from ratecard.model.money import THOUSAND
from ratecard.model.observation import Finding
from ratecard.model.price import BASE
from ratecard_sources.common.listed_facts import flags, stated
from ratecard_sources.common.model_list import (
    Fields,
    catalog,
    listed,
    others_in,
    pricing_of,
    rates_in,
)

_SELLER = "nano-gpt"
_PER_MILLION = {"prompt": "input", "completion": "output"}
_PER_THOUSAND = {
    "cacheReadInputPer1kTokens": "cache_read",
    "cacheWriteInputPer1kTokens": "cache_write",
}
_TERMS = {"currency": "USD", "unit": "per_million_tokens"}


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    pricing = pricing_of(row)
    rates = rates_in(pricing, _PER_MILLION) | rates_in(pricing, _PER_THOUSAND, THOUSAND)
    for field, expected in _TERMS.items():
        if rates and pricing.get(field) not in (expected, None):
            raise ValueError(f"pricing.{field} is {pricing.get(field)!r:.40}, not {expected}")
    unread = others_in(pricing, *_PER_MILLION, *_PER_THOUSAND, *_TERMS) if rates else []
    yield from listed(_SELLER, model, {BASE: rates}, unread)


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    yield from stated(
        _SELLER,
        model,
        context=row.get("context_length"),
        max_output=row.get("max_output_tokens"),
        modalities=row.get("architecture"),
        capabilities=flags(
            row.get("capabilities"),
            tools="tool_calling",
            reasoning="reasoning",
            structured_output="structured_output",
        ),
    )


SOURCE = catalog(
    _SELLER,
    "https://nano-gpt.com/api/v1/models?detailed=true",
    _read_price,
    _read_facts,
    known=("cost_estimate", "effective_pricing"),
)
