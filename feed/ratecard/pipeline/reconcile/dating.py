"""Since when a row has had its price, who is credited for it, and what moved it."""

from typing import NamedTuple

from ratecard.model.compare import times_apart
from ratecard.model.observation import AsOf
from ratecard.model.price import BASE, Rates, rates_from_json
from ratecard.model.row import Day, Period, Row
from ratecard.pipeline.compare import same_pair
from ratecard.pipeline.reconcile.sourced_claim import Voice
from ratecard.pipeline.thresholds import DATES_ITS_CHANGES, OFF_THE_MEDIAN

_BASES = ("entry", "published", "effective")  # worst first


class Dating(NamedTuple):
    credited: Voice
    as_of: AsOf | None
    first_seen: Day
    change: str | None  # what last moved input or output
    starts: Day  # of a new period, should this build begin one
    chronicler: Voice | None  # whose dated periods re-date the history


def date_row(agreeing: list[Voice], old: Row | None, periods: list[Period], day: Day) -> Dating:
    rates = agreeing[0].claim.rates
    sights = [voice.claim.seen for voice in agreeing]
    if not old:
        first_seen = starts = min(sights)
        change = None
    elif same_pair(was := rates_from_json(old["rates"]), rates):
        first_seen, starts, change = old["first_seen"], day, old.get("change")
    else:
        first_seen = min((seen for seen in sights if seen > old["first_seen"]), default=day)
        change = _cause(agreeing, was, old["first_seen"])
        starts = first_seen if change == "seller" else day

    other_price_began = _last_other_price(periods, rates) if change else ""
    changed_on = first_seen if change else ""
    dates = {voice: _own_date(voice, other_price_began, changed_on) for voice in agreeing}

    def quality(voice: Voice) -> tuple[int, Day]:
        as_of = dates[voice]
        return (_BASES.index(as_of.basis), as_of.day) if as_of else (-1, "")

    lead = agreeing[0]
    credited = max(agreeing, key=quality) if lead.kind == "aggregator" else lead
    dated = [voice for voice in (credited, *agreeing) if dates[voice] and voice.claim.effective]
    return Dating(credited, dates[credited], first_seen, change, starts, next(iter(dated), None))


def _cause(agreeing: list[Voice], was: Rates, was_first_seen: Day) -> str:
    """A seller's change is one that a source saw happen or dates. Any other corrects our data."""
    lead = agreeing[0]
    unit_slip = times_apart(was["input"], lead.claim.rates["input"]) > OFF_THE_MEDIAN
    witnessed = any(
        (voice.claim.effective or "") > was_first_seen
        or (
            voice.source not in DATES_ITS_CHANGES
            and any(same_pair(was, left.get(BASE, {})) for _, left in voice.claim.moves)
        )
        for voice in agreeing
    )
    return "seller" if witnessed and not unit_slip and lead.kind != "correction" else "correction"


def _last_other_price(periods: list[Period], rates: Rates) -> Day:
    others = (p for p in reversed(periods) if not same_pair(rates_from_json(p["rates"]), rates))
    return next((period["from"] or "" for period in others), "")


def _own_date(voice: Voice, other_price_began: Day, changed_on: Day) -> AsOf | None:
    """Give a source's date, unless what we observed since shows that it is not this price's."""
    claim = voice.claim
    if not claim.as_of or claim.seen < other_price_began:
        return None
    if claim.as_of.basis == "entry":
        moved = [day for day, left in claim.moves if "input" in left.get(BASE, ())]
        if max([changed_on, *moved]) > claim.as_of.day:
            return None
    return claim.as_of
