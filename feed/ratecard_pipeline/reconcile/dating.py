"""Since when a row has had its price, and who is credited for it."""

from typing import NamedTuple

from ratecard.model.observation import AsOf
from ratecard.model.price import Price, price_from_json
from ratecard.model.row import Day, Period, Row
from ratecard_pipeline.compare import differing, headline, same_headline
from ratecard_pipeline.reconcile.word import SourcedClaim

_BASES = ("entry", "published", "effective")  # worst first


class Dating(NamedTuple):
    credited: SourcedClaim
    as_of: AsOf | None
    dated_by: SourcedClaim | None  # whose dated periods re-date the history


def first_seen(agreeing: list[SourcedClaim], old: Row | None, was: Price, day: Day) -> Day:
    sights = [one.claim.seen for one in agreeing]
    if not old:
        return min(sights)
    if not differing(headline(was), agreeing[0].claim.price):
        return old["first_seen"]
    return min((seen for seen in sights if seen > old["first_seen"]), default=day)


def date_row(agreeing: list[SourcedClaim], periods: list[Period], seen: Day) -> Dating:
    """`seen` is the day on which the present headline was first seen."""
    lead = agreeing[0]
    if not any(one.claim.as_of for one in agreeing):
        return Dating(lead, None, None)
    other_began = _last_other_price(periods, lead.claim.price, seen)
    dates = {one: _own_date(one, other_began, seen) for one in agreeing}

    def quality(one: SourcedClaim) -> tuple[int, Day]:
        as_of = dates[one]
        return (_BASES.index(as_of.basis), as_of.day) if as_of else (-1, "")

    credited = max(agreeing, key=quality) if lead.info.kind == "aggregator" else lead
    dated = (one for one in (credited, *agreeing) if dates[one] and one.claim.effective)
    return Dating(credited, dates[credited], next((o for o in dated if o.claim.keys), None))


def _last_other_price(periods: list[Period], price: Price, seen: Day) -> Day | None:
    if len(periods) == 1 and (periods[0]["from"] or "") >= seen:
        return None
    others = (p for p in reversed(periods) if not same_headline(price, price_from_json(p)))
    return next((period["from"] or "" for period in others), None)


def _own_date(one: SourcedClaim, other_began: Day | None, seen: Day) -> AsOf | None:
    """Give a source's date, unless what we observed since shows that it is not this price's."""
    claim = one.claim
    if not claim.as_of or claim.seen < (other_began or ""):
        return None
    if claim.as_of.basis == "entry":
        moved = max(one.word().moved if claim.moves else "", "" if other_began is None else seen)
        return None if moved > claim.as_of.day else claim.as_of
    return claim.as_of
