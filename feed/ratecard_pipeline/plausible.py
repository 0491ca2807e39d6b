"""Telling a price from a slip of units: by fixed bounds, by its own row, and by other sellers."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ratecard.model.compare import PAIR, UNIT_SLIP, times_apart
from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, Rates, pair_text
from ratecard.model.rates import CACHE_RATES, RATES, TOKEN_RATES
from ratecard.wording.prices import rate_text
from ratecard_pipeline.compare import Slot, headline, largest_move, slots
from ratecard_pipeline.thresholds import SLIP, SMALL

# In USD per million tokens.
_INPUT_CEILING, _EMBEDDING_CEILING, CEILING = 160, 5, 1000
_CHAT_FLOOR = Decimal("0.02")  # of input and output together
_PAIR_APART = 1000
_OFF_THE_ROW = 40  # ultrafast, long context and a region together come to about 13 times the base
_PEERS = 2

_BOUNDS = {n: tuple(map(Decimal, rate.plausible)) for n, rate in RATES.items() if rate.plausible}
# Of the input rate. Some batch tiers keep the standard read price, which may pass their halved
# input. A write far below input is a storage fee under the wrong name.
_MULTIPLES = {
    **{name: (Decimal("0.02"), Decimal(400)) for name in TOKEN_RATES if name not in PAIR},
    **dict.fromkeys(CACHE_RATES, (Decimal("0.6"), Decimal(4))),
    "cache_read": (Decimal("0.002"), Decimal(2)),
}


def stray_rates(price: Price) -> Iterator[tuple[Slot, str]]:
    """Find the rates beside input and output that are in another unit or sense, and say why."""
    base = price[BASE]
    if "input" not in base:
        return
    for when, rates in price.items():
        paid = rates.get("input")
        standard = price.get(when._replace(tier=""), {}) if when.tier == "batch" else {}
        for name, rate in rates.items():
            if not rate or (rates is base and name in PAIR):
                continue
            if name in _BOUNDS:
                if not _within(rate, _BOUNDS[name]):
                    yield (when, name), "far from any seller's"
            elif paid and name in _MULTIPLES and not _within(rate / paid, _MULTIPLES[name]):
                yield (when, name), f"far {'above' if rate > paid else 'below'} input"
            elif rates is not base and times_apart(rate, base.get(name) or rate) > _OFF_THE_ROW:
                yield (when, name), f"over {_OFF_THE_ROW}x off the base rate"
            elif standard and rate > SMALL * standard.get(name, rate):
                yield (when, name), "far above the standard rate"


def _within(value: Decimal, bounds: tuple[Decimal, ...]) -> bool:
    return bounds[0] <= value <= bounds[1]


def out_of_bounds(price: Price, kind: str) -> str:
    """Say why no seller would ask this input and output, or this unit price."""
    rates = price.get(BASE, {})
    if "input" not in rates:
        for _, name, rate in slots(headline(price)):
            if rate and name in _BOUNDS and not _within(rate, _BOUNDS[name]):
                return f"{rate_text(name, plain(rate))} is far from any seller's price"
        return ""
    paid, answer = rates["input"], rates.get("output", rates["input"])
    ceiling = _EMBEDDING_CEILING if kind == "embedding" else _INPUT_CEILING
    if paid > ceiling:
        return f"{pair_text(rates)} has an input rate above {ceiling}"
    if answer > CEILING:
        return f"{pair_text(rates)} has an output rate above {CEILING}"
    if kind == "chat" and 0 < paid + answer < _CHAT_FLOOR:
        return f"{pair_text(rates)} is too low for a price per million tokens"
    if kind == "chat" and times_apart(paid, answer) > _PAIR_APART:
        return f"{pair_text(rates)} has rates over {_PAIR_APART}x apart"
    return ""


class Market:
    """What each seller asks for one model's tokens."""

    def __init__(self) -> None:
        self.held: set[str] = set()  # the rows that wait for a person, whom a new offer may spare
        self._offers: dict[str, Rates] = {}
        self._sorted: dict[str, list[Decimal]] = defaultdict(list)

    def offer(self, seller: str, price: Price, kind: str) -> None:
        if self._offers.get(seller) == price[BASE]:
            return
        old = self._offers.pop(seller, {})
        if price[BASE].get("input") and not out_of_bounds(price, kind):
            self._offers[seller] = price[BASE]
        for name, rate in old.items():
            del self._sorted[name][bisect_left(self._sorted[name], rate)]
        for name, rate in self._offers.get(seller, {}).items():
            insort(self._sorted[name], rate)

    def _times_off(self, seller: str, price: Price, peers: int) -> Decimal:
        """Give how far a base rate is from the other sellers' median; 0 if too few have it."""
        furthest = Decimal(0)
        for name, rate in price.get(BASE, {}).items():
            if rate and (usual := self._median(seller, name, peers)):
                furthest = max(furthest, rate / usual, usual / rate)
        return furthest

    def favours(self, seller: str, new: Price, old: Price) -> bool:
        """Tell whether a move ends near the other sellers' price, and began a slip away from it."""
        return (
            largest_move(old, new) >= SLIP
            and 0 < self._times_off(seller, new, 1) <= SMALL
            and self._times_off(seller, old, 1) > 2 * SMALL
        )

    def doubt(self, seller: str, price: Price, kind: str) -> str:
        """Say why this input and output are implausible, if they are."""
        if len(self._offers) >= _PEERS and self._times_off(seller, price, _PEERS) > UNIT_SLIP:
            far = f"{pair_text(price[BASE])} is over {UNIT_SLIP}x off other sellers' median"
            return out_of_bounds(price, kind) or far
        return out_of_bounds(price, kind)

    def _median(self, seller: str, name: str, peers: int) -> Decimal:
        rates, own = self._sorted[name], self._offers.get(seller, {}).get(name)
        count = len(rates) - (own is not None)
        if count < peers:
            return Decimal(0)
        skipped = len(rates) if own is None else bisect_left(rates, own)
        low, high = (count - 1) // 2, count // 2
        return (rates[low + (low >= skipped)] + rates[high + (high >= skipped)]) / 2
