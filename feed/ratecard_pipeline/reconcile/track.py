"""What one source has said of one row over time, and since when it has given each value."""

from dataclasses import dataclass
from functools import cache

from msgspec.structs import replace

from ratecard.model.price import Price
from ratecard.model.row import Day
from ratecard_pipeline.compare import (
    Slot,
    after,
    agree,
    differing,
    headline,
    overlap,
    same_for,
)
from ratecard_pipeline.log import Claim, decoded
from ratecard_pipeline.plausible import stray_rates
from ratecard_pipeline.reconcile.source import SourceState
from ratecard_pipeline.thresholds import TAKEN_BACK_DAYS


@cache
def _examined(text: bytes) -> tuple[Price, Price, dict[Slot, str]]:
    price = decoded(text)
    return price, headline(price), dict(stray_rates(price))


@dataclass(slots=True, eq=False)
class Said:
    """One price of a source, from the first reading that showed it to the last."""

    day: Day
    claim: Claim
    key: str  # the entry that first gave it
    price: Price
    headline: Price
    strays: dict[Slot, str]  # its implausible rates, with the reason
    last: Day = ""  # empty while the source still gives it


@dataclass(slots=True, eq=False)
class Offer:
    """A source's value for one part of a price: input and output together, or one other rate."""

    track: "Track"
    said: Said  # the newest with this value
    slot: Slot | None  # None for input and output
    value: Price
    since: Day
    has_moved: bool  # it gave another value before
    effective: Day  # empty unless the source dates this value
    news_of: Day = ""  # when any source made this move, once the vote has worked that out

    @property
    def source(self) -> SourceState:
        return self.track.source

    @property
    def last_read(self) -> Day:
        return self.said.last or self.track.source.checked

    def gives(self, value: Price) -> bool:
        return value == self.value or agree(value, self.value, self.track.same)


class Track:
    __slots__ = ("_headline", "dropped", "listed", "said", "same", "source")

    def __init__(self, source: SourceState) -> None:
        self.source, self.same = source, same_for(source.info)
        self.said: list[Said] = []
        self.listed = self.dropped = ""  # the days on which it last began, and ceased, to list it
        self._headline: Offer | None = None

    def hear(self, claim: Claim | None, day: Day, published: Price) -> bool:
        """Give False if nothing changed that the vote looks at."""
        said, was_listed, self._headline = self.said, bool(self.said) and not self.dropped, None
        if not claim:
            if was_listed:
                self.dropped, said[-1].last = day, self.source.read_before or day
            return was_listed
        if not was_listed:
            self.listed, self.dropped = day, ""
        price, main, strays = _examined(bytes(claim.price))
        is_return = len(said) > 1 and said[-2].price is price and said[-1].price is not price
        # Taking back a slip that was never published changes nothing.
        is_soon = is_return and day <= after(said[-1].day, TAKEN_BACK_DAYS)
        if is_soon and differing(differing(said[-1].price, price), published):
            said.pop()
        last = said[-1] if said else None
        if last and last.price is price and _scope(last.claim) == _scope(claim):
            # A file or an entry that is issued anew does not make its prices newer.
            as_of = last.claim.as_of
            last.claim = claim if claim.as_of == as_of else replace(claim, as_of=as_of)
            last.last = ""
            return is_return or not was_listed
        if last:
            last.last = last.last or self.source.read_before or day
        said.append(Said(day, claim, claim.keys[0], price, main, strays))
        return True

    def offer(self, slot: Slot | None = None) -> Offer:
        """Give its value for one rate that it states, or for input and output."""
        if not slot and self._headline:
            return self._headline
        now, first = self.said[-1], len(self.said) - 1
        value = {slot[0]: {slot[1]: now.price[slot[0]][slot[1]]}} if slot else now.headline
        while first and agree(value, self.said[first - 1].price):
            first -= 1
        before, claim = self.said[first - 1] if first else None, now.claim
        # A global price that replaces a regional stand-in is no move.
        has_moved = bool(
            before
            and overlap(value, before.price)
            and before.claim.base_region == self.said[first].claim.base_region
        )
        effective = claim.effective
        if effective:
            # An entry that was edited in place, or an old file, keeps the date of another value.
            is_edited = before and has_moved and before.claim.effective >= effective
            is_older = (
                agree(value, decoded(claim.past[-1][1])) if claim.past else slot and not has_moved
            )
            effective = "" if is_edited or is_older else effective
        offer = Offer(self, now, slot, value, self.said[first].day, has_moved, effective)
        if not slot:
            self._headline = offer
        return offer

    def showing(self, value: Price) -> list[Said]:
        return [said for said in self.said if agree(value, said.price, self.same)]


def _scope(claim: Claim) -> tuple[object, ...]:
    return claim.effective, claim.base_region, claim.by_title, claim.kind
