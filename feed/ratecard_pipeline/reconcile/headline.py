"""Choosing a row's headline, after setting aside the claims that are about something else."""

from dataclasses import dataclass, field

from ratecard.model.price import BASE, Price, When
from ratecard.model.row import Day
from ratecard_pipeline.compare import headline, overlap
from ratecard_pipeline.ingest.claims import UNSCOPED, USUAL_REGIONS, Claim
from ratecard_pipeline.reconcile.vote import Verdict, current_words, vote
from ratecard_pipeline.reconcile.word import SourcedClaim, Word

_REGIONAL, _OFF_PEAK = "a regional price", "an off-peak price"
_OTHER_OPTIONS = "priced by other options"


@dataclass(slots=True)
class Decision:
    rule: str
    agreeing: list[SourcedClaim]
    dissenting: list[SourcedClaim] = field(default_factory=list)
    outdated: list[SourcedClaim] = field(default_factory=list)
    excused: dict[SourcedClaim, str] = field(default_factory=dict)  # why it is no dispute
    delisted: list[SourcedClaim] = field(default_factory=list)

    @property
    def lead(self) -> Claim:
        return self.agreeing[0].claim

    @property
    def heard(self) -> list[SourcedClaim]:
        return [*self.agreeing, *self.dissenting, *self.outdated, *self.delisted]


def decide(
    heard: list[SourcedClaim], published: Price, gateway_read: Day | None
) -> Decision | None:
    """Choose among a row's claims, or give None if no source sells it any more.

    `gateway_read` is the day the seller's complete catalog was read, if it is a gateway.
    """
    listed = [one for one in heard if not one.claim.dropped]
    if gateway_read and not any(one.first_hand for one in listed):
        # What the gateway dropped is gone, unless an aggregator lists it anew.
        listed = [one for one in listed if one.claim.seen > gateway_read]
    if len(heard) == len(listed) == 1:
        return Decision(_rule(listed, []), listed)
    if not listed:
        return None

    excused = {one: _REGIONAL for one in listed if _repeats_a_regional_price(one, listed[0])}
    words = [one.word() for one in listed if one not in excused]
    delisted = [one.word() for one in heard if one.claim.dropped]
    if current := current_words(words, delisted):
        excused |= _about_something_else(current)
    words = [word for word in words if word.by not in excused]
    verdict = vote(words, delisted, published)
    if not verdict:
        return None
    if gateway_read:
        verdict = _one_speaker(current_words(words, delisted), words)
    agreeing, dissenting, outdated = ([word.by for word in group] for group in verdict[1:4])
    rule = verdict.rule or _rule(agreeing, dissenting + outdated)
    return Decision(rule, agreeing, dissenting, outdated, excused, [word.by for word in delisted])


def _rule(agreeing: list[SourcedClaim], overtaken: list[SourcedClaim]) -> str:
    if agreeing[0].info.kind == "catalog":
        return "seller-catalog"
    if agreeing[-1].is_page:
        return "vendor-page"
    return "outdated-abstains" if overtaken else "unanimous" if agreeing[1:] else "only-source"


def _one_speaker(current: list[Word], words: list[Word]) -> Verdict:
    """A copy of a gateway is no second opinion. Once the gateway is outdated, the newest speaks."""
    speaker = max(current, key=lambda word: (word.by.first_hand, word.since))
    outdated = [word for word in words if word not in current and not word.is_like(speaker)]
    return Verdict("", [speaker], [], outdated)


def _repeats_a_regional_price(one: SourcedClaim, catalog: SourcedClaim) -> bool:
    """An aggregator gives, as the base price, what the seller's catalog lists for a region."""
    price = catalog.claim.price
    if catalog.info.kind != "catalog" or catalog.claim.base_region or one.gives(headline(price)):
        return False
    regional = ({BASE: price[when]} for when in price if when == When(when.region) != BASE)
    return any(one.gives(headline(rates)) for rates in regional)


def _about_something_else(words: list[Word]) -> dict[SourcedClaim, str]:
    """A narrower region's price, an unmarked off-peak one or other options' dispute nothing."""

    def narrowness(word: Word) -> int:
        region = word.by.claim.base_region
        return 0 if not region else 1 if region in (UNSCOPED, *USUAL_REGIONS) else 2

    widest = min(map(narrowness, words))
    known = [word for word in words if narrowness(word) == widest]
    excused = {word.by: _REGIONAL for word in words if not any(map(word.is_like, known))}
    words = [word for word in words if word.by not in excused]
    off_peak = [
        headline({BASE: rates})
        for word in words
        for when, rates in word.by.claim.price.items()
        if when.windows and when == When(windows=when.windows)
    ]
    for word in words:
        is_timed = any(when.windows for when in word.by.claim.price)
        if not is_timed and any(map(word.gives, off_peak)):
            excused[word.by] = _OFF_PEAK
    lead = max((w for w in words if w.by not in excused), key=lambda word: word.by.first_hand)
    return excused | {w.by: _OTHER_OPTIONS for w in words if not overlap(w.value, lead.value)}
