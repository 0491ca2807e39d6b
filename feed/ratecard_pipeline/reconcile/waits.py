"""Rule 2: a change waits in proportion to its size."""

from decimal import Decimal
from itertools import pairwise

from ratecard.model.compare import PAIR
from ratecard.model.money import plain
from ratecard.model.price import BASE, Price
from ratecard.model.row import Day, Hold
from ratecard.wording.prices import short_price
from ratecard_pipeline.compare import after, agree, largest_move, overlap, slots
from ratecard_pipeline.log import TURNED_FREE, decoded
from ratecard_pipeline.plausible import CEILING
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.reconcile.track import Offer
from ratecard_pipeline.reconcile.vote import Candidate
from ratecard_pipeline.thresholds import SHORT_WAIT_DAYS, SLIP, SMALL, WEEK


def judged(row: Standing, new: Candidate, old: Price) -> tuple[str, bool]:
    """Say why a new value is implausible, and whether it mends an old one that was."""
    value, lead, market = new.value, new.offers[0], row.market
    is_vouched = bool(old) and any(
        t.source.first_hand and t.showing(old) for t in row.tracks.values()
    )
    if not lead.slot:
        doubt = market.doubt(row.seller, value, lead.said.claim.kind)
        if not old:
            # The seller's first price stands, but a page is easily misread and needs backing.
            kinds = {offer.source.info.kind for offer in new.offers}
            is_sellers = "catalog" in kinds or kinds == {"page", "aggregator"}
            is_by_token = "input" in value.get(BASE, ()) and not _is_past_belief(value)
            return "" if is_sellers and is_by_token else doubt, False
        if market.doubt(row.seller, old, lead.said.claim.kind):
            return doubt * (largest_move(old, value) > SMALL), not (doubt or is_vouched)
        return doubt, not (doubt or is_vouched) and market.favours(row.seller, value, old)
    when, name = lead.slot
    if all(lead.slot in offer.said.strays for offer in new.offers):
        return f"{name} {plain(value[when][name])} is {lead.said.strays[lead.slot]}", False
    if not old or is_vouched:
        return "", False
    paid, was_paid = (price[when].get("input") for price in (lead.said.price, row.price))
    if name == "cache_read" and paid and was_paid and not lead.source.first_hand:
        # Aggregators put the input rate where they know of no discount.
        is_full, was_full = value[when][name] >= paid, old[when][name] >= was_paid
        if is_full != was_full:
            return f"cache_read {plain(old[when][name])} rose to the input rate" * is_full, was_full
    return "", market.favours(row.seller, value, old)


def hold_on(
    row: Standing, day: Day, new: Candidate, old: Price, doubt: str, offers: list[Offer]
) -> Hold | None:
    """Give None once a change has waited long enough. `offers` are all of this part's."""
    is_paid = any(rate for _, _, rate in slots(old))
    if not (doubt or is_paid):
        return None  # Neither a first price nor one after a free one waits.
    by = max(new.offers, key=lambda offer: (offer.source.first_hand, offer.since))
    size = _size(row, new, old, by, offers) if is_paid else Decimal(1)
    days: int | None = 0
    if doubt or size >= SLIP:
        days = WEEK if by.source.first_hand and not _is_past_belief(new.value) else None
    elif not (by.source.first_hand or _is_backed(row, new, by)):
        is_contested = any(offer.source.is_current(day) for offer in offers if offer is not by)
        days = WEEK if size > SMALL else SHORT_WAIT_DAYS * is_contested
    # Once the seller has shown it, any source that agrees can be the one to repeat it.
    repeating = [offer.source for offer in (new.offers if by.source.first_hand else [by])]
    if days is not None and any(source.checked >= after(by.since, days) for source in repeating):
        return None
    gate, reason = ("implausible", doubt) if doubt else _described(by, old, new.value, size)
    hold: Hold = {"gate": gate, "reason": reason, "since": by.since, "source": by.source.name}
    if days is not None:
        hold["releases"] = after(by.since, days)
        row.waits_for.update(source.name for source in repeating)
        row.wakes_on = min(row.wakes_on or "9999", hold["releases"])
    return hold


def _size(row: Standing, new: Candidate, old: Price, by: Offer, offers: list[Offer]) -> Decimal:
    """Measure against a week before too, or small steps could add up to a slip."""
    accepted = (one.read_on for one in row.decisions if one.answer == "accept")
    over_a_week = largest_move(row.price_on(max([after(by.since, -WEEK), *accepted])), new.value)
    size = max(largest_move(old, new.value), over_a_week if over_a_week.is_finite() else Decimal(1))
    if by.slot and not any(offer.gives(old) for offer in offers):
        # Sources often differ tenfold on a cache rate. Once they agree, the nearer one counts.
        firsts = (offer.track.said[0] for offer in new.offers if not offer.track.showing(old))
        earlier = (said.price for said in firsts if said.day < by.since)
        return min([size, *(largest_move(p, new.value) for p in earlier if overlap(p, new.value))])
    return size


def _is_backed(row: Standing, new: Candidate, by: Offer) -> bool:
    """Tell whether a change is dated, was announced, or is made by two sources."""
    # A source that never left an earlier price is no second backer of a return to it.
    left = [later.day for one, later in pairwise(row.published) if agree(new.value, one.price)]
    movers = [offer for offer in new.offers if offer.since >= max(left, default="")]
    due = (one for track in row.tracks.values() for one in track.said[-1].claim.scheduled)
    was_announced = any((start or "") <= by.since and by.gives(decoded(p)) for start, p in due)
    return len(movers) > 1 or any(offer.effective for offer in movers) or was_announced


def _is_past_belief(value: Price) -> bool:
    """Even from the seller, such a rate means that we read it wrongly."""
    return any(value.get(BASE, {}).get(name, 0) > CEILING for name in PAIR)


def _described(by: Offer, old: Price, new: Price, size: Decimal) -> tuple[str, str]:
    move = f"{short_price(old)} to {short_price(new)}"
    if by.slot:
        when, name = by.slot
        rate = name if when == BASE else f"{name} ({when})"
        move = f"{rate} {plain(old[when][name])} to {plain(new[when][name])}"
    if size.is_infinite():
        return TURNED_FREE, f"{move} makes it free"
    if size > SMALL:
        return "jump", f"{move} is a move of {size:,.1f}x"
    return "proposal", f"{move} in one source only"
