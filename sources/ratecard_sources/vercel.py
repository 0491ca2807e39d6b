"""Vercel AI Gateway's own catalog: resale prices, as strings in USD per one token or unit."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, Field

from ratecard.model.money import MILLION, THOUSANDTH, scaled
from ratecard.model.observation import Finding, Skipped
from ratecard.model.price import BASE, Price, When
from ratecard_sources.common import weekly_hours
from ratecard_sources.common.json_rows import Amount, at, checked, text_field
from ratecard_sources.common.kinds import MODEL_TYPES, kind_by_name, out_of_scope
from ratecard_sources.common.model_list import Listing, catalog, rates_in
from ratecard_sources.common.units import (
    SECONDS_AN_HOUR,
    options,
    put,
    threshold,
    times,
    with_default,
)

_TOKEN_RATES = {
    "input": "input",
    "output": "output",
    "input_cache_read": "cache_read",
    "input_cache_write": "cache_write",
    "audio_input_token_cost": "input_audio",
    "audio_output_token_cost": "output_audio",
}
_IMAGE_RATES = {**_TOKEN_RATES, "output": "output_image"}
# Per thousand calls.
_FEES = {"web_search": "web_search_per_call", "maps_search": "maps_search_per_call"}
_STEPS = {f"{field}_tiers": field for field in _TOKEN_RATES if "audio" not in field}
_OTHER = "other"  # as an option's value: any that no variant names
_NOT_CARRIED = {"varies_by_provider", "realtime_client_message_cost", "video_token_pricing"}

_Minute = Annotated[int, Field(ge=0, le=24 * 60)]
_Options = dict[str, str | bool | int | None]


class _Step(BaseModel):
    cost: Amount
    min: int = 0


class _Prices(BaseModel, extra="allow"):
    """The sets that are nested in a set of prices. Its own rates are among the extra fields."""

    long_context: "_LongContext | None" = None
    fast: "_Prices | None" = None
    service_tiers: dict[str, "_Prices"] = {}
    regional: dict[str, "_Prices"] = {}


class _LongContext(_Prices):
    threshold: int


class _PeakWindow(BaseModel, extra="forbid"):
    start_minute_utc: _Minute
    end_minute_utc: _Minute
    days_of_week: list[weekly_hours.Weekday] | None = None


class _Peak(BaseModel):
    multiplier: Amount
    windows: list[_PeakWindow]


class _ImagePrice(BaseModel, extra="allow"):
    __pydantic_extra__: _Options
    cost: Amount


class _VideoPrice(BaseModel, extra="allow"):
    __pydantic_extra__: _Options
    cost_per_second: Amount


class _Pricing(_Prices):
    peak_pricing: _Peak | None = None
    image: Amount | None = None
    image_dimension_quality_pricing: list[_ImagePrice] = []
    video_duration_pricing: list[_VideoPrice] = []
    speech_input_character_cost: Amount | None = None
    transcription_duration_cost_per_second: Amount | None = None
    realtime_session_duration_cost_per_second: Amount | None = None


def _read(row: Listing) -> Iterator[Finding]:
    name, pricing = row.model, _Pricing.model_validate(row.object("pricing"))
    kind = MODEL_TYPES.get(text_field(row.fields, "type"), "chat")
    price: Price = {}
    unread = _collect(price, BASE, pricing, _IMAGE_RATES if kind == "image" else _TOKEN_RATES)
    if no_tokens := out_of_scope(price, kind):
        price, kind = _unit_price(pricing), "audio" if kind == "chat" else kind
    else:
        price = _with_peak(price, pricing.peak_pricing) if pricing.peak_pricing else price
        draws = "image" in str(at(row.fields, "modalities", "output"))
        # Beside a rate for image tokens, these are estimates. A language model has no such rate.
        if kind == "chat" and (draws or kind_by_name(name) == "image"):
            kind = "image"
            for when, rates in _unit_price(pricing).items():
                put(price, when, rates)
    if no_tokens and not price:
        yield Skipped(name, no_tokens)
    else:
        yield row.observation(price, kind)
    yield from row.unread(unread - _NOT_CARRIED)


def _with_peak(price: Price, peak: _Peak) -> Price:
    """Make the peak price the base and the rest of the week a variant, as other sources do."""
    minutes = 0
    for window in peak.windows:
        days = weekly_hours.weekdays(window.days_of_week or weekly_hours.EVERY_DAY)
        minutes |= weekly_hours.daily(window.start_minute_utc, window.end_minute_utc) & days
    if not minutes or peak.multiplier == 1:
        return price
    off_peak = weekly_hours.windows(minutes ^ weekly_hours.WHOLE_WEEK)
    raised: Price = {}
    for when, rates in price.items():
        put(raised, when._replace(windows=off_peak), times(rates))
        put(raised, when, rates | times(rates, peak.multiplier))
    return raised


def _unit_price(pricing: _Pricing) -> Price:
    price: Price = {}
    for video in pricing.video_duration_pricing:
        rates = {"per_video_second": scaled(video.cost_per_second)}
        put(price, options(**video.model_extra or {}), rates)
    for image in pricing.image_dimension_quality_pricing:
        put(price, _image_options(image.model_extra or {}), {"per_image": scaled(image.cost)})
    if pricing.image:  # the entries are exceptions to it
        exceptions = {name for when in price for name, _ in when.options}
        price.setdefault(BASE, {"per_image": scaled(pricing.image)})
        for name in sorted(exceptions):
            price = with_default(price, name, _OTHER)
    if per_character := pricing.speech_input_character_cost:
        put(price, BASE, {"per_million_characters": scaled(per_character, MILLION)})
    transcribed = pricing.transcription_duration_cost_per_second
    if per_second := transcribed or pricing.realtime_session_duration_cost_per_second:
        put(price, BASE, {"per_audio_hour": scaled(per_second, SECONDS_AN_HOUR)})
    return price


def _image_options(fields: _Options) -> When:
    """Its `size` is either pixels, as in `2048x2048`, or a class such as `2K`."""
    size = str(fields.get("size") or "default")
    named = {} if size == "default" else {"size" if "x" in size else "resolution": size}
    return options(**fields | {"size": None} | named)


def _collect(price: Price, when: When, prices: _Prices, names: dict[str, str]) -> set[str]:
    """Add a price set and those nested in it, under its conditions. Give the fields not read."""
    fields = prices.model_extra or {}
    put(price, when, rates_in(fields, names, MILLION) | rates_in(fields, _FEES, THOUSANDTH))
    for field, stem in _STEPS.items():
        for step in checked(fields.get(field, []), list[_Step]):
            rates = price.setdefault(when._replace(above_tokens=threshold(step.min)), {})
            rates.setdefault(names[stem], scaled(step.cost, MILLION))
    nested = [(when._replace(tier="fast"), prices.fast)] if prices.fast else []
    nested += ((when._replace(tier=name), inner) for name, inner in prices.service_tiers.items())
    nested += ((when._replace(region=name), inner) for name, inner in prices.regional.items())
    if long := prices.long_context:
        nested.insert(0, (when._replace(above_tokens=threshold(long.threshold)), long))
    unread = fields.keys() - {*names, *_FEES, *_STEPS}
    return unread.union(*(_collect(price, terms, inner, names) for terms, inner in nested))


SOURCE = catalog("vercel", "https://ai-gateway.vercel.sh/v1/models", _read, gateway=True)
