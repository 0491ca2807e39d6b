"""A claim together with who makes it, and its word on one part of a price."""

from dataclasses import dataclass
from decimal import Decimal

from ratecard.identity import row_id
from ratecard.model.compare import close
from ratecard.model.observation import SourceInfo
from ratecard.model.price import Price
from ratecard.model.row import Day
from ratecard_pipeline.compare import Slot, agree, headline, overlap, printed_as
from ratecard_pipeline.ingest.claims import Claim, Move

# Pages come last, so that a price takes its digits from a source that does not round.
_KIND_ORDER = ("correction", "catalog", "aggregator", "witness")


@dataclass(slots=True, eq=False)
class SourcedClaim:
    info: SourceInfo
    checked: Day
    claim: Claim

    @property
    def source(self) -> str:
        return self.info.name

    @property
    def is_page(self) -> bool:
        return self.info.kind == "witness"

    @property
    def first_hand(self) -> bool:
        return self.info.kind in ("catalog", "witness")

    @property
    def is_resale(self) -> bool:
        return row_id(self.claim.seller, self.claim.model) != self.claim.model

    def reads_as(self, rate: Decimal, stated: Decimal) -> bool:
        return printed_as(rate, stated) if self.is_page else close(rate, stated)

    def gives(self, value: Price) -> bool:
        return agree(value, self.claim.price, self.reads_as)

    def word(self, slot: Slot | None = None) -> "Word":
        """Give its word on one rate that it states, or on the headline."""
        claim, effective = self.claim, self.claim.effective or ""
        if not slot:
            value = headline(claim.price)
        else:
            when, name = slot
            value = {when: {name: claim.price[when][name]}}
            if not claim.past or agree(value, claim.past[-1].price):
                effective = ""  # The date is that of some other rate.
        moves = [move for move in claim.moves if overlap(value, move.left)]
        return Word(self, value, effective, moves)


@dataclass(slots=True, eq=False)
class Word:
    by: SourcedClaim
    value: Price
    effective: Day  # empty unless the source dates this value
    moves: list[Move]  # of this part, oldest first

    @property
    def moved(self) -> Day:
        return self.moves[-1].day if self.moves else ""

    @property
    def since(self) -> Day:
        """The seller vouches for a price on the day it is read. An aggregator's entry only ages."""
        if self.by.info.kind != "aggregator":
            return self.by.checked
        return self.effective or max(self.moved, self.by.claim.seen)

    def gives(self, value: Price) -> bool:
        return agree(value, self.value, self.by.reads_as)

    def is_like(self, other: "Word") -> bool:
        return self.gives(other.value) or (other.by.is_page and other.gives(self.value))

    def left(self, value: Price) -> Move | None:
        """Give the source's latest move away from `value`."""
        away = (m for m in reversed(self.moves) if agree(value, m.left, self.by.reads_as))
        return next(away, None)


def fixed_order(info: SourceInfo) -> tuple[int, int, str]:
    """Order sources by what they are, so that no result depends on how they were listed."""
    return _KIND_ORDER.index(info.kind), info.precedence, info.name
