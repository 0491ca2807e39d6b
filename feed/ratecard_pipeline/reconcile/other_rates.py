"""Gathering a row's other rates from the sources that agree on its input and output."""

from functools import cache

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
    """Give the rates of each that can stand beside those of the more trusted ones."""
    backers = sorted(backers, key=lambda o: (not o.source.first_hand, o.source.info.precedence))
    if backers[0].source.info.gateway:
        # Aggregators copy this catalog, so a rate that it lacks is not the gateway's.
        sold = backers[0].said.price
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
    withdrawn = {tokens: offer.said.claim.effective for offer in backers for tokens in _gone(offer)}
    found: list[tuple[Offer, Price]] = []
    known: Price = {}
    for offer in backers:
        price, read_on = offer.said.price, offer.last_read if offer.source.first_hand else ""
        if withdrawn:
            price = {w: r for w, r in price.items() if withdrawn.get(w.above_tokens, "") <= read_on}
        found.append((offer, price := fitting(price, known)))
        known |= price
    return found


def fitting(price: Price, known: Price) -> Price:
    """Leave out the variants whose thresholds, hours or options are not those that are known."""
    if len(known) < 2 or price.keys() <= known.keys():
        return price
    schemes = [set(filter(None, parts)) for parts in zip(*map(_parts, known), strict=True)]
    return {
        when: rates
        for when, rates in price.items()
        if all(not (p and own) or p in own for p, own in zip(_parts(when), schemes, strict=True))
    }


def _gone(offer: Offer) -> set[int]:
    """Give the long-context thresholds that a source says, with a date, no longer apply."""
    if not (past := offer.said.claim.past):
        return set()
    before, now = ({w.above_tokens for w in p} for p in (decoded(past[-1][1]), offer.said.price))
    return before - now


@cache
def _parts(when: When) -> tuple[object, ...]:
    return when.above_tokens, when.windows, tuple(name for name, _ in when.options)
