"""DeepInfra's own catalog: USD per million tokens, before the discount that it states beside."""

from collections.abc import Iterator
from decimal import Context

from ratecard.model.money import scaled
from ratecard.model.observation import Finding, ModelKind, Skipped
from ratecard.model.price import BASE
from ratecard_sources.common.json_rows import checked
from ratecard_sources.common.model_list import Listing, catalog, other_prices, others_in, rates_in
from ratecard_sources.common.units import SECONDS_AN_HOUR

_RATES = {"input_tokens": "input", "output_tokens": "output", "cache_read_tokens": "cache_read"}
# `per_image_unit` grows with size and steps, and `output_seconds` is one resolution's of several.
_NO_FIXED_UNIT = ("per_image_unit", "output_seconds", "input_characters")
_SECONDS = {"input_seconds": "per_audio_hour"}
_SIX_DIGITS = Context(prec=6)


def _read(row: Listing) -> Iterator[Finding]:
    fields, pricing = row.object("metadata"), row.object("metadata", "pricing")
    tags, discount = checked(fields.get("tags") or [], list[str]), row.discount("metadata")
    kind: ModelKind | None = "embedding" if "embed" in tags else None
    rates, known = rates_in(pricing, _RATES), [*_RATES]
    if not rates and "stt" in tags:
        rates, known, kind = rates_in(pricing, _SECONDS, SECONDS_AN_HOUR), [*_SECONDS], "audio"
    if not rates and pricing.keys() & _NO_FIXED_UNIT:
        yield Skipped(row.key, "a price whose unit is not fixed or not stated")
        return
    # It works its prices out in floats: 0.199999998 is 0.2.
    charged = {name: scaled(_SIX_DIGITS.plus(rate), 1 - discount) for name, rate in rates.items()}
    unread = others_in(pricing, *known) + other_prices(fields, "discount")
    yield from row.priced({BASE: charged}, unread, kind=kind, discounted=bool(discount))


SOURCE = catalog("deepinfra", "https://api.deepinfra.com/v1/openai/models", _read)
