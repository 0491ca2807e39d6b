"""Rows in OpenRouter's shape, which Kilo has too: strings in USD per one token, and overrides."""

from collections import defaultdict
from collections.abc import Iterator

from pydantic import BaseModel

from ratecard.model.compare import PAIR
from ratecard.model.money import MILLION
from ratecard.model.observation import Finding, Observation, Skipped
from ratecard.model.price import BASE, Price, Rates, When
from ratecard.model.rates import TOKEN_RATES
from ratecard_sources.common import weekly_hours
from ratecard_sources.common.json_rows import Fields, at, checked, text_field
from ratecard_sources.common.kinds import MODEL_TYPES
from ratecard_sources.common.model_list import USUAL_RATES, Listing, others_in, rates_in
from ratecard_sources.common.units import put, threshold

_TOKEN_RATES = {
    **USUAL_RATES,
    "input_cache_write_1h": "cache_write_1h",
    "internal_reasoning": "reasoning",
    "audio": "input_audio",
    "input_audio_cache": "cache_read_audio",
    "audio_output": "output_audio",
    "image_output": "output_image",
}
_FEES = {"web_search": "web_search_per_call", "request": "request_per_call"}
# `image` is per token on some rows and per image on others; `image_token` repeats `image_output`.
_KNOWN = (*_TOKEN_RATES, *_FEES, "image", "image_token")


class _Override(BaseModel, extra="allow"):
    min_prompt_tokens: int | None = None
    utc_start: int | None = None  # HHMM
    utc_end: int | None = None
    utc_days: list[weekly_hours.Weekday] | None = None

    def minutes(self) -> int | None:
        """Give the minutes of the week in which it holds, if it names any days or hours."""
        minutes = None
        if self.utc_start is not None and self.utc_end is not None:
            ends = (f"{end // 100}:{end % 100}" for end in (self.utc_start, self.utc_end))
            minutes = weekly_hours.of_spans(["-".join(ends)])
        elif self.utc_start is not None or self.utc_end is not None:
            raise ValueError("an override's hours have only one end")
        if self.utc_days:
            days = weekly_hours.weekdays(self.utc_days)
            minutes = days if minutes is None else days & minutes
        return minutes


def read_price(listing: Listing) -> Iterator[Finding]:
    model, row = listing.model, listing.fields
    fields = listing.object("pricing")
    overrides = checked(fields.get("overrides") or [], list[_Override])
    price = {BASE: _rates(model, fields)}
    if price[BASE].get("input") == -MILLION:
        yield Skipped(model, "a router with no fixed price")
        return
    unread = others_in(fields, *_KNOWN, "overrides") + _add_overrides(price, model, overrides)
    outputs = at(row, "architecture", "output_modalities")
    outputs = outputs if outputs and isinstance(outputs, list) else ["text"]
    # Activity exports name a model by its slug. A moving alias or a tier has another row's.
    slug, variant = text_field(row, "canonical_slug"), "".join(model.partition(":")[1:])
    is_own = slug and not model.startswith("~") and variant != ":batch"
    aliases = (slug + variant,) if is_own else ()
    kind, free = MODEL_TYPES.get(str(outputs[0]), "chat"), row.get("isFree") is True
    # A model that also writes text has true token rates, however low its output rate is.
    billed_as = "chat" if "text" in outputs else kind
    for found in listing.priced(price, unread, billed_as, free=free):
        if isinstance(found, Observation):
            found.kind, found.aliases = kind, aliases
        yield found


def _rates(model: str, fields: Fields) -> Rates:
    rates = rates_in(fields, _TOKEN_RATES, MILLION) | rates_in(fields, _FEES)
    if model.removeprefix("~").startswith("google/"):
        rates.pop("cache_write", None)  # a slice of hourly storage, not a price per token written
    return rates


def _add_overrides(price: Price, model: str, overrides: list[_Override]) -> list[str]:
    """Add the prices by prompt size and by hour, and name the fields that were not read."""
    unread = []
    timed: dict[int, list[tuple[int, Rates]]] = defaultdict(list)
    for override in overrides:
        fields = override.model_extra or {}
        above, minutes = threshold(override.min_prompt_tokens or 0), override.minutes()
        others = others_in(fields, *_KNOWN)
        unread += [f"overrides.{name}" for name in others]
        # Prices are strings, so any other value is a condition.
        if conditions := [name for name in others if not isinstance(fields[name], str)]:
            if minutes is not None:  # without this entry, the peak is unknown
                raise ValueError(f"hours under an unknown condition, {conditions[0]}")
        elif minutes is not None:
            timed[above].append((minutes, _rates(model, fields)))
        elif above:
            put(price, When(above_tokens=above), _rates(model, fields))
        elif not others:
            raise ValueError("an override with no condition")
    for above in sorted(timed):
        _add_hours(price, When(above_tokens=above), timed[above])
    return unread


def _add_hours(price: Price, when: When, entries: list[tuple[int, Rates]]) -> None:
    """Make the dearest hours the plain price: the listed one follows the hour of the fetch."""
    parts = [(weekly_hours.WHOLE_WEEK, price[BASE] | price.get(when, {}))]
    for hours, override in entries:  # a later entry wins, rate by rate
        merged: dict[frozenset[object], tuple[int, Rates]] = {}
        for held, before in parts:
            for minutes, rates in ((held & hours, before | override), (held & ~hours, before)):
                same = frozenset(rates.items())
                merged[same] = (minutes | merged.get(same, (0, rates))[0], rates)
        parts = [part for part in merged.values() if part[0]]
    peak = max((rates for _, rates in parts), key=lambda r: [r.get(n, 0) for n in TOKEN_RATES])
    price[when] = peak
    for minutes, rates in parts:
        if rates is not peak:
            if any(name in rates and not rates[name] and peak.get(name) for name in PAIR):
                raise ValueError("a price of zero at some hours")
            own = {n: r for n, r in rates.items() if n in TOKEN_RATES or r != peak.get(n)}
            price[when._replace(windows=weekly_hours.windows(minutes))] = own
