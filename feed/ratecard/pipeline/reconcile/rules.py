"""The rules that choose a row's input and output. Voices always come in their fixed order."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ratecard.model.price import BASE, Rates, When
from ratecard.model.row import Day
from ratecard.pipeline.compare import same_pair
from ratecard.pipeline.ingest.claims import UNSCOPED, USUAL_REGIONS
from ratecard.pipeline.reconcile.sourced_claim import Voice

Camp = list[Voice]  # those that give one price
_REGIONAL, _OFF_PEAK = "a regional price", "an off-peak price"


@dataclass(slots=True)
class Decision:
    rule: str
    agreeing: Camp
    pages: list[Voice] = field(default_factory=list)  # current ones, agreeing or not
    dissenting: list[Voice] = field(default_factory=list)
    outdated: list[Voice] = field(default_factory=list)
    excused: dict[Voice, str] = field(default_factory=dict)  # why a differing one is no dispute

    @property
    def rates(self) -> Rates:
        return self.agreeing[0].claim.rates

    @property
    def first_hand(self) -> bool:
        return any(voice.kind == "catalog" for voice in self.agreeing) or any(
            page.gives(self.rates) for page in self.pages
        )


class Ballot(NamedTuple):
    pages: list[Voice]
    published: Rates | None


def decide(
    voices: list[Voice], published: Rates | None, gateway_read: Day | None
) -> Decision | None:
    """Choose among a row's voices, or give None if no source sells it any more.

    `gateway_read` is the day the seller's complete catalog was read, if it is a gateway.
    """
    listed = [voice for voice in voices if not voice.claim.dropped]
    if gateway_read:
        listed = dropped_by_gateway_unless_listed_anew(listed, gateway_read)
    sellers = [voice for voice in listed if voice.kind != "witness"]
    if len(voices) == len(sellers) == 1:
        return Decision(_lone_rule(sellers), sellers)

    excused = {voice: _REGIONAL for voice in sellers if repeats_a_regional_price(voice, sellers)}
    listed = [voice for voice in listed if voice not in excused]
    current, stale = _outdated_abstain(listed, [v for v in voices if v not in excused])
    pages = [voice for voice in current if voice.kind == "witness"]
    current = [voice for voice in current if voice.kind != "witness"]
    if not current:
        return None
    for reason, keep in (
        (_REGIONAL, regional_stand_in_abstains),
        (_OFF_PEAK, off_peak_figure_abstains),
    ):
        kept = keep(current)
        excused |= {voice: reason for voice in current if voice not in kept}
        current = kept

    if gateway_read:
        rule, winners, dissenting = "", [gateway_copy_is_no_second_opinion(current)], []
    else:
        rule, winners = _choose(_camps(current), Ballot(pages, published))
        dissenting = [voice for voice in current if voice not in winners]
    outdated = [voice for voice in stale if not voice.gives(winners[0].claim.rates)]
    if not rule:
        abstained = any(voice.kind != "witness" for voice in outdated)
        rule = "outdated-abstains" if abstained else _lone_rule(winners)
    return Decision(rule, winners, pages, dissenting, outdated, excused)


def _outdated_abstain(listed: list[Voice], heard: list[Voice]) -> tuple[list[Voice], list[Voice]]:
    """Split the listed voices into current and outdated. `heard` has the delisted ones too."""
    movers = [voice for voice in heard if voice.kind != "witness"]
    stale = [voice for voice in listed if is_outdated(voice, movers)]
    vouchers = [voice for voice in listed if voice.kind != "aggregator" and voice not in stale]
    stale = [
        voice
        for voice in stale
        if voice.kind != "aggregator" or not any(v.gives(voice.claim.rates) for v in vouchers)
    ]
    if all(voice in stale or voice.kind == "witness" for voice in listed):
        # Sources that outdate each other all vote; one outdated by a delisted price stays out.
        gone = [voice for voice in movers if voice.claim.dropped]
        stale = [voice for voice in stale if voice.kind == "witness" or is_outdated(voice, gone)]
    return [voice for voice in listed if voice not in stale], stale


def is_outdated(voice: Voice, others: list[Voice]) -> bool:
    """Another source moved away from this value later, or dates another value from then on."""
    for other in others:
        if other is voice:
            continue
        if _came_true(voice, other):
            return True
        if voice.gives(other.claim.rates):
            if voice.checked >= other.since:
                continue
        elif (other.claim.effective or "") >= voice.since and not _other_scope(voice, other):
            return True
        moves = other.claim.moves
        if any(day > voice.since and voice.gives(left.get(BASE, {})) for day, left in moves):
            return True
    return False


def _came_true(voice: Voice, other: Voice) -> bool:
    """The source itself announced the other's price, from a day that the other has seen."""
    return any(
        (start or "") <= other.checked
        and same_pair(price[BASE], other.claim.rates)
        and not voice.gives(other.claim.rates)
        for start, price in voice.claim.scheduled
    )


def _other_scope(voice: Voice, other: Voice) -> bool:
    return bool(other.claim.base_region) and not voice.claim.base_region


def dropped_by_gateway_unless_listed_anew(voices: list[Voice], gateway_read: Day) -> list[Voice]:
    if any(voice.kind == "catalog" for voice in voices):
        return voices
    return [voice for voice in voices if voice.claim.seen > gateway_read]


def gateway_copy_is_no_second_opinion(voices: list[Voice]) -> Voice:
    """The gateway speaks alone. Once it is outdated, the copy with the newest news does."""
    return max(voices, key=lambda voice: (voice.kind == "catalog", voice.since))


def repeats_a_regional_price(voice: Voice, others: list[Voice]) -> bool:
    """An aggregator gives, as the base price, what the seller's catalog lists for a region."""
    catalog = others[0]
    if catalog.kind != "catalog" or catalog.claim.base_region or catalog.gives(voice.claim.rates):
        return False
    price = catalog.claim.price
    return any(voice.gives(price[when]) for when in price if when == When(when.region))


def regional_stand_in_abstains(voices: list[Voice]) -> list[Voice]:
    """A source that knows only a narrower region's price does not dispute a wider one."""

    def narrowness(voice: Voice) -> int:
        region = voice.claim.base_region
        return 0 if not region else 1 if region in (UNSCOPED, *USUAL_REGIONS) else 2

    widest = min(map(narrowness, voices))
    known = [voice.claim.rates for voice in voices if narrowness(voice) == widest]
    return [voice for voice in voices if any(map(voice.gives, known))]


def off_peak_figure_abstains(voices: list[Voice]) -> list[Voice]:
    """An unmarked off-peak price does not dispute the peak price of a source that gives both."""
    off_peak = [
        rates
        for voice in voices
        for when, rates in voice.claim.price.items()
        if when.windows and not (when.tier or when.region or when.above_tokens)
    ]
    return [
        voice
        for voice in voices
        if any(when.windows for when in voice.claim.price) or not any(map(voice.gives, off_peak))
    ]


def seller_catalog(camp: Camp, ballot: Ballot) -> int:
    return camp[0].kind == "catalog"


def vendor_page(camp: Camp, ballot: Ballot) -> int:
    return any(page.gives(camp[0].claim.rates) for page in ballot.pages)


def majority(camp: Camp, ballot: Ballot) -> int:
    return len(camp)


def already_published(camp: Camp, ballot: Ballot) -> int:
    return same_pair(ballot.published or {}, camp[0].claim.rates)


_PRECEDENCE: tuple[Callable[[Camp, Ballot], int], ...] = (seller_catalog, vendor_page, majority)


def _choose(camps: list[Camp], ballot: Ballot) -> tuple[str, Camp]:
    """Give the winning camp and the rule that left it alone; no rule if it had no rival."""
    if len(camps) == 1:
        return "", camps[0]
    for rule in _PRECEDENCE:
        best = max(rule(camp, ballot) for camp in camps)
        camps = [camp for camp in camps if rule(camp, ballot) == best]
        if len(camps) == 1:
            return rule.__name__.replace("_", "-"), camps[0]
    # The first camp wins by order, so that publishing it does not rename the rule next day.
    winner = max(camps, key=lambda camp: already_published(camp, ballot))
    return "fixed-order" if winner is camps[0] else "already-published", winner


def _camps(voices: list[Voice]) -> list[Camp]:
    camps: list[Camp] = []
    for voice in voices:
        own = (camp for camp in camps if all(voice.gives(other.claim.rates) for other in camp))
        if camp := next(own, None):
            camp.append(voice)
        else:
            camps.append([voice])
    return camps


def _lone_rule(camp: Camp) -> str:
    if camp[0].kind == "catalog":
        return "seller-catalog"
    return "only-source" if len(camp) == 1 else "unanimous"
