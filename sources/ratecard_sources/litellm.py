"""LiteLLM's cost map: USD per one token, with each condition spelled into a field's name."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BaseModel, BeforeValidator, Field, TypeAdapter

from ratecard.identity import seller_name
from ratecard.model.money import scaled
from ratecard.model.observation import Dated, Finding, ModelKind, Observation, Skipped, SourceInfo
from ratecard.model.price import Price, Rates, When
from ratecard.model.rates import TOKEN_RATES
from ratecard.model.row import Day
from ratecard_sources.common import weekly_hours
from ratecard_sources.common.json_rows import (
    Amount,
    kind_by_name,
    one_row,
    out_of_scope,
    put,
    read_json,
    says_free,
    text_field,
    unread_fields,
)
from ratecard_sources.common.litellm_fields import AMOUNTS, base_rates, token_price, unread_prices
from ratecard_sources.common.source import Capture, Source

_UPLIFTS = {
    "regional_processing_uplift_multiplier_us": "us",
    "regional_processing_uplift_multiplier_eu": "eu",
    "regional_endpoint_uplift_multiplier": "regional",
}
_KINDS: dict[str, ModelKind] = {
    "embedding": "embedding",
    "rerank": "rerank",
    "image_generation": "image",
    "image_edit": "image",
    "audio_speech": "audio",
    "audio_transcription": "audio",
}
_CHAT_MODES = (None, "chat", "completion", "responses", "realtime")
_NOT_MODELS = re.compile(r"sample_spec|fallback_generalizations|(together|fireworks)-ai-.*")
_SCOPED_KEY = re.compile(r"(global(?:-standard)?|us|eu|apac|us-gov|[a-z]{2}(?:-[a-z]+)+-\d)/(.+)")
# Second listings of a model that the seller's main one outranks.
_SIDE_PROVIDERS = re.compile("azure_ai|azure_text|bedrock_mantle|.*codestral|palm")

_Hours = Annotated[str, Field(pattern=r"^\d\d:\d\d-\d\d:\d\d$")]
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_Weekday = Annotated[
    int,
    Field(ge=1, le=7),
    BeforeValidator(lambda day: _DAY_NAMES.index(day) + 1 if day in _DAY_NAMES else day),
]


class _Window(BaseModel):
    hours_utc: _Hours | list[_Hours] = []
    weekdays: list[_Weekday] = list(weekly_hours.EVERY_DAY)


class _OffPeak(_Window, extra="allow"):
    windows: list[_Window] = []
    weekday_timezone: ZoneInfo = ZoneInfo("UTC")


class _Scheduled(BaseModel, extra="allow"):
    effective_at: AwareDatetime


class _Multipliers(BaseModel):
    us: Amount | None = None
    fast: Amount | None = None


class _Row(BaseModel):
    litellm_provider: str
    mode: str | None = None
    currency: str = "USD"
    off_peak_pricing: _OffPeak | None = None
    scheduled_pricing: tuple[_Scheduled, ...] = ()
    provider_specific_entry: _Multipliers | None = None


_DOCUMENT = TypeAdapter(dict[str, Any])


def parse(capture: Capture) -> Iterator[Finding]:
    for key, raw in read_json(capture.body, _DOCUMENT).items():
        if _NOT_MODELS.fullmatch(key):
            yield Skipped(key, "not a model")
        elif isinstance(raw, dict) and "alias_of" in raw:
            yield Skipped(key, "a moving alias")
        else:
            place = _place(key, text_field(raw, "litellm_provider"))
            yield from one_row(_read(place, raw, capture.day), key, place.seller, place.name)


def _place(key: str, provider: str) -> Observation:
    """Read seller, region and name from the provider field and the key; no price yet."""
    seller = seller_name(provider)
    prefix, _, name = key.partition("/")
    prefixed = bool(name) and seller_name(prefix) == seller
    name = name if prefixed else key
    # A bare key may be a copy kept for old callers, as `gemini-exp-1206` is.
    rank = 2 * bool(_SIDE_PROVIDERS.fullmatch(provider)) + (not prefixed and seller != "bedrock")
    region = ""
    if seller in ("azure", "bedrock") and (scoped := _SCOPED_KEY.fullmatch(name)):
        region, name = scoped[1].removesuffix("-standard"), scoped[2]
    if seller == "bedrock" and "/" in name:
        route, _, name = name.partition("/")
        seller, rank = "aws-claude-platform" if route == "claude_platform" else seller, 3
    if seller == "perplexity" and "/" in name:
        seller = "perplexity-agent"
    return Observation(seller, name, key, {}, region=region, rank=rank)


def _read(found: Observation, raw: Any, day: Day) -> Iterator[Finding]:
    row = _Row.model_validate(raw)
    price = token_price(raw)
    found.kind = _kind(row.mode, found.name)
    if "-commitment/" in found.key:
        yield Skipped(found.key, "provisioned capacity")
    elif found.region and found.name.startswith("global."):
        yield Skipped(found.key, "a global profile as billed from one region")
    elif row.currency != "USD":
        yield Skipped(found.key, "not priced in USD")
    elif reason := out_of_scope(price, found.kind):
        yield Skipped(found.key, reason)
    else:
        if row.off_peak_pricing:
            when = When(windows=weekly_hours.windows(_off_peak_minutes(row.off_peak_pricing, day)))
            put(price, when, base_rates(row.off_peak_pricing) if when.windows else {})
        _multiply(price, raw, row.provider_specific_entry)
        found.price, found.free = price, says_free(found.name)
        found.scheduled = tuple(
            Dated(start, token_price(entry.model_extra or {}))
            for entry in row.scheduled_pricing
            if (start := entry.effective_at.astimezone(UTC).date().isoformat()) > day
        )
        yield found
        yield from unread_fields(
            found.key, (f for f in unread_prices(raw) if "token" in f and "_db" not in f)
        )


def _kind(mode: str | None, name: str) -> ModelKind:
    return kind_by_name(name) if mode in _CHAT_MODES else _KINDS.get(mode or "", "other")


def _multiply(price: Price, raw: dict[str, Any], specific: _Multipliers | None) -> None:
    """Spell out the variants that the source gives as multipliers of every token rate."""
    uplifts = {region: raw[field] for field, region in _UPLIFTS.items() if raw.get(field)}
    if specific and specific.us:
        uplifts["us"] = specific.us
    if specific and specific.fast:
        for when in [when for when in price if not when.tier]:
            price.setdefault(when._replace(tier="fast"), _times(price[when], specific.fast))
    if uplifts:
        stated = list(price.items())
        for region, factor in AMOUNTS.validate_python(uplifts).items():
            price.update((w._replace(region=region), _times(rates, factor)) for w, rates in stated)


def _times(rates: Rates, factor: Decimal) -> Rates:
    return {name: scaled(rate, factor) for name, rate in rates.items() if name in TOKEN_RATES}


def _off_peak_minutes(off_peak: _OffPeak, day: Day) -> int:
    offset = off_peak.weekday_timezone.utcoffset(datetime.fromisoformat(day))
    offset_minutes = int(offset.total_seconds()) // 60 if offset else 0
    minutes = 0
    for window in (off_peak, *off_peak.windows):
        for span in [window.hours_utc] if isinstance(window.hours_utc, str) else window.hours_utc:
            start, end = (
                weekly_hours.minute_of_day(int(t[:2]), int(t[3:])) for t in span.split("-")
            )
            minutes |= weekly_hours.daily(start, end) & weekly_hours.weekdays(
                window.weekdays, offset_minutes
            )
    return minutes


SOURCE = Source(
    SourceInfo(
        "litellm",
        "aggregator",
        "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json",
        "MIT",
        precedence=1,
    ),
    parse,
)
