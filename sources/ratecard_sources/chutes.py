"""Chutes' own catalog: OpenRouter's field names, but numbers in USD per million tokens."""

from collections.abc import Iterator

from ratecard.model.observation import Finding
from ratecard.model.price import BASE
from ratecard_sources.common.listed_facts import among, stated
from ratecard_sources.common.model_list import (
    Fields,
    catalog,
    listed,
    others_in,
    pricing_of,
    rates_in,
)

_SELLER = "chutes"
_RATES = {"prompt": "input", "completion": "output", "input_cache_read": "cache_read"}


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    pricing = pricing_of(row)
    price = {BASE: rates_in(pricing, _RATES)}
    yield from listed(_SELLER, model, price, others_in(pricing, *_RATES))


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    yield from stated(
        _SELLER,
        model,
        context=row.get("context_length"),
        max_output=row.get("max_output_length"),
        modalities=row,
        capabilities=among(
            row.get("supported_features"),
            tools="tools",
            reasoning="reasoning",
            structured_output="structured_outputs",
        ),
    )


SOURCE = catalog(
    _SELLER, "https://llm.chutes.ai/v1/models", _read_price, _read_facts, known=("price",)
)
