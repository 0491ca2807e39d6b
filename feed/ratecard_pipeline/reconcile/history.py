"""Rule 5: history is what was charged, as far as we know today."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from ratecard.model.price import BASE, Json, Price, price_from_json, price_to_json
from ratecard.model.row import Day, Period, Row
from ratecard.model.times import days_between
from ratecard_pipeline.compare import agree, differing, overlaid, same_headline, states_all
from ratecard_pipeline.reconcile.causes import change, change_between
from ratecard_pipeline.reconcile.dated import lay_dated_periods, seller_last_gave_another
from ratecard_pipeline.reconcile.other_rates import fitting
from ratecard_pipeline.reconcile.standing import Move, Published, Standing
from ratecard_pipeline.reconcile.timeline import FOR_EVER, Cause, Span, Timeline
from ratecard_pipeline.thresholds import TAKEN_BACK_DAYS


def history_of(row: Standing) -> Timeline:
    timeline, published = Timeline(), row.published
    if row.opening:
        _open(timeline, row.opening.periods)
        published = published[1:]
    if published:
        for one in published:
            _add(timeline, row, one)
        while len(timeline.spans) > 2 and _take_back(timeline, row):
            pass
        lay_dated_periods(timeline, row)
        if len(timeline.spans) > 1:
            _join(timeline)
    return timeline


def periods_of(timeline: Timeline, standing: Standing | None, row: Row) -> list[Period]:
    """Write the periods down, and give the row its latest change."""
    periods: list[Period] = []
    before = None
    for span, end in timeline.with_ends():
        if before and before.price == span.price:
            continue
        period: Json = {"from": span.start or None, "until": end, "basis": span.basis}
        period["source"] = span.source
        if span.seen and span.seen != span.start:
            period["seen"] = span.seen
        changed = span.changed
        if before and standing and span.seen and not changed:
            changed = change_between(standing, before, span, end)
        if before and changed:
            period["changed"] = row["changed"] = changed
        if periods:
            periods[-1]["until"] = span.start
        periods.append(cast(Period, period | price_to_json(span.price)))
        before = span
    del periods[-1]["until"]
    for repair in sorted(timeline.repairs, key=lambda one: (one["on"], one["from"] or "")):
        begun = [one for one in periods if (one["from"] or "") < repair["until"]]
        covering = (begun or periods[:1])[-1]
        covering.setdefault("repairs", []).append(repair)
        # Only a repair up to the day it was made has changed the row itself.
        is_latest = repair["until"] == repair["on"] > row.get("changed", {}).get("on", "")
        if is_latest and covering is periods[-1]:
            row["changed"] = change("repair", [repair["source"]], repair["on"])
    return periods


def _open(timeline: Timeline, periods: list[Period]) -> None:
    for period in periods:
        start, changed = period["from"] or "", period.get("changed")
        on = changed["on"] if changed else start
        price, source = price_from_json(period), period["source"]
        timeline.spans.append(Span(start, price, source, "", on, period["basis"], changed))
        timeline.repairs += [repair.copy() for repair in period.get("repairs", ())]


def _add(timeline: Timeline, row: Standing, published: Published) -> None:
    day, price, backers, moves = published
    is_main = bool(moves) and moves[0].offers is backers
    offers = moves[0].offers if moves else backers
    by = min(offers, key=lambda o: (-len(o.value.get(BASE, ())), o.since, not o.source.first_hand))
    span = Span(day, price, by.source.name, by.since if is_main else by.said.day, day)
    if not timeline.spans:
        timeline.add(replace(span, start=by.since))
        return
    before = timeline.spans[-1].price
    starts = [_start(timeline, row, move, day) for move in moves]
    timeline.add(span)
    for move, (start, cause) in zip(moves, starts, strict=True):
        if start < day and is_main:
            timeline.lay(replace(span, start=start), FOR_EVER, cause)
        elif start < day:

            def moved(old: Span, value: Price = move.value) -> Span:
                if same_headline(old.price, before) and differing(value, old.price):
                    return replace(old, price=overlaid(old.price, value), on=day, changed=None)
                return old

            timeline.rewrite(start, day, moved, cause)


def _start(timeline: Timeline, row: Standing, move: Move, day: Day) -> tuple[Day, Cause | None]:
    """Give the first day of a new value and, if earlier feeds were wrong, why."""
    value, offers, spans = move.value, move.offers, timeline.spans
    old = differing(spans[-1].price, value)
    first = len(spans) - 1
    while first and agree(old, spans[first - 1].price):
        first -= 1
    began, newest = spans[first].start, max(offers, key=lambda offer: offer.since)
    if move.mends:
        return began, Cause("implausible", spans[first].source, day)
    gave = [track for track in row.tracks.values() if track.showing(old)]
    is_news = any(offer.has_moved or offer.source.first_hand for offer in offers)
    if not is_news and all(track.dropped for track in gave):
        return day, None  # We follow another source only because ours stopped listing the row.
    # It never starts before the seller's last reading of another price.
    floor = seller_last_gave_another(row, value, day)
    if len(row.snapshots) == 1 and not floor and not any(offer.effective for offer in offers):
        # A plain name that moves to what its only snapshot always cost was priced wrongly.
        known = row.snapshots[0].published
        if known[0].day <= began and all(agree(value, one.price) for one in known):
            return began, Cause("caught-up", newest.source.name, day)
    is_catching_up = (
        len(gave) == 1
        and all(said.day > gave[0].showing(old)[0].day for said in gave[0].showing(value))
        and any(o.track is gave[0] for o in offers)
    )
    if not is_catching_up and any(agree(value, span.price) for span in spans):
        floor = max(floor, began)  # A source that never left a price does not date the return.
    start = min((offer.since for offer in offers if offer.since > floor), default=day)
    cause = Cause("caught-up", newest.source.name, day) if start < newest.since else None
    if floor or len(gave) != 1 or not agree(old, gave[0].said[0].price):
        return start, cause
    # One aggregator alone gave the old value, from the day that it listed the row.
    first_listed = [o for o in offers if o.since == start and not o.has_moved]
    if cause and first_listed and not first_listed[0].said.claim.discounted:
        return began, cause
    # Hosts reprice within weeks, but a lab keeps its launch price for longer.
    mended = [o.since for o in offers if o.track is gave[0] and o.source.first_read < began]
    if mended and "/" not in row.key and days_between(began, mended[0]) <= TAKEN_BACK_DAYS:
        return began, Cause("taken-back", gave[0].source.name, day)
    return start, cause


def _take_back(timeline: Timeline, row: Standing) -> bool:
    """Take out the shortest price that soon gave way to the one before it. Give False if none."""
    found = []
    spans = timeline.spans
    for place, (before, span) in enumerate(pairwise(spans), 1):
        if not (span.seen and (moved := differing(span.price, before.price))):
            continue
        later = next((s for s in spans[place + 1 :] if not agree(moved, s.price)), None)
        if not later or not agree(differing(before.price, span.price), later.price):
            continue
        days = days_between(span.start, later.start)
        if days <= TAKEN_BACK_DAYS and not _is_vouched(row, moved, span.start, later.start):
            found.append((days, place, later))
    if not found:
        return False
    _, place, later = min(found, key=lambda one: one[:2])
    before, span = spans[place - 1 : place + 1]
    back = differing(before.price, span.price)

    def restored(old: Span) -> Span:
        is_alike = same_headline(before.price, old.price)
        return replace(before, price=overlaid(old.price, back) if is_alike else before.price)

    timeline.rewrite(span.start, later.start, restored, Cause("taken-back", span.source, later.on))
    return True


def _is_vouched(row: Standing, value: Price, start: Day, end: Day) -> bool:
    """The seller showed it on two days."""
    for track in row.tracks.values():
        for said in track.showing(value) if track.source.first_hand else ():
            if said.day < min(end, said.last or track.source.checked) and said.day >= start:
                return True
    return False


def _join(timeline: Timeline) -> None:
    """A rate that sources only begin to list is no change, so earlier periods get it too."""
    joined = timeline.spans[-1:]
    for span in reversed(timeline.spans[:-1]):
        later = joined[-1]
        if span.price is later.price or same_headline(span.price, later.price):
            moved, price = differing(later.price, span.price), dict(span.price)
            for when, rates in fitting(later.price, span.price).items():
                unknown = {n: rate for n, rate in rates.items() if n not in moved.get(BASE, ())}
                if filled := unknown | price.get(when, {}):
                    price[when] = filled
            span = replace(span, price=price)
        if states_all(span.price, later.price) and states_all(later.price, span.price):
            span.price = later.price
            joined.pop()
        joined.append(span)
    timeline.spans = joined[::-1]
