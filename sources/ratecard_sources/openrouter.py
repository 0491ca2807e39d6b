"""OpenRouter's own catalog: a gateway's resale prices, as strings in USD per one token."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ratecard.model.money import MILLION
from ratecard.model.observation import (
    Finding,
    ModelKind,
    Observation,
    Skipped,
    SourceError,
    SourceInfo,
)
from ratecard.model.price import BASE, Price, Rates, When
from ratecard_sources.common import weekly_hours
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
    "prompt": "input",
    "completion": "output",
    "input_cache_read": "cache_read",
    "input_cache_write": "cache_write",
    "input_cache_write_1h": "cache_write_1h",
    "internal_reasoning": "reasoning",
    "audio": "input_audio",
    "input_audio_cache": "cache_read_audio",
    "audio_output": "output_audio",
    "image_output": "output_image",
}
_FEES = {"web_search": "web_search_per_call", "request": "request_per_call"}
# `image` is per token on some rows and per image on others; `image_token` repeats `image_output`.
_IGNORED = ("image", "image_token")
_KINDS: dict[str, ModelKind] = {
    "embeddings": "embedding",
    "rerank": "rerank",
    "image": "image",
    "speech": "audio",
    "transcription": "audio",
    "video": "other",
}


class _Amounts(BaseModel, extra="allow"):
    __pydantic_extra__: dict[str, Amount]


class _Override(_Amounts):
    min_prompt_tokens: int = 0
    utc_start: int | None = None
    utc_end: int | None = None


class _Pricing(_Amounts):
    overrides: list[_Override] = []


class _Architecture(BaseModel):
    output_modalities: list[str] = []


class _Model(BaseModel):
    id: str
    pricing: _Pricing = _Pricing()
    architecture: _Architecture = _Architecture()


class _Links(BaseModel):
    next: str | None = None


class _Page(BaseModel):
    data: list[Any]
    links: _Links = _Links()


_DOCUMENT = TypeAdapter(_Page)


def parse(capture: Capture) -> Iterator[Finding]:
    page = read_json(capture.body, _DOCUMENT)
    if page.links.next:
        raise SourceError("cut short: the list has a next page, and only the first is read")
    for raw in page.data:
        key = text_field(raw, "id")
        yield from one_row(_read(raw), key, "openrouter", key)


def _read(raw: Any) -> Iterator[Finding]:
    model = _Model.model_validate(raw)
    outputs = model.architecture.output_modalities
    kind = _KINDS.get(outputs[0], "chat") if outputs else "chat"
    amounts = model.pricing.model_extra or {}
    price: Price = {BASE: _rates(model.id, model.pricing)}
    if amounts.get("prompt") == -1:
        yield Skipped(model.id, "a router with no fixed price")
    elif reason := out_of_scope(price, kind):
        yield Skipped(model.id, reason)
    else:
        _add_overrides(price, model)
        yield Observation("openrouter", model.id, model.id, price, kind, free=says_free(model.id))
        yield from unread_fields(model.id, amounts.keys() - {*_TOKEN_RATES, *_FEES, *_IGNORED})


def _rates(name: str, holder: _Amounts) -> Rates:
    amounts = holder.model_extra or {}
    rates = rates_of(amounts, _TOKEN_RATES, MILLION) | rates_of(amounts, _FEES)
    if name.removeprefix("~").startswith("google/"):
        rates.pop("cache_write", None)  # a slice of hourly storage, not a price per token written
    return rates


def _add_overrides(price: Price, model: _Model) -> None:
    minutes_by_rates: dict[tuple[Any, ...], int] = {}
    for override in model.pricing.overrides:
        rates, above = _rates(model.id, override), threshold(override.min_prompt_tokens)
        if override.utc_start is not None and override.utc_end is not None:
            if not rates.items() <= price[BASE].items():
                ends = (override.utc_start, override.utc_end)
                span = weekly_hours.daily(
                    *(weekly_hours.minute_of_day(*divmod(end, 100)) for end in ends)
                )
                same = (above, *sorted(rates.items()))
                minutes_by_rates[same] = minutes_by_rates.get(same, 0) | span
        elif above:
            put(price, When(above_tokens=above), rates)
        else:
            raise ValueError("an override with no known condition")
    for (above, *items), minutes in minutes_by_rates.items():
        put(price, When(above_tokens=above, windows=weekly_hours.windows(minutes)), dict(items))


SOURCE = Source(
    SourceInfo(
        "openrouter",
        "catalog",
        "https://openrouter.ai/api/v1/models?output_modalities=all",
        "none stated",
        gateway=True,
        sellers=("openrouter",),
    ),
    parse,
)
