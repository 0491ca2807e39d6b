"""Venice's own catalog: USD per million tokens, beside the same in its own coin, `diem`."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import BaseModel, PositiveInt

from ratecard.model.money import ONE, scaled
from ratecard.model.observation import Finding, ModelKind, Skipped
from ratecard.model.price import BASE, Price, Rates, When
from ratecard_sources.common.json_rows import Amount, Fields, checked, text_field
from ratecard_sources.common.model_list import Listing, catalog, others_in
from ratecard_sources.common.units import SECONDS_AN_HOUR, options, threshold

_TOKENS = {
    "input": "input",
    "output": "output",
    "cache_input": "cache_read",
    "cache_write": "cache_write",
}
# By type: its kind, the fields that price it, and their factor.
_TYPES: dict[str, tuple[ModelKind, dict[str, str], Decimal]] = {
    "text": ("chat", _TOKENS, ONE),
    "embedding": ("embedding", _TOKENS, ONE),
    "image": ("image", {"generation": "per_image"}, ONE),
    "tts": ("audio", {"input": "per_million_characters"}, ONE),
    "asr": ("audio", {"per_audio_second": "per_audio_hour"}, SECONDS_AN_HOUR),
}


class _Money(BaseModel):
    usd: Amount


def _read(row: Listing) -> Iterator[Finding]:
    pricing, type_ = row.object("model_spec", "pricing"), text_field(row.fields, "type")
    if type_ not in _TYPES:
        yield Skipped(row.key, "music, video, editing or another type with no one unit")
        return
    kind, names, factor = _TYPES[type_]
    price, unread = {BASE: _rates(pricing, names, factor)}, others_in(pricing, *names)
    if kind == "image":
        price |= _by_resolution(pricing)
        unread = others_in(pricing, *names, "resolutions", "quality", "upscale")  # a call apart
    elif kind != "audio" and pricing.get("extended") is not None:
        long = dict(row.object("model_spec", "pricing", "extended"))
        size = checked(long.pop("context_token_threshold", None), PositiveInt)
        price[When(above_tokens=threshold(size))] = _rates(long, names, factor)
        unread = others_in(pricing, *names, "extended") + others_in(long, *names)
    if kind == "embedding":
        price[BASE].pop("output", None)  # listed, though an embedding has no output tokens
    yield from row.priced(price, unread, kind=kind)


def _rates(prices: Fields, names: dict[str, str], factor: Decimal) -> Rates:
    stated = {name: prices[name] for name in names if prices.get(name) is not None}
    return {names[n]: scaled(m.usd, factor) for n, m in checked(stated, dict[str, _Money]).items()}


def _by_resolution(pricing: Fields) -> Price:
    sizes = checked(pricing.get("resolutions", {}), dict[str, _Money])
    amounts = {options(resolution=size): money for size, money in sizes.items()}
    for size, each in checked(pricing.get("quality", {}), dict[str, dict[str, _Money]]).items():
        amounts |= {options(resolution=size, quality=q): money for q, money in each.items()}
    return {when: {"per_image": scaled(money.usd)} for when, money in amounts.items()}


SOURCE = catalog("venice", "https://api.venice.ai/api/v1/models?type=all", _read)
