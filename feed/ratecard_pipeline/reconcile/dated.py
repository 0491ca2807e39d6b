"""Laying the periods that a source dates over the ones that we observed."""

from dataclasses import replace

from ratecard.model.price import Price
from ratecard.model.row import Day
from ratecard_pipeline.compare import (
    after,
    differing,
    headline,
    largest_move,
    overlaid,
    same_headline,
)
from ratecard_pipeline.log import decoded
from ratecard_pipeline.plausible import out_of_bounds, stray_rates
from ratecard_pipeline.reconcile.other_rates import fitting
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.reconcile.timeline import Cause, Span, Timeline
from ratecard_pipeline.reconcile.track import Said, Track
from ratecard_pipeline.thresholds import SLIP


def seller_last_gave_another(row: Standing, value: Price, before: Day) -> Day:
    """Give the seller's last reading before a day that contradicts a value, or the empty text."""
    days = (
        min(said.last or track.source.checked, after(before, -1))
        for track in row.tracks.values()
        if track.source.first_hand
        for said in track.said
        if said.day < before and differing(value, said.price, track.same)
    )
    return max(days, default="")


def lay_dated_periods(timeline: Timeline, row: Standing) -> None:
    """The seller's own dates go last, so that they stand."""
    dating = [t for t in row.tracks.values() if any(said.claim.effective for said in t.said)]
    for track in sorted(dating, key=lambda t: (t.source.first_hand, t.source.name)):
        dated = [said for said in track.said if said.claim.effective]
        # An aggregator's newest entry has all its periods, and replaces its earlier ones.
        for said in dated if track.source.first_hand else dated[-1:]:
            if any(same_headline(said.price, span.price) for span in timeline.spans):
                _lay(timeline, row, track, said)


def _lay(timeline: Timeline, row: Standing, track: Track, said: Said) -> None:
    claim, name = said.claim, track.source.name
    periods = [(day or "", decoded(price)) for day, price in claim.past]
    periods.append((claim.effective, said.price))
    ends = [*(start for start, _ in periods[1:]), after(said.day, 1)]
    cause = Cause("effective-date", name, said.day)
    for place, ((start, price), end) in enumerate(zip(periods, ends, strict=True)):
        is_last = place == len(periods) - 1
        near = [other for _, other in periods[max(place - 1, 0) : place + 2]]
        if (row.opening and start <= row.opening.day) or not _is_believable(price, said):
            continue
        shown = next(
            (
                span
                for span, until in timeline.with_ends()
                if until > start and (span.start < end or is_last)
                if _shows(span.price, price, near)
            ),
            None,
        )
        if not start:  # It says only what the price was before its first date.
            first = timeline.spans[0]
            if not shown and end <= first.start:
                timeline.spans.insert(0, Span("", price, name, said.day, said.day, "undated"))
            elif not shown and not seller_last_gave_another(row, price, end):
                last = next(span for span in reversed(timeline.spans) if span.start < end)
                span = Span(last.start, price, name, said.day, said.day)
                timeline.lay(span, end, cause)
        elif shown and shown.start <= start:
            _date_an_early_listing(timeline, row, shown, start, cause)
        elif shown or not is_last:
            end = shown.start if shown else end
            floor = seller_last_gave_another(row, headline(price), end)
            whole = overlaid(fitting(price, shown.price), shown.price) if shown else price
            span = Span(start, whole, name, said.day, shown.on if shown else said.day, "effective")
            if floor < start:
                timeline.lay(span, end, cause)


def _date_an_early_listing(
    timeline: Timeline, row: Standing, shown: Span, start: Day, cause: Cause
) -> None:
    """An aggregator may list a price before the day on which it takes effect."""
    place = timeline.spans.index(shown)
    if shown.start < start:
        if not place or seller_last_gave_another(row, timeline.spans[place - 1].price, start):
            return
        timeline.lay(replace(timeline.spans[place - 1], start=shown.start), start, cause)
    span = next(span for span in timeline.spans if span.start == start)
    span.basis, span.source, span.seen = "effective", cause.source, cause.on


def _is_believable(price: Price, said: Said) -> bool:
    return price is said.price or not (
        out_of_bounds(price, said.claim.kind)
        or largest_move(price, said.price) >= SLIP
        or any(stray_rates(price))
    )


def _shows(ours: Price, price: Price, near: list[Price]) -> bool:
    """Tell whether our price is this dated one, by what sets it apart from the ones beside it."""
    if not same_headline(ours, price):
        return False
    thresholds, own = ({when.above_tokens for when in one} for one in (ours, price))
    return not any(
        differing(differing(price, other), ours)
        or (own ^ {when.above_tokens for when in other}) & (own ^ thresholds)
        for other in near
        if same_headline(price, other)
    )
