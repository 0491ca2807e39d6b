"""Poe's own catalog: strings in USD per one token, rounded to two digits. Null is unknown."""

from collections.abc import Iterator

from ratecard.model.money import MILLION
from ratecard.model.observation import Finding
from ratecard.model.price import BASE
from ratecard_sources.common.model_list import USUAL_RATES, Listing, catalog, others_in, rates_in

_FEES = {"request": "request_per_call"}


def _read(row: Listing) -> Iterator[Finding]:
    pricing = row.object("pricing")
    rates = rates_in(pricing, USUAL_RATES, MILLION) | rates_in(pricing, _FEES)
    yield from row.priced({BASE: rates}, others_in(pricing, *USUAL_RATES, *_FEES))


SOURCE = catalog("poe", "https://api.poe.com/v1/models", _read)
