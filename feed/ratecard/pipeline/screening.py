"""The gates that need only one observation: sign, half pairs, zeros and stray units."""

from collections.abc import Iterator

from ratecard.identity import identify
from ratecard.money import plain
from ratecard.observation import Observation, SourceInfo
from ratecard.pipeline.thresholds import OFF_THE_ROW
from ratecard.price import BASE, TOKEN_RATES, Price, Rates, When

TURNED_FREE = "paid-turned-free"
LONGEST_NAME = 200
_CACHE_RATES = ("cache_read", "cache_write", "cache_write_1h", "cache_write_12h")


def fault_of(observation: Observation) -> tuple[str, str] | None:
    """Give the gate that an observation fails, and why."""
    name = observation.name
    if len(name) > LONGEST_NAME or len(observation.seller) > LONGEST_NAME:
        return "malformed", f"a name of over {LONGEST_NAME} characters"
    if not (observation.seller and name.isprintable() and identify(observation.seller, name).model):
        return "malformed", "no usable seller or model name"
    for when, rates in observation.price.items():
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
    """Find secondary rates that the row's own base rates show to be in another unit."""
    base = price[BASE]
    for when, rates in price.items():
        for name in _CACHE_RATES:
            if name in rates and _stray_cache_rate(name, rates):
                yield when, name, f"{name} {plain(rates[name])} on input {plain(rates['input'])}"
        if when != BASE:
            for name, rate in rates.items():
                usual = base.get(name) if name in TOKEN_RATES else None
                if rate and usual and not usual <= rate * OFF_THE_ROW <= usual * OFF_THE_ROW**2:
                    yield when, name, f"{name} {plain(rate)} ({when}) on a base of {plain(usual)}"


def _stray_cache_rate(name: str, rates: Rates) -> bool:
    # Some batch tiers keep the standard read price, which may pass their halved input.
    limit = 2 if name == "cache_read" else OFF_THE_ROW
    return bool(rates.get("input")) and rates[name] > limit * rates["input"]
