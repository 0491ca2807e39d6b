"""Rule 1: the newest change wins."""

from collections.abc import Collection
from typing import NamedTuple

from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, When
from ratecard.model.row import Day
from ratecard_pipeline.compare import after, agree, headline, overlap, printed_as, slots
from ratecard_pipeline.log import UNSCOPED, USUAL_REGIONS, Decision, decoded
from ratecard_pipeline.reconcile.track import Offer, Track
from ratecard_pipeline.thresholds import TAKEN_BACK_DAYS


class Rank(NamedTuple):
    """The highest wins. The first field that tells two values apart is the row's `rule`."""

    newest_change: Day
    accepted: bool
    seller_catalog: bool
    vendor_page: bool
    copies_seller: bool
    majority: int
    already_published: bool
    fixed_order: int


class Candidate(NamedTuple):
    rank: Rank
    offers: list[Offer]  # those that give one value, the deciding one first

    def gives(self, value: Price) -> bool:
        return any(offer.gives(value) for offer in self.offers)

    @property
    def value(self) -> Price:
        """The seller's catalog gives the digits; else the shortest, but not a page's rounding."""
        first = self.offers[0].value
        is_one = all(offer.value == first for offer in self.offers)
        return first if is_one else min(self.offers, key=_exactness).value


def _exactness(offer: Offer) -> tuple[bool, bool, int, int]:
    digits = [len(plain(rate)) for _, _, rate in slots(offer.value)]
    return offer.source.info.kind != "catalog", offer.source.is_page, -len(digits), sum(digits)


def changed_on(offer: Offer, tracks: Collection[Track]) -> Day:
    """Give the day of a source's change to this value, or the empty text if it never changed."""
    if offer.source.first_hand:
        return offer.last_read  # The seller vouches for its price each day that it is read.
    if offer.effective or not offer.has_moved:
        return offer.effective
    offer.news_of = offer.news_of or _first_made(offer, tracks)
    return offer.news_of


def _first_made(offer: Offer, tracks: Collection[Track]) -> Day:
    """A source that catches up with another's change brings no news."""
    own = [said.last for said in offer.track.showing(offer.value) if said.day < offer.since]
    gave_before, recent = max(own, default=""), after(offer.since, -TAKEN_BACK_DAYS)
    earlier = [
        said.day
        for track in tracks
        if track is not offer.track
        for said in track.showing(offer.value)
        if gave_before < said.day < offer.since
        and (said.last or track.source.checked) >= recent
        and len(track.showing(offer.value)) < len(track.said)  # it has changed
    ]
    return min(earlier, default=offer.since)


def answered(offer: Offer, decisions: list[Decision], answer: str) -> Decision | None:
    """Rule 4: a decision answers a value only for as long as the source goes on giving it."""
    for one in reversed(decisions):
        if offer.since <= one.read_on and offer.gives(decoded(one.price)):
            return one if one.answer == answer else None
    return None


def is_rejected(candidate: Candidate, decisions: list[Decision]) -> bool:
    """A rejection does not block the seller's own word, unless it was the seller's that it met."""
    rejected = [offer for offer in candidate.offers if answered(offer, decisions, "reject")]
    return bool(rejected) and all(o in rejected for o in candidate.offers if o.source.first_hand)


def is_outdated(
    candidate: Candidate, backers: list[Offer], tracks: Collection[Track], *, ties_too: bool
) -> bool:
    """An older value does not come back because the newer one's source dropped it, or slipped."""
    own, changed = [offer.track for offer in candidate.offers], candidate.rank.newest_change
    days = (changed_on(offer, tracks) for offer in backers if offer.track not in own)
    return any(changed < day or (ties_too and changed == day) for day in days)


def ranked(
    offers: list[Offer], tracks: Collection[Track], published: Price, decisions: list[Decision]
) -> list[Candidate]:
    """Group the offers by value, the winner first."""

    def rank(offer: Offer) -> Rank:
        info, accepted = offer.source.info, decisions and answered(offer, decisions, "accept")
        return Rank(
            max(changed_on(offer, tracks), accepted.read_on if accepted else ""),
            bool(accepted),
            info.kind == "catalog",
            info.kind == "page",
            offer.said.claim.seller in info.copies,
            1,
            offer.gives(published),
            -info.precedence,
        )

    if len(offers) == 1:
        return [Candidate(rank(offers[0]), offers)]
    ranks = sorted(((rank(offer), offer.source.name, offer) for offer in offers), reverse=True)
    groups: list[tuple[Rank, list[Offer]]] = []
    for own, _, offer in ranks:
        for _, group in groups:
            if all(offer.gives(other.value) or other.gives(offer.value) for other in group):
                group.append(offer)
                break
        else:
            groups.append((own, [offer]))
    candidates = [Candidate(best._replace(majority=len(group)), group) for best, group in groups]
    return sorted(candidates, key=lambda one: one.rank, reverse=True)


def rule_of(winner: Candidate, candidates: list[Candidate]) -> str:
    """Name what let a value win."""
    source = winner.offers[0].source
    if source.first_hand:
        return "vendor-page" if source.is_page else "seller-catalog"
    if beaten := next((one.rank for one in candidates if one.rank < winner.rank), None):
        fields = zip(beaten._fields, winner.rank, beaten, strict=True)
        return next(name for name, ours, theirs in fields if ours != theirs).replace("_", "-")
    return "unanimous" if winner.offers[1:] else "only-source"


def about_something_else(offers: list[Offer]) -> dict[Offer, str]:
    """Find the offers for a narrower region, off-peak hours or other options. They do not vote."""
    if all(offer.value == offers[0].value for offer in offers):
        return {}
    widest = min(map(_narrowness, offers))
    wide = [offer for offer in offers if _narrowness(offer) == widest]
    lead = max(wide, key=lambda offer: offer.source.first_hand)
    found = {}
    for offer in offers:
        if not any(other.gives(offer.value) for other in wide):
            found[offer] = "a regional price"
        elif not overlap(offer.value, lead.value):
            found[offer] = "priced by other options"
        elif not offer.source.first_hand:
            rivals = (other for other in offers if not other.gives(offer.value))
            if why := next(filter(None, (_variant_of(offer, other) for other in rivals)), ""):
                found[offer] = why
    return found if len(found) < len(offers) else {}


def _variant_of(offer: Offer, other: Offer) -> str:
    """Tell whether an aggregator's base price is another source's, rounded or under a condition."""
    if not (offer.has_moved or offer.effective) and agree(other.value, offer.value, printed_as):
        return "a rounded price"
    is_global = other.source.info.kind == "catalog" and not other.said.claim.base_region
    for when, rates in other.said.price.items():
        if when != BASE and offer.gives(headline({BASE: rates})):
            if is_global and when == When(when.region):
                return "a regional price"
            if when == When(windows=when.windows) and not any(w.windows for w in offer.said.price):
                return "an off-peak price"
    return ""


def _narrowness(offer: Offer) -> int:
    region = offer.said.claim.base_region
    return 0 if not region else 1 if region in (UNSCOPED, *USUAL_REGIONS) else 2
