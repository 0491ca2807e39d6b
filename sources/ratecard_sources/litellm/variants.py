"""The variants of a token price that a row gives as hours, multipliers or dates."""

from datetime import UTC, datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BaseModel, Field

from ratecard.model.observation import Dated, Observation
from ratecard.model.price import Price, When
from ratecard.model.row import Day
from ratecard_sources.common import weekly_hours
from ratecard_sources.common.json_rows import AMOUNTS, Amount
from ratecard_sources.common.litellm_fields import base_rates, token_price
from ratecard_sources.common.units import put, times

_UPLIFTS = {
    "regional_processing_uplift_multiplier_us": "us",
    "regional_processing_uplift_multiplier_eu": "eu",
    "regional_endpoint_uplift_multiplier": "regional",
}

_Hours = Annotated[str, Field(pattern=r"^\d\d:\d\d-\d\d:\d\d$")]


class _Window(BaseModel):
    hours_utc: _Hours | list[_Hours] = []
    weekdays: list[weekly_hours.Weekday] = list(weekly_hours.EVERY_DAY)


class _OffPeak(_Window, extra="allow"):
    windows: list[_Window] = []
    weekday_timezone: ZoneInfo = ZoneInfo("UTC")


class _Scheduled(BaseModel, extra="allow"):
    effective_at: AwareDatetime


class _Multipliers(BaseModel):
    us: Amount | None = None
    fast: Amount | None = None


class _Variants(BaseModel):
    off_peak_pricing: _OffPeak | None = None
    scheduled_pricing: tuple[_Scheduled, ...] = ()
    provider_specific_entry: _Multipliers | None = None


FIELDS = frozenset({*_UPLIFTS, *_Variants.model_fields})


def add_variants(found: Observation, row: dict[str, Any], day: Day) -> None:
    if FIELDS.isdisjoint(row):
        return
    variants = _Variants.model_validate(row)
    if off_peak := variants.off_peak_pricing:
        when = When(windows=weekly_hours.windows(_off_peak_minutes(off_peak, day)))
        put(found.price, when, base_rates(off_peak) if when.windows else {})
    _multiply(found.price, row, variants.provider_specific_entry or _Multipliers())
    found.scheduled = tuple(
        Dated(start, token_price(entry.model_extra or {}))
        for entry in variants.scheduled_pricing
        if (start := entry.effective_at.astimezone(UTC).date().isoformat()) > day
    )


def _multiply(price: Price, raw: dict[str, Any], specific: _Multipliers) -> None:
    """Spell out the variants that the source gives as multipliers of every token rate."""
    uplifts = {region: raw[field] for field, region in _UPLIFTS.items() if raw.get(field)}
    uplifts |= {"us": specific.us} if specific.us else {}
    if specific.fast:
        for when in [when for when in price if not when.tier]:
            price.setdefault(when._replace(tier="fast"), times(price[when], specific.fast))
    stated = list(price.items())
    for region, factor in AMOUNTS.validate_python(uplifts).items():
        price.update((w._replace(region=region), times(rates, factor)) for w, rates in stated)


def _off_peak_minutes(off_peak: _OffPeak, day: Day) -> int:
    offset = off_peak.weekday_timezone.utcoffset(datetime.fromisoformat(day))
    offset_minutes = int(offset.total_seconds()) // 60 if offset else 0
    minutes = 0
    for window in (off_peak, *off_peak.windows):
        spans = [window.hours_utc] if isinstance(window.hours_utc, str) else window.hours_utc
        days = weekly_hours.weekdays(window.weekdays, offset_minutes)
        minutes |= weekly_hours.of_spans(spans) & days
    return minutes
