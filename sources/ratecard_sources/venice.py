"""Venice's own catalog: USD per million tokens, beside the same in its own coin, `diem`."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel, PositiveInt

from ratecard.model.money import ONE, scaled
from ratecard.model.observation import Finding, ModelKind, Skipped
from ratecard.model.price import BASE, Rates, When
from ratecard_sources.common.json_rows import Amount, text_field
from ratecard_sources.common.listed_facts import at
from ratecard_sources.common.model_list import Listing, catalog, others_in, rates_in
from ratecard_sources.common.units import options, rates_of, threshold

_KINDS: dict[str, ModelKind] = {"text": "chat", "embedding": "embedding"}
_RATES = {
    "input": "input",
    "output": "output",
    "cache_input": "cache_read",
    "cache_write": "cache_write",
}
# By type: the field that prices it, and the rate and factor that it stands for.
_AUDIO = {
    "tts": ("input", "per_million_characters", ONE),
    "asr": ("per_audio_second", "per_audio_hour", Decimal(3600)),
}
_FACTS = {
    "context_tokens": "model_spec.availableContextTokens",
    "max_output_tokens": "model_spec.maxCompletionTokens",
    "tools": "model_spec.capabilities.supportsFunctionCalling",
    "reasoning": "model_spec.capabilities.supportsReasoning",
    "structured_output": "model_spec.capabilities.supportsResponseSchema",
    "web_search": "model_spec.capabilities.supportsWebSearch",
    "shutdown_on": "model_spec.deprecation.removesAt",
}


class _Money(BaseModel):
    usd: Amount


class _Prices(BaseModel, extra="allow"):
    input: _Money | None = None
    output: _Money | None = None
    cache_input: _Money | None = None
    cache_write: _Money | None = None

    def rates(self) -> Rates:
        return rates_of(
            {name: money.usd for name, money in self if name in _RATES and money}, _RATES
        )


class _Extended(_Prices):
    context_token_threshold: PositiveInt


class _Pricing(_Prices):
    extended: _Extended | None = None


class _ImagePricing(BaseModel, extra="allow"):
    generation: _Money | None = None
    resolutions: dict[str, _Money] = {}
    quality: dict[str, dict[str, _Money]] = {}  # by resolution


def _read(row: Listing) -> Iterator[Finding]:
    pricing, type_ = row.object("model_spec", "pricing"), text_field(row.fields, "type")
    if type_ in _KINDS:
        yield from _read_tokens(row, _Pricing.model_validate(pricing), _KINDS[type_])
    elif type_ == "image":
        yield from _read_images(row, _ImagePricing.model_validate(pricing))
    elif type_ in _AUDIO:
        field, rate, factor = _AUDIO[type_]
        rates = rates_in({field: at(pricing, field, "usd")}, {field: rate}, factor)
        yield from row.priced({BASE: rates}, others_in(pricing, field), kind="audio")
    else:
        yield Skipped(row.key, "music, video, editing or another type with no one unit")


def _read_images(row: Listing, pricing: _ImagePricing) -> Iterator[Finding]:
    amounts = {BASE: pricing.generation}
    amounts |= {options(resolution=size): money for size, money in pricing.resolutions.items()}
    for size, by_quality in pricing.quality.items():
        amounts |= {options(resolution=size, quality=q): money for q, money in by_quality.items()}
    price = {when: {"per_image": scaled(m.usd)} if m else {} for when, m in amounts.items()}
    unread = others_in(pricing.model_extra or {}, "upscale")  # a call of its own
    yield from row.priced(price, unread, kind="image")


def _read_tokens(row: Listing, pricing: _Pricing, kind: ModelKind) -> Iterator[Finding]:
    price, unread = {BASE: pricing.rates()}, others_in(pricing.model_extra or {})
    if long := pricing.extended:
        price[When(above_tokens=threshold(long.context_token_threshold))] = long.rates()
        unread += others_in(long.model_extra or {})
    if kind == "embedding":
        price[BASE].pop("output", None)  # listed, though an embedding has no output tokens
    yield from row.priced(price, unread, kind=kind)


SOURCE = catalog("venice", "https://api.venice.ai/api/v1/models?type=all", _read, _FACTS)
