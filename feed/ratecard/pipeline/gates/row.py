"""The gates that judge a row's new price against its old one and other sellers' prices."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from ratecard.identity import identify
from ratecard.model.compare import PAIR, times_apart
from ratecard.model.holds import TURNED_FREE
from ratecard.model.money import plain
from ratecard.model.price import Rates, pair_text
from ratecard.pipeline import thresholds
from ratecard.pipeline.compare import same_pair
from ratecard.pipeline.ingest.claims import Claim
from ratecard.pipeline.reconcile.rules import Decision


class Objection(NamedTuple):
    gate: str
    reason: str
    passes_with_time: bool = False


class Market:
    """What each seller asks for each model, to tell a price from a slip of units."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._offers: dict[str, dict[str, Rates]] = defaultdict(dict)
        self._sorted: dict[tuple[str, str], list[Decimal]] = {}
        for claim in claims:
            if 0 < claim.rates["input"] <= _ceiling(claim):
                self._offers[_model(claim)].setdefault(claim.seller, claim.rates)

    def doubt(self, claim: Claim, rates: Rates) -> str | None:
        """Say why these rates are implausible for the claim's model, if they are."""
        if rates["input"] > _ceiling(claim):
            return f"{pair_text(rates)} has an input rate above {_ceiling(claim)}"
        for name in PAIR:
            usual = rates.get(name) and self._median_of_others(claim, name)
            if usual and times_apart(rates[name], usual) > thresholds.OFF_THE_MEDIAN:
                return (
                    f"{pair_text(rates)} is over {thresholds.OFF_THE_MEDIAN}x off other "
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


def _ceiling(claim: Claim) -> int:
    return thresholds.EMBEDDING_CEILING if claim.kind == "embedding" else thresholds.INPUT_CEILING


def _model(claim: Claim) -> str:
    return identify(claim.seller, claim.model).model


def objection(
    decision: Decision, new: Rates, old: Rates | None, market: Market
) -> Objection | None:
    """Give the first gate that new base rates fail."""
    claim = decision.agreeing[0].claim
    if old and cache_read_rose_to_input(old, new) and not decision.first_hand:
        rise = f"{plain(old['cache_read'])} to {plain(new['cache_read'])}"
        return Objection("implausible", f"the cache read rate rises from {rise}, the input rate")
    if old and same_pair(old, new):
        return None
    doubt = market.doubt(claim, new)
    if doubt and (not decision.first_hand or new["input"] > thresholds.FIRST_HAND_CEILING):
        return Objection("implausible", doubt)
    if not old:
        return None
    move = f"{pair_text(old)} to {pair_text(new)}"
    if old["input"] and not new["input"]:
        return Objection(TURNED_FREE, move)
    seconded = len(decision.agreeing) > 1 or any(page.gives(new) for page in decision.pages)
    back_to_plausible = not doubt and market.doubt(claim, old)
    if _largest_move(old, new) > thresholds.JUMP and not seconded and not back_to_plausible:
        reason = f"{move} is a move of over {thresholds.JUMP}x with no second source"
        return Objection("jump", reason, passes_with_time=not doubt)
    return None


def cache_read_rose_to_input(old: Rates, new: Rates) -> bool:
    if "cache_read" not in old or "cache_read" not in new:
        return False
    had_discount = old["cache_read"] < old["input"]
    return had_discount and new["input"] <= new["cache_read"] > old["cache_read"]


def _largest_move(old: Rates, new: Rates) -> Decimal:
    return max(times_apart(old[name], new[name]) for name in PAIR if name in old and name in new)
