"""Bring a row's periods up to date: repair, extend, re-date and correct them, in that order."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ratecard.model.price import Price
from ratecard.model.row import SELLERS_ACT, Change, Day, Period
from ratecard_pipeline.compare import differing, same_headline, states_all
from ratecard_pipeline.reconcile import redating, repairs
from ratecard_pipeline.reconcile.corrections import Correction
from ratecard_pipeline.reconcile.headline import Decision
from ratecard_pipeline.reconcile.steps import Step, steps_between
from ratecard_pipeline.reconcile.timeline import Cause, Span, Timeline
from ratecard_pipeline.reconcile.word import SourcedClaim


class Present(NamedTuple):
    """A live row's price in this build, and how it got there."""

    decision: Decision
    price: Price
    source: str
    starts: Day  # of its period, unless a source was seen to move earlier
    steps: list[tuple[Step, Cause | None]]  # each with the reason, if the old value was wrong
    dated_by: SourcedClaim | None


def updated(
    periods: list[Period], present: Present | None, corrections: Sequence[Correction], day: Day
) -> list[Period]:
    timeline = Timeline(periods)
    if present:
        for step, cause in present.steps:
            if cause:
                repairs.undo(timeline, step, present.price, cause)
        _extend(timeline, present, day)
        if present.dated_by:
            redating.redate(timeline, present.dated_by, present.decision.heard, day)
            timeline.spans[-1].price = present.price
        _add_later_evidence(timeline.spans, present.decision)
    repairs.drop_implausible(timeline)
    for correction in corrections:
        redating.correct(timeline, correction, day)
    return timeline.periods(day)


def _extend(timeline: Timeline, present: Present, day: Day) -> None:
    spans = timeline.spans
    if spans and states_all(present.price, spans[-1].price):
        spans[-1].price = present.price
        return
    changes = [step for step, cause in present.steps if not cause]
    start = max((step.first_sight or present.starts for step in changes), default=present.starts)
    if spans and start <= spans[-1].start:
        # Within a period of the same headline, a move that was held back may be the older one.
        is_older = changes and changes[0].is_headline and start > changes[0].began
        start = start if is_older else day
    earlier = [span for span in spans if span.start < start]
    span = Span(start, "observed", present.source, present.price, _weakest(changes, day))
    timeline.spans = [*earlier, span]


def _weakest(steps: list[Step], day: Day) -> Change | None:
    """Several moves at once are the seller's only if each of them is."""
    changes = (step.change(day) for step in steps)
    return min(changes, key=lambda change: change["evidence"] in SELLERS_ACT, default=None)


def _add_later_evidence(spans: list[Span], decision: Decision) -> None:
    """A second source, or the seller, may show a move only after it was published."""
    if len(decision.agreeing) == 1 and not decision.agreeing[0].first_hand:
        return
    for place, (before, span) in enumerate(pairwise(spans), 1):
        known = span.changed
        if not known or known["evidence"] not in ("one-source", "other-source"):
            continue
        if same_headline(span.price, spans[-1].price) and differing(before.price, span.price):
            steps = list(steps_between(before.price, span.price, decision, spans[:place]))
            change = _weakest(steps, known["on"])
            if change and change["evidence"] in ("first-hand", "two-sources"):
                span.changed = {
                    **known,
                    "evidence": change["evidence"],
                    "sources": change["sources"],
                }
