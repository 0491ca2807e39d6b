"""The gates that need only one observation: sign, half pairs, zeros and stray units."""

from collections.abc import Iterator
from decimal import Decimal

from ratecard.identity import identify
from ratecard.model.holds import TURNED_FREE
from ratecard.model.observation import Observation, SourceInfo
from ratecard.model.price import BASE, Price, Rates, When
from ratecard.model.rates import TOKEN_RATES
from ratecard.pipeline.thresholds import CHEAPEST_WRITE, OFF_THE_ROW

LONGEST_NAME = 200
_PREMIUM_TIERS = ("priority", "fast", "ultrafast")
# Multiples of the input rate. Some batch tiers keep the standard read price, which may pass their
# halved input. A write far below input is a surcharge or a storage fee under the wrong name.
_CACHE_BOUNDS: dict[str, tuple[Decimal | int, int]] = {
    "cache_read": (0, 2),
    "cache_write": (CHEAPEST_WRITE, OFF_THE_ROW),
    "cache_write_1h": (CHEAPEST_WRITE, OFF_THE_ROW),
    "cache_write_12h": (CHEAPEST_WRITE, OFF_THE_ROW),
}


def fault_of(observation: Observation) -> tuple[str, str] | None:
    """Give the gate that an observation fails, and why."""
    name = observation.name
    if len(name) > LONGEST_NAME or len(observation.seller) > LONGEST_NAME:
        return "malformed", f"a name of over {LONGEST_NAME} characters"
    if not (observation.seller and identify(observation.seller, name).model):
        return "malformed", "no usable seller or model name"
    if not "".join((name, observation.key, *observation.aliases)).isprintable():
        return "malformed", "a name with characters that cannot be printed"
    for when, rates in observation.price.items():
        if not (when.tier + when.region).isprintable():
            return "malformed", "a tier or region with characters that cannot be printed"
        for rate, amount in rates.items():
            if amount < 0:
                return "negative", f"negative {rate} rate"
        if when.above_tokens < 0:
            return "negative", "negative token threshold"
    rates = observation.price.get(BASE, {})
    if not rates or (observation.free and "input" in rates):
        return None
    given = [rate for rate in ("input", "output") if rates.get(rate)]
    if not given and "input" in rates:
        return TURNED_FREE, "zero, where the source does not say free"
    if "input" not in given or (observation.kind == "chat" and "output" not in given):
        return "half-pair", f"half a pair: no {'output' if 'input' in given else 'input'} rate"
    return None


def without_placeholders(price: Price, info: SourceInfo, *, free: bool) -> Price:
    """Drop zeros. Only a billing catalog means them; elsewhere they stand for "not offered"."""
    if info.kind == "catalog" and not info.gateway:
        return price
    if all(all(rates.values()) for rates in price.values()):
        return price
    kept = {when: {n: r for n, r in rates.items() if r} for when, rates in price.items()}
    if free and BASE in price:
        kept[BASE] |= {n: r for n, r in price[BASE].items() if n in ("input", "output")}
    return {when: rates for when, rates in kept.items() if rates}


def stray_rates(price: Price) -> Iterator[tuple[When, str, str]]:
    """Find secondary rates that the row's own rates show to be in another unit or sense."""
    base = price[BASE]
    for when, rates in price.items():
        paid = rates.get("input")
        if when.tier in _PREMIUM_TIERS and paid and paid == _standard(price, when).get("input"):
            yield from ((when, name, f"{when.tier} at the standard price") for name in rates)
        for name, rate in rates.items():
            if paid and rate and name in _CACHE_BOUNDS:
                low, high = _CACHE_BOUNDS[name]
                if not low * paid <= rate <= high * paid:
                    yield when, name, f"{name} far {'above' if rate > paid else 'below'} input"
            usual = base.get(name) if rates is not base and name in TOKEN_RATES else None
            if rate and usual and not usual <= rate * OFF_THE_ROW <= usual * OFF_THE_ROW**2:
                yield when, name, f"a variant's {name} over {OFF_THE_ROW}x off the base"


def _standard(price: Price, when: When) -> Rates:
    return price.get(when._replace(tier=""), {})
