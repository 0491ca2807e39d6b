"""Venice's own catalog: USD per million tokens, beside the same in its own coin, `diem`."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel, PositiveInt, TypeAdapter

from ratecard.model.money import ONE, scaled
from ratecard.model.observation import Finding, ModelKind, Skipped
from ratecard.model.price import BASE, Rates, When
from ratecard_sources.common.json_rows import Amount, rates_of, text_field, threshold
from ratecard_sources.common.listed_facts import at, flags, stated
from ratecard_sources.common.model_list import Fields, catalog, listed, others_in, rates_in

_SELLER = "venice"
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
_FIELDS = TypeAdapter(Fields)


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


def _read_price(model: str, row: Fields) -> Iterator[Finding]:
    pricing, type_ = at(row, "model_spec", "pricing") or {}, text_field(row, "type")
    if type_ in _KINDS:
        yield from _read_tokens(model, _Pricing.model_validate(pricing), _KINDS[type_])
    elif type_ == "image":
        yield from _read_images(model, _ImagePricing.model_validate(pricing))
    elif type_ in _AUDIO:
        field, rate, factor = _AUDIO[type_]
        fields = _FIELDS.validate_python(pricing)
        rates = rates_in({field: at(fields, field, "usd")}, {field: rate}, factor)
        yield from listed(_SELLER, model, {BASE: rates}, others_in(fields, field), kind="audio")
    else:
        yield Skipped(model, "music, video, editing or another type with no one unit")


def _read_images(model: str, pricing: _ImagePricing) -> Iterator[Finding]:
    amounts = {BASE: pricing.generation}
    for size, money in pricing.resolutions.items():
        amounts[When(options=(("resolution", size.lower()),))] = money
    for size, by_quality in pricing.quality.items():
        for quality, money in by_quality.items():
            options = (("quality", quality.lower()), ("resolution", size.lower()))
            amounts[When(options=options)] = money
    price = {when: {"per_image": scaled(m.usd)} if m else {} for when, m in amounts.items()}
    unread = others_in(pricing.model_extra or {}, "upscale")  # a call of its own
    yield from listed(_SELLER, model, price, unread, kind="image")


def _read_tokens(model: str, pricing: _Pricing, kind: ModelKind) -> Iterator[Finding]:
    price, unread = {BASE: pricing.rates()}, others_in(pricing.model_extra or {})
    if long := pricing.extended:
        price[When(above_tokens=threshold(long.context_token_threshold))] = long.rates()
        unread += others_in(long.model_extra or {})
    if kind == "embedding":
        price[BASE].pop("output", None)  # listed, though an embedding has no output tokens
    yield from listed(_SELLER, model, price, unread, kind=kind)


def _read_facts(model: str, row: Fields) -> Iterator[Finding]:
    spec = row.get("model_spec")
    yield from stated(
        _SELLER,
        model,
        context=at(spec, "availableContextTokens"),
        max_output=at(spec, "maxCompletionTokens"),
        capabilities=flags(
            at(spec, "capabilities"),
            tools="supportsFunctionCalling",
            reasoning="supportsReasoning",
            structured_output="supportsResponseSchema",
            web_search="supportsWebSearch",
        ),
        shutdown=at(spec, "deprecation", "removesAt"),
    )


SOURCE = catalog(_SELLER, "https://api.venice.ai/api/v1/models?type=all", _read_price, _read_facts)
