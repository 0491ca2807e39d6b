"""Days that a source or a reviewer dates take the place of the days that we observed."""

from dataclasses import replace

from ratecard.model.observation import Dated
from ratecard.model.price import Price
from ratecard.model.row import SELLERS_ACT, Change, Day
from ratecard_pipeline.compare import agree, headline, overlaid, same_headline
from ratecard_pipeline.reconcile.corrections import SOURCE_NAME, Correction
from ratecard_pipeline.reconcile.secondary_rates import withdrawn_thresholds
from ratecard_pipeline.reconcile.timeline import FOR_EVER, Cause, Span, Timeline
from ratecard_pipeline.reconcile.word import SourcedClaim


def redate(timeline: Timeline, dating: SourcedClaim, heard: list[SourcedClaim], day: Day) -> None:
    """From a source's first date on, its periods stand. What we saw within them adds detail."""
    claim, known = dating.claim, timeline.spans
    stated = [*claim.past, Dated(claim.effective, claim.price)]
    dated = [(start, price) for start, price in stated if start]
    ends = [*(start for start, _ in dated[1:]), FOR_EVER]
    readings = (
        [] if dating.first_hand else [r for one in heard if one.first_hand for r in _readings(one)]
    )
    # The seller's own word on a day outranks an aggregator's dates up to that day.
    while dated and any(
        start <= read_on < end and not agree(headline(price), value, one.reads_as)
        for (start, price), end in zip(dated, ends, strict=True)
        for one, read_on, value in readings
    ):
        dated, ends = dated[1:], ends[1:]
    if not dated:
        return
    spans = [span for span in known if span.start < dated[0][0]]
    if not spans and stated[0].start is None:
        spans.append(Span("", "undated", dating.source, stated[0].price))
    for (start, price), end in zip(dated, ends, strict=True):
        seen = [s for s in known if start <= s.start < end and same_headline(s.price, price)]
        first, *later = seen or [Span(start, "effective", dating.source, price)]
        changed = _dated_change(dating, first, day, is_latest=end == FOR_EVER)
        spans += [Span(start, "effective", dating.source, first.price, changed), *later]
    withdrawn = withdrawn_thresholds(dating)
    for span in spans:
        if span.start >= dated[-1][0]:
            span.price = {w: r for w, r in span.price.items() if w.above_tokens not in withdrawn}
    timeline.spans = spans
    cause = "first-hand" if dating.first_hand else "effective-date"
    timeline.blame(dated[0][0], FOR_EVER, Cause(cause, dating.source, claim.reason_url))


def _readings(one: SourcedClaim) -> list[tuple[SourcedClaim, Day, Price]]:
    """List the days on which a source is known to have shown a headline."""
    word = one.word()
    present = [
        (one, day, word.value) for day in (one.claim.seen, one.checked) if not one.claim.dropped
    ]
    return [*present, *((one, move.after, move.left) for move in word.moves if move.after)]


def _dated_change(dating: SourcedClaim, span: Span, day: Day, *, is_latest: bool) -> Change:
    claim, known = dating.claim, span.changed
    change: Change = {"evidence": "effective-date", "sources": [dating.source], "on": day}
    if known and known["evidence"] in SELLERS_ACT:
        change["evidence"], change["sources"] = known["evidence"], known["sources"]
    elif dating.first_hand and not claim.past:
        change["evidence"] = "other-source"  # It dates the meter, and knows no price before it.
    if known:
        change["on"] = known["on"]
    why = {"reason": claim.reason, "reason_url": claim.reason_url} if is_latest else known or {}
    if reason := why.get("reason"):
        change["reason"] = str(reason)
    if url := why.get("reason_url"):
        change["reason_url"] = str(url)
    return change


def correct(timeline: Timeline, correction: Correction, day: Day) -> None:
    """Give a dated correction's rates to the days that it covers."""
    start, until = correction.start, correction.until or FOR_EVER
    if not start or start > day:
        return
    first, present = timeline.spans[0], timeline.spans[-1].price
    if start < first.start and correction.is_whole:
        timeline.spans.insert(0, replace(first, start=start))
    edges = [timeline.split(start), timeline.split(until) if until <= day else None]

    def right(price: Price) -> Price:
        if correction.is_whole and not same_headline(correction.price, price):
            # The other rates belonged to the wrong price.
            price = present if same_headline(correction.price, present) else {}
        return overlaid(price, correction.price)

    timeline.rewrite(start, until, Cause("correction", SOURCE_NAME, correction.evidence), right)
    for span in filter(None, edges):
        if not (span.changed and span.changed["evidence"] == "correction"):
            span.changed = {"evidence": "correction", "sources": [SOURCE_NAME], "on": day}
        span.changed = {
            **span.changed,
            "reason": correction.reason,
            "reason_url": correction.evidence,
        }
        span.changed.pop("old_price_seen", None)
        span.basis = "effective"
        span.source = SOURCE_NAME if span.start == start else span.source
