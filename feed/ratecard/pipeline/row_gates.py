"""The gates that judge a row's new price against its old one and other sellers' prices."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from ratecard.holds import TURNED_FREE
from ratecard.identity import identify
from ratecard.money import plain
from ratecard.pipeline import thresholds
from ratecard.pipeline.claims import Claim
from ratecard.pipeline.compare import PAIR, same_pair, times_apart
from ratecard.pipeline.rules import Decision
from ratecard.price import Rates, pair_text


class Objection(NamedTuple):
    gate: str
    reason: str
    passes_with_time: bool = False


class Market:
    """What each seller asks for each model, to tell a price from a slip of units."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._offers: dict[str, dict[str, Rates]] = defaultdict(dict)
        for claim in claims:
            if 0 < claim.rates["input"] <= _ceiling(claim):
                self._offers[_model(claim)].setdefault(claim.seller, claim.rates)

    def doubt(self, claim: Claim, rates: Rates) -> str | None:
        """Say why these rates are implausible for the claim's model, if they are."""
        if rates["input"] > _ceiling(claim):
            return f"{pair_text(rates)} has an input rate above {_ceiling(claim)}"
        offers = self._offers.get(_model(claim), {})
        for name in PAIR:
            others = [
                r[name] for seller, r in offers.items() if seller != claim.seller and name in r
            ]
            if rates.get(name) and len(others) >= thresholds.PEERS_NEEDED:
                usual = median(others)
                if times_apart(rates[name], usual) > thresholds.OFF_THE_MEDIAN:
                    return (
                        f"{pair_text(rates)} is over {thresholds.OFF_THE_MEDIAN}x off other "
                        f"sellers' median {name} rate of {plain(usual)}"
                    )
        return None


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
