"""Vercel AI Gateway's own catalog: resale prices, as strings in USD per one token."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ratecard.model.money import MILLION, THOUSANDTH, scaled
from ratecard.model.observation import Finding, ModelKind, Observation, Skipped, SourceInfo
from ratecard.model.price import BASE, Price, When
from ratecard_sources.common.json_rows import (
    Amount,
    one_row,
    out_of_scope,
    put,
    rates_of,
    read_json,
    says_free,
    text_field,
    threshold,
    unread_fields,
)
from ratecard_sources.common.source import Capture, Source

_TOKEN_RATES = {
    "input": "input",
    "output": "output",
    "input_cache_read": "cache_read",
    "input_cache_write": "cache_write",
    "audio_input_token_cost": "input_audio",
    "audio_output_token_cost": "output_audio",
}
_IMAGE_RATES = {**_TOKEN_RATES, "output": "output_image"}
_FEES_PER_THOUSAND = {"web_search": "web_search_per_call", "maps_search": "maps_search_per_call"}
_KINDS: dict[str, ModelKind] = {
    "embedding": "embedding",
    "reranking": "rerank",
    "image": "image",
    "speech": "audio",
    "transcription": "audio",
    "video": "other",
}
_IGNORED = re.compile("varies_by_provider|(image|video|speech|transcription|realtime).*")


class _Step(BaseModel):
    cost: Amount
    min: int = 0


class _Prices(BaseModel, extra="allow"):
    input: Amount | None = None
    output: Amount | None = None
    input_cache_read: Amount | None = None
    input_cache_write: Amount | None = None
    audio_input_token_cost: Amount | None = None
    audio_output_token_cost: Amount | None = None
    web_search: Amount | None = None
    maps_search: Amount | None = None
    input_tiers: list[_Step] = []
    output_tiers: list[_Step] = []
    input_cache_read_tiers: list[_Step] = []
    input_cache_write_tiers: list[_Step] = []
    long_context: "_LongContext | None" = None
    fast: "_Prices | None" = None
    service_tiers: dict[str, "_Prices"] = {}
    regional: dict[str, "_Prices"] = {}


class _LongContext(_Prices):
    threshold: int


class _Model(BaseModel):
    id: str
    type: str = "language"
    pricing: _Prices | None = None


class _List(BaseModel):
    data: list[Any]


_DOCUMENT = TypeAdapter(_List)


def parse(capture: Capture) -> Iterator[Finding]:
    for raw in read_json(capture.body, _DOCUMENT).data:
        key = text_field(raw, "id")
        yield from one_row(_read(raw), key, "vercel", key)


def _read(raw: Any) -> Iterator[Finding]:
    model = _Model.model_validate(raw)
    kind = _KINDS.get(model.type, "chat")
    price: Price = {}
    extra = {}
    if model.pricing:
        _collect(price, BASE, model.pricing, _IMAGE_RATES if kind == "image" else _TOKEN_RATES)
        extra = model.pricing.model_extra or {}
    if reason := out_of_scope(price, kind):
        yield Skipped(model.id, reason)
    else:
        yield Observation("vercel", model.id, model.id, price, kind, free=says_free(model.id))
        yield from unread_fields(
            model.id, (field for field in extra if not _IGNORED.fullmatch(field))
        )


def _collect(price: Price, when: When, prices: _Prices, names: dict[str, str]) -> None:
    """Add a price set and those nested in it, each under its parents' conditions."""
    fields = vars(prices)
    put(price, when, rates_of(fields, names, MILLION))
    put(price, when, rates_of(fields, _FEES_PER_THOUSAND, THOUSANDTH))
    for field, rate in names.items():
        for step in fields.get(f"{field}_tiers", ()):
            rates = price.setdefault(when._replace(above_tokens=threshold(step.min)), {})
            rates.setdefault(rate, scaled(step.cost, MILLION))
    if long := prices.long_context:
        _collect(price, when._replace(above_tokens=threshold(long.threshold)), long, names)
    if prices.fast:
        _collect(price, when._replace(tier="fast"), prices.fast, names)
    for tier, nested in prices.service_tiers.items():
        _collect(price, when._replace(tier=tier), nested, names)
    for region, nested in prices.regional.items():
        _collect(price, when._replace(region=region), nested, names)


SOURCE = Source(
    SourceInfo(
        "vercel",
        "catalog",
        "https://ai-gateway.vercel.sh/v1/models",
        "none stated",
        gateway=True,
        sellers=("vercel",),
    ),
    parse,
)
