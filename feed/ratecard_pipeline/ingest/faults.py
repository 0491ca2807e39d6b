"""What can be wrong with one observation: names, signs, half pairs and zeros."""

from ratecard.identity import identify
from ratecard.model.observation import Observation, SourceInfo
from ratecard.model.price import BASE, Price
from ratecard.model.rates import UNIT_RATES
from ratecard_pipeline.log import TURNED_FREE

LONGEST_NAME = 200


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
        if not "".join((when.tier, when.region, *sum(when.options, ()))).isprintable():
            return "malformed", "a condition with characters that cannot be printed"
        for rate, amount in rates.items():
            if amount < 0:
                return "negative", f"negative {rate} rate"
        if when.above_tokens < 0:
            return "negative", "negative token threshold"
    rates = observation.price.get(BASE, {})
    if not rates or (observation.free and "input" in rates):
        return None
    if next(iter(rates)) in UNIT_RATES:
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
