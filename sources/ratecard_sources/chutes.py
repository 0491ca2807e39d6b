"""Chutes' own catalog: OpenRouter's field names, but numbers in USD per million tokens."""

from collections.abc import Iterator

from ratecard.model.observation import Finding
from ratecard.model.price import BASE
from ratecard_sources.common.model_list import USUAL_RATES, Listing, catalog, others_in, rates_in


def _read(row: Listing) -> Iterator[Finding]:
    pricing = row.object("pricing")
    yield from row.priced({BASE: rates_in(pricing, USUAL_RATES)}, others_in(pricing, *USUAL_RATES))


SOURCE = catalog("chutes", "https://llm.chutes.ai/v1/models", _read, "price")
