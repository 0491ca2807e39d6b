"""Poe's own catalog: strings in USD per one token, rounded to two digits. Null is unknown."""

from collections.abc import Iterator

from ratecard.model.money import MILLION
from ratecard.model.observation import Finding
from ratecard.model.price import BASE
from ratecard_sources.common.listed_facts import at, stated
from ratecard_sources.common.model_list import (
    Fields,
    catalog,
    listed,
    others_in,
    pricing_of,
    rates_in,
)

_SELLER = "poe"
_RATES = {
    "prompt": "input",
    "completion": "output",
    "input_cache_read": "cache_read",
    "input_cache_write": "cache_write",
}
_FEES = {"request": "request_per_call"}


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    pricing = pricing_of(row)
    rates = rates_in(pricing, _RATES, MILLION) | rates_in(pricing, _FEES)
    yield from listed(_SELLER, model, {BASE: rates}, others_in(pricing, *_RATES, *_FEES))


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    # Its modalities describe the bot: a text model that can call an image tool is `text->image`.
    window = row.get("context_window")
    context, max_output = at(window, "context_length"), at(window, "max_output_tokens")
    yield from stated(_SELLER, model, context=context, max_output=max_output)


SOURCE = catalog(_SELLER, "https://api.poe.com/v1/models", _read_price, _read_facts)
