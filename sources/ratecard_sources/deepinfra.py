"""DeepInfra's own catalog: USD per million tokens, before the discount that it states beside."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel

from ratecard.model.money import scaled
from ratecard.model.observation import Finding, ModelKind, Skipped
from ratecard.model.price import BASE
from ratecard_sources.common.listed_facts import at, stated
from ratecard_sources.common.model_list import (
    Fields,
    catalog,
    discount_of,
    listed,
    other_prices,
    others_in,
    rates_in,
    without_noise,
)

_SELLER = "deepinfra"
_RATES = {"input_tokens": "input", "output_tokens": "output", "cache_read_tokens": "cache_read"}
# `per_image_unit` grows with size and steps, and `output_seconds` is one resolution's of several.
_NO_FIXED_UNIT = ("per_image_unit", "output_seconds", "input_characters")
_SECONDS = {"input_seconds": "per_audio_hour"}


class _Metadata(BaseModel):
    pricing: Fields | None = None
    tags: list[str] | None = None


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    fields = row.get("metadata") or {}
    metadata = _Metadata.model_validate(fields)
    pricing, tags, discount = metadata.pricing or {}, metadata.tags or (), discount_of(fields)
    kind: ModelKind | None = "embedding" if "embed" in tags else None
    rates, known = rates_in(pricing, _RATES), [*_RATES]
    if not rates and "stt" in tags:
        rates, known, kind = rates_in(pricing, _SECONDS, Decimal(3600)), [*_SECONDS], "audio"
    if not rates and pricing.keys() & _NO_FIXED_UNIT:
        yield Skipped(model, "a price whose unit is not fixed or not stated")
        return
    charged = {name: scaled(rate, 1 - discount) for name, rate in without_noise(rates).items()}
    unread = others_in(pricing, *known) + other_prices(fields, "discount")
    yield from listed(_SELLER, model, {BASE: charged}, unread, kind=kind, discounted=bool(discount))


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    # `max_tokens` repeats the window, so it is no limit on output.
    yield from stated(_SELLER, model, context=at(row, "metadata", "context_length"))


SOURCE = catalog(_SELLER, "https://api.deepinfra.com/v1/openai/models", _read_price, _read_facts)
