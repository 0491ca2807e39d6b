"""A price: sets of rates, each under the condition that selects it, and its JSON form."""

from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple, cast

from ratecard.model.money import plain
from ratecard.model.rates import RATES
from ratecard.model.row import Condition, Priced, Variant

Json = dict[str, Any]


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
    options: tuple[tuple[str, str], ...] = ()  # sorted, such as (("size", "1024x1024"),)

    def __str__(self) -> str:
        parts = (
            self.tier,
            self.above_tokens and f"above {self.above_tokens:,} tokens",
            self.region and f"region {self.region}",
            self.windows and "off-peak",
            *(f"{name} {value}" for name, value in self.options),
        )
        return ", ".join(str(part) for part in parts if part) or "base"


BASE = When()
Rates = dict[str, Decimal]
Price = dict[When, Rates]

_ORDER = {name: place for place, name in enumerate(RATES)}
_decimal = lru_cache(maxsize=1 << 16)(Decimal)


@lru_cache(maxsize=4096)
def _in_order(names: tuple[str, ...]) -> list[str]:
    return sorted(names, key=_ORDER.__getitem__)


def rates_to_json(rates: Rates) -> dict[str, str]:
    return {name: plain(rates[name]) for name in _in_order(tuple(rates))}


def rates_from_json(rates: Mapping[str, str]) -> Rates:
    return {name: _decimal(amount) for name, amount in rates.items()}


def when_to_json(when: When) -> Condition:
    fields = {
        "tier": when.tier,
        "above_tokens": when.above_tokens,
        "region": when.region,
        "windows": [{"days": list(w.days), "hours": list(w.hours)} for w in when.windows],
        "options": dict(when.options),
    }
    return cast(Condition, {name: value for name, value in fields.items() if value})


def when_from_json(variant: Condition) -> When:
    windows = variant.get("windows")
    return When(
        variant.get("region", ""),
        variant.get("tier", ""),
        variant.get("above_tokens", 0),
        tuple(Window(tuple(w["days"]), tuple(w["hours"])) for w in windows) if windows else (),
        tuple(sorted(variant["options"].items())) if "options" in variant else (),
    )


def price_to_json(price: Price) -> Priced:
    """Give the `rates` and `variants` fields. Without base rates, as in dissent, no `rates`."""
    fields = cast(Priced, {"rates": rates_to_json(price[BASE])} if BASE in price else {})
    if len(price) > len(fields):
        fields["variants"] = [
            cast(Variant, {**when_to_json(when), "rates": rates_to_json(price[when])})
            for when in sorted(price)
            if when != BASE
        ]
    return fields


def price_from_json(holder: Priced) -> Price:
    price = {BASE: rates_from_json(holder["rates"])} if "rates" in holder else {}
    for variant in holder.get("variants", ()):
        price[when_from_json(variant)] = rates_from_json(variant["rates"])
    return price


def base_and_variants(holder: Priced) -> list[Variant]:
    """List every set of rates in a row or period. The first, the base, has no condition."""
    return [cast(Variant, holder), *holder.get("variants", ())]


def pair_text(rates: Rates) -> str:
    """Spell input and output as `3/15`, with a dash for an absent one."""
    return "/".join(plain(rates[name]) if name in rates else "-" for name in ("input", "output"))
