"""A price: sets of rates, each under the condition that selects it, and its JSON form."""

from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from ratecard.money import plain

Json = dict[str, Any]
Day = str  # YYYY-MM-DD, so that days compare as text


class Window(NamedTuple):
    """UTC hours, each `HH:MM-HH:MM` with its end left out, on ISO weekdays (Monday is 1)."""

    days: tuple[int, ...]
    hours: tuple[str, ...]


class When(NamedTuple):
    """What selects a set of rates. The empty condition selects the base rates."""

    region: str = ""
    tier: str = ""
    above_tokens: int = 0
    windows: tuple[Window, ...] = ()

    def __str__(self) -> str:
        parts = (
            self.tier,
            self.above_tokens and f"above {self.above_tokens:,} tokens",
            self.region and f"region {self.region}",
            self.windows and "off-peak",
        )
        return ", ".join(str(part) for part in parts if part) or "base"


BASE = When()
Rates = dict[str, Decimal]
Price = dict[When, Rates]

# In published order. `cache_write` is the seller's default lifetime.
TOKEN_RATES = (
    "input",
    "output",
    "cache_read",
    "cache_write",
    "cache_write_1h",
    "cache_write_12h",
    "reasoning",
    "citation",
    "input_audio",
    "output_audio",
    "cache_read_audio",
    "cache_write_audio",
    "input_image",
    "output_image",
    "cache_read_image",
    "input_video",
    "output_video",
)
CACHE_RATES = ("cache_read", "cache_write", "cache_write_1h", "cache_write_12h")
FEES = (
    "cache_storage_per_mtok_hour",
    "web_search_per_call",
    "web_search_low_per_call",
    "web_search_high_per_call",
    "file_search_per_call",
    "maps_search_per_call",
    "request_per_call",
)
_ORDER = {name: place for place, name in enumerate(TOKEN_RATES + FEES)}
_decimal = lru_cache(maxsize=1 << 16)(Decimal)


def rates_to_json(rates: Rates) -> dict[str, str]:
    return {name: plain(rates[name]) for name in sorted(rates, key=_ORDER.__getitem__)}


def rates_from_json(rates: Mapping[str, str]) -> Rates:
    return {name: _decimal(amount) for name, amount in rates.items()}


def when_to_json(when: When) -> Json:
    fields: Json = {}
    if when.tier:
        fields["tier"] = when.tier
    if when.above_tokens:
        fields["above_tokens"] = when.above_tokens
    if when.region:
        fields["region"] = when.region
    if when.windows:
        fields["windows"] = [{"days": list(w.days), "hours": list(w.hours)} for w in when.windows]
    return fields


def when_from_json(variant: Mapping[str, Any]) -> When:
    windows = variant.get("windows")
    return When(
        variant.get("region", ""),
        variant.get("tier", ""),
        variant.get("above_tokens", 0),
        tuple(Window(tuple(w["days"]), tuple(w["hours"])) for w in windows) if windows else (),
    )


def price_to_json(price: Price) -> Json:
    """Give the `rates` and `variants` fields that rows, periods and dissent share."""
    fields: Json = {"rates": rates_to_json(price[BASE])} if BASE in price else {}
    if len(price) > len(fields):
        fields["variants"] = [
            {**when_to_json(when), "rates": rates_to_json(price[when])}
            for when in sorted(price)
            if when != BASE
        ]
    return fields


def price_from_json(holder: Mapping[str, Any]) -> Price:
    price = {BASE: rates_from_json(holder["rates"])} if "rates" in holder else {}
    for variant in holder.get("variants", ()):
        price[when_from_json(variant)] = rates_from_json(variant["rates"])
    return price


def pair_text(rates: Rates) -> str:
    """Spell input and output as `3/15`, with a dash for an absent one."""
    return "/".join(plain(rates[name]) if name in rates else "-" for name in ("input", "output"))
