"""Telling a price from a slip of units: by fixed bounds, by its own row, and by other sellers."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from ratecard.identity import identify
from ratecard.model.compare import PAIR, UNIT_SLIP, times_apart
from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, Rates, When, pair_text
from ratecard.model.rates import CACHE_RATES, RATES, TOKEN_RATES
from ratecard.wording.prices import rate_text
from ratecard_pipeline import thresholds
from ratecard_pipeline.compare import headline, slots
from ratecard_pipeline.ingest.claims import Claim

_PREMIUM_TIERS = ("priority", "fast", "ultrafast")
_BOUNDS = {n: tuple(map(Decimal, rate.plausible)) for n, rate in RATES.items() if rate.plausible}
_MULTIPLES = {
    **{name: thresholds.OTHER_MULTIPLES for name in TOKEN_RATES if name not in PAIR},
    **dict.fromkeys(CACHE_RATES, thresholds.WRITE_MULTIPLES),
    "cache_read": thresholds.READ_MULTIPLES,
}
PLACEHOLDER = "a premium tier at the standard price"


def stray_rates(price: Price) -> Iterator[tuple[When, str, str]]:
    """Find the secondary rates of a token price that are in another unit or sense, and say why."""
    base = price[BASE]
    if "input" not in base:
        return
    for when, rates in price.items():
        paid = rates.get("input")
        standard = price.get(when._replace(tier=""), {}) if when.tier else {}
        if paid and when.tier in _PREMIUM_TIERS and paid == standard.get("input"):
            yield from ((when, name, PLACEHOLDER) for name in rates)
            continue
        for name, rate in rates.items():
            if not rate or (rates is base and name in PAIR):
                continue
            if name in _BOUNDS:
                if not _BOUNDS[name][0] <= rate <= _BOUNDS[name][1]:
                    yield when, name, f"{name} far from any seller's"
            elif paid and name in _MULTIPLES and not _within(rate / paid, _MULTIPLES[name]):
                yield when, name, f"{name} far {'above' if rate > paid else 'below'} input"
            elif (
                rates is not base
                and times_apart(rate, base.get(name) or rate) > thresholds.OFF_THE_ROW
            ):
                yield when, name, f"a variant's {name} over {thresholds.OFF_THE_ROW}x off the base"
            elif when.tier == "batch" and rate > thresholds.JUMP * standard.get(name, rate):
                yield when, name, f"batch {name} far above the standard rate"


def _within(value: Decimal, bounds: tuple[Decimal, ...]) -> bool:
    return bounds[0] <= value <= bounds[1]


def out_of_bounds(price: Price, kind: str) -> str | None:
    """Say why no seller would ask this headline, if none would."""
    rates = price[BASE]
    if "input" not in rates:
        for _, name, rate in slots(headline(price)):
            if rate and name in _BOUNDS and not _within(rate, _BOUNDS[name]):
                return f"{rate_text(name, plain(rate))} is far from any seller's price"
        return None
    ceiling = thresholds.EMBEDDING_CEILING if kind == "embedding" else thresholds.INPUT_CEILING
    if rates["input"] > ceiling:
        return f"{pair_text(rates)} has an input rate above {ceiling}"
    if rates.get("output", 0) > thresholds.OUTPUT_CEILING:
        return f"{pair_text(rates)} has an output rate above {thresholds.OUTPUT_CEILING}"
    apart = kind == "chat" and times_apart(rates["input"], rates.get("output", rates["input"]))
    if apart > thresholds.PAIR_APART_AT_MOST:
        return f"{pair_text(rates)} has rates over {thresholds.PAIR_APART_AT_MOST}x apart"
    return None


class Market:
    """What each seller asks for each model's tokens."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._offers: dict[str, dict[str, Rates]] = defaultdict(dict)
        self._sorted: dict[tuple[str, str], list[Decimal]] = {}
        for claim in claims:
            if claim.price[BASE].get("input") and not out_of_bounds(claim.price, claim.kind):
                self._offers[_model(claim)].setdefault(claim.seller, claim.price[BASE])

    def doubt(self, claim: Claim, price: Price) -> str | None:
        """Say why this headline is implausible for the claim's model, if it is."""
        if reason := out_of_bounds(price, claim.kind):
            return reason
        rates = price[BASE]
        for name in PAIR:
            usual = rates.get(name) and self._median_of_others(claim, name)
            if usual and times_apart(rates[name], usual) > UNIT_SLIP:
                return (
                    f"{pair_text(rates)} is over {UNIT_SLIP}x off other "
                    f"sellers' median {name} rate of {plain(usual)}"
                )
        return None

    def _median_of_others(self, claim: Claim, name: str) -> Decimal | None:
        """Sort a model's rates once, or a model with many sellers would take quadratic time."""
        model = _model(claim)
        offers = self._offers[model]
        if (model, name) not in self._sorted:
            self._sorted[model, name] = sorted(r[name] for r in offers.values() if name in r)
        rates, own = self._sorted[model, name], offers.get(claim.seller, {}).get(name)
        count = len(rates) - (own is not None)
        if count < thresholds.PEERS_NEEDED:
            return None
        skipped = len(rates) if own is None else bisect_left(rates, own)
        low, high = (rates[place + (place >= skipped)] for place in ((count - 1) // 2, count // 2))
        return (low + high) / 2


def _model(claim: Claim) -> str:
    return identify(claim.seller, claim.model).model
