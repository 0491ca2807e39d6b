"""Gathering a row's other rates from the sources that agree on its input and output."""

from ratecard.model.price import Price, When
from ratecard_pipeline.compare import Slot
from ratecard_pipeline.log import decoded
from ratecard_pipeline.reconcile.track import Offer


def gathered(backers: list[Offer]) -> tuple[Price, set[Slot]]:
    """Give every rate that they state, and those on which they differ or that are implausible."""
    lead = backers[0].said
    if all(offer.said.price is lead.price for offer in backers):
        return lead.price, set(lead.strays)
    price: Price = {}
    unsettled: set[Slot] = set()
    for offer, stated in _comparable(backers):
        unsettled.update(slot for slot in offer.said.strays if slot[1] in stated.get(slot[0], ()))
        for when, rates in stated.items():
            known = price.setdefault(when, rates)
            if known is not rates and known != rates:
                unsettled.update((when, n) for n in rates if known.get(n, rates[n]) != rates[n])
                price[when] = rates | known
    return price, unsettled


def _comparable(backers: list[Offer]) -> list[tuple[Offer, Price]]:
    """Thresholds, off-peak hours and options each come from one source, since schemes do not mix."""
    backers = sorted(backers, key=lambda offer: not offer.source.first_hand)
    lead = backers[0]
    if lead.source.info.gateway:
        # Aggregators copy this catalog, so a rate that it lacks is not the gateway's.
        sold = lead.said.price
        return [
            (
                o,
                {
                    w: {n: r for n, r in o.said.price.get(w, {}).items() if n in sold[w]}
                    for w in sold
                },
            )
            for o in backers
        ]
    if all(len(offer.said.price) == 1 for offer in backers):
        return [(offer, offer.said.price) for offer in backers]
    withdrawn = {tokens: offer.said.claim.effective for offer in backers for tokens in _gone(offer)}
    schemes: list[set[object]] = [set(), set(), set()]
    found = []
    for offer in backers:
        price = offer.said.price
        if special := [w for w in price if w.above_tokens or w.windows or w.options]:
            read_on = offer.last_read if offer.source.first_hand else ""
            own = {w: _parts(w) for w in special if withdrawn.get(w.above_tokens, "") <= read_on}
            for place, known in enumerate(schemes):
                schemes[place] = known or {parts[place] for parts in own.values() if parts[place]}
            unfit = {
                when
                for when in special
                if when not in own
                or any(p and p not in known for p, known in zip(own[when], schemes, strict=True))
            }
            price = {w: rates for w, rates in price.items() if w not in unfit} if unfit else price
        found.append((offer, price))
    return found


def _gone(offer: Offer) -> set[int]:
    """Give the long-context thresholds that a source says, with a date, no longer apply."""
    if not (past := offer.said.claim.past):
        return set()
    before, now = ({w.above_tokens for w in p} for p in (decoded(past[-1][1]), offer.said.price))
    return before - now


def _parts(when: When) -> tuple[object, ...]:
    return when.above_tokens, when.windows, tuple(name for name, _ in when.options)
