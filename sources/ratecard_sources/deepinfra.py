"""DeepInfra's own catalog: USD per million tokens, before the discount that it states beside."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, Field

from ratecard.model.money import scaled
from ratecard.model.observation import Finding, ModelKind
from ratecard.model.price import BASE
from ratecard_sources.common.listed_facts import at, stated
from ratecard_sources.common.model_list import (
    Fields,
    catalog,
    listed,
    others_in,
    rates_in,
    without_noise,
)

_SELLER = "deepinfra"
_RATES = {"input_tokens": "input", "output_tokens": "output", "cache_read_tokens": "cache_read"}
_OTHER_UNITS = ("per_image_unit", "input_characters", "input_seconds", "output_seconds")


class _Metadata(BaseModel):
    pricing: Fields | None = None
    discount: Annotated[Decimal, Field(ge=0, lt=1)] | None = None
    tags: list[str] | None = None


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    metadata = _Metadata.model_validate(row.get("metadata") or {})
    pricing, charged = metadata.pricing or {}, 1 - (metadata.discount or Decimal(0))
    rates = {
        n: scaled(rate, charged) for n, rate in without_noise(rates_in(pricing, _RATES)).items()
    }
    kind: ModelKind | None = "embedding" if "embed" in (metadata.tags or ()) else None
    unread = others_in(pricing, *_RATES, *(() if rates else _OTHER_UNITS))
    yield from listed(_SELLER, model, {BASE: rates}, unread, kind=kind)


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    # `max_tokens` repeats the window, so it is no limit on output.
    yield from stated(_SELLER, model, context=at(row, "metadata", "context_length"))


SOURCE = catalog(_SELLER, "https://api.deepinfra.com/v1/openai/models", _read_price, _read_facts)
