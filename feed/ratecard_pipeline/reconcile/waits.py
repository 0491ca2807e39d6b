"""Rule 2: a change waits in proportion to its size."""

from decimal import Decimal
from typing import NamedTuple

from ratecard.model.row import Hold
from ratecard_pipeline.compare import after
from ratecard_pipeline.reconcile.track import Offer
from ratecard_pipeline.thresholds import SHORT_WAIT_DAYS, SLIP, SMALL, WEEK


class Proposal(NamedTuple):
    by: Offer  # the seller's offer if there is one, else the latest
    size: Decimal  # how many times the larger value is the smaller; infinite to or from zero
    doubt: str  # why the new value is implausible
    is_backed: bool  # dated, or made by two sources
    is_contested: bool  # another current source lists it


def days_to_wait(proposal: Proposal) -> int | None:
    """Give None if only a person can release it."""
    by_seller = proposal.by.source.first_hand
    if proposal.doubt or proposal.size >= SLIP:
        return WEEK if by_seller else None
    if by_seller or proposal.is_backed:
        return 0
    return WEEK if proposal.size > SMALL else SHORT_WAIT_DAYS * proposal.is_contested


def hold_on(proposal: Proposal, days: int | None, move: str) -> Hold:
    """`move` says in words what would change."""
    size, by = proposal.size, proposal.by
    if proposal.doubt:
        gate, reason = "implausible", proposal.doubt
    elif size.is_infinite():
        gate, reason = "paid-turned-free", f"{move} makes it free"
    elif size > SMALL:
        gate, reason = "jump", f"{move} is a move of {size:,.1f}x"
    else:
        gate, reason = "proposal", f"{move} in one source only"
    hold: Hold = {"gate": gate, "reason": reason, "since": by.since, "source": by.source.name}
    if days is not None:
        hold["releases"] = after(by.since, days)
    return hold
