"""Complete a row's price, rate by rate, from the sources that agree on its input and output."""

from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from ratecard.model.compare import close
from ratecard.model.price import BASE, Price, When
from ratecard.pipeline.reconcile.sourced_claim import Voice


@dataclass(slots=True)
class Filled:
    price: Price
    borrowed: dict[When, dict[str, list[str]]] = field(default_factory=dict)  # names by source
    # The rates on which a source differs, and whether it has been overtaken on all of them.
    differing: dict[tuple[str, bool], Price] = field(default_factory=dict)


class _Offer(NamedTuple):
    voice: Voice
    rate: Decimal


def fill(credited: Voice, agreeing: list[Voice], pages: list[Voice], published: Price) -> Filled:
    """Vote on each rate. `pages` agree on input and output; they pick and dispute, never supply."""
    if len(agreeing) == 1 and not pages:
        return Filled(credited.claim.price)
    filled = Filled({})
    outvoted: set[tuple[Voice, str]] = set()
    # Base rates first: a source that is wrong on one has no say on its variants.
    for (when, name), offers in sorted(
        _offers(agreeing).items(), key=lambda slot: slot[0][0] != BASE
    ):
        printed = [_Offer(p, p.claim.price[when][name]) for p in pages if _has(p, when, name)]
        if outvoted:
            offers = [offer for offer in offers if (offer.voice, name) not in outvoted]
            printed = [offer for offer in printed if (offer.voice, name) not in outvoted]
        if not offers:
            continue
        rivals = [*offers, *printed]
        rate = offers[0].rate
        if any(other.rate != rate for other in rivals):
            stale = [offer for offer in rivals if _overtaken(offer, offers, when, name)]
            current = [offer for offer in rivals if offer not in stale]
            rate = _vote(offers, current, published.get(when, {}).get(name))
            for offer in rivals:
                if not offer.voice.reads_as(rate, offer.rate):
                    own = filled.differing.setdefault((offer.voice.source, offer in stale), {})
                    own.setdefault(when, {})[name] = offer.rate
                    if when == BASE:
                        outvoted.add((offer.voice, name))
            offers = [offer for offer in offers if close(offer.rate, rate)]
        giver = next((offer for offer in offers if offer.voice is credited), offers[0])
        filled.price.setdefault(when, {})[name] = giver.rate
        if giver.voice is not credited:
            filled.borrowed.setdefault(when, {}).setdefault(giver.voice.source, []).append(name)
    return filled


def withdrawn_thresholds(voice: Voice) -> set[int]:
    """Long-context thresholds that a source says, with a date, no longer apply."""
    if not voice.claim.past:
        return set()
    before = {when.above_tokens for when in voice.claim.past[-1].price}
    return before - {when.above_tokens for when in voice.claim.price}


def _offers(agreeing: list[Voice]) -> dict[tuple[When, str], list[_Offer]]:
    """List who states each rate. Thresholds and off-peak hours each come from one source only."""
    withdrawn = {tokens for voice in agreeing for tokens in withdrawn_thresholds(voice)}
    thresholds: set[int] = set()
    hours: set[object] = set()
    offers: dict[tuple[When, str], list[_Offer]] = defaultdict(list)
    for voice in agreeing:
        price = voice.claim.price
        dropped = withdrawn if voice.kind == "aggregator" else set()
        thresholds = thresholds or {when.above_tokens for when in price} - {0} - dropped
        hours = hours or {when.windows for when in price if when.windows}
        for when, rates in price.items():
            if when == BASE or (
                (not when.above_tokens or when.above_tokens in thresholds)
                and (not when.windows or when.windows in hours)
            ):
                for name, rate in rates.items():
                    offers[when, name].append(_Offer(voice, rate))
    return offers


def _has(voice: Voice, when: When, name: str) -> bool:
    return name in voice.claim.price.get(when, ())


def _overtaken(offer: _Offer, offers: list[_Offer], when: When, name: str) -> bool:
    """Another source moved away from this value, or dated a change, since it was vouched for."""
    voice = offer.voice
    if voice.kind == "correction":
        return False
    own_moves = [day for day, left in voice.claim.moves if name in left.get(when, ())]
    since = max(own_moves, default="") if voice.kind == "aggregator" else voice.checked
    rivals = [other.voice.claim for other in offers if not voice.reads_as(other.rate, offer.rate)]
    dated_later = any(c.past and (c.effective or "") >= max(since, voice.since) for c in rivals)
    return dated_later or any(
        day > since and name in left.get(when, ()) and voice.reads_as(left[when][name], offer.rate)
        for claim in rivals
        for day, left in claim.moves
    )


def _vote(offers: list[_Offer], current: list[_Offer], published: Decimal | None) -> Decimal:
    """The same precedence as for input and output; `max` keeps the first in the fixed order."""

    def support(offer: _Offer) -> tuple[int, ...]:
        kinds = [o.voice.kind for o in current if o.voice.reads_as(offer.rate, o.rate)]
        counts = (kinds.count(kind) for kind in ("correction", "catalog", "witness", "aggregator"))
        return *counts, published is not None and close(published, offer.rate)

    return max(offers, key=support).rate
