"""One row's periods while they are being changed. Every change to a past day is put on record."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, cast

from ratecard.model.price import Price, price_from_json, price_to_json
from ratecard.model.row import SELLERS_ACT, Change, Day, Period, Repair
from ratecard_pipeline.compare import differing, headline, overlaid, same_headline, without

FOR_EVER = "9999"


@dataclass(slots=True)
class Span:
    start: Day  # empty before a source's first date
    basis: str
    source: str
    price: Price
    changed: Change | None = None
    change: str | None = None  # all that periods from before `changed` say


class Cause(NamedTuple):
    name: str
    source: str
    url: str = ""


def spans_of(periods: list[Period]) -> list[Span]:
    return [
        Span(
            p["from"] or "",
            p["basis"],
            p["source"],
            price_from_json(p),
            p.get("changed"),
            p.get("change"),
        )
        for p in periods
    ]


def with_ends(spans: list[Span]) -> Iterator[tuple[Span, Day]]:
    return zip(spans, [*(span.start for span in spans[1:]), FOR_EVER], strict=False)


class Timeline:
    def __init__(self, periods: list[Period]) -> None:
        self.spans = spans_of(periods)
        self._published = [replace(span) for span in self.spans]
        self._repairs = [repair for period in periods for repair in period.get("repairs", ())]
        self._causes: list[tuple[Day, Day, Cause]] = []

    def blame(self, start: Day, until: Day, cause: Cause) -> None:
        """Name the cause of whatever turns out to have changed in these days."""
        self._causes.append((start, until, cause))

    def split(self, day: Day) -> Span | None:
        """Give the period that begins on `day`, cutting one in two if need be."""
        for place, (span, end) in enumerate(with_ends(self.spans)):
            if span.start < day < end:
                self.spans.insert(place + 1, Span(day, span.basis, span.source, span.price))
                break
        return next((span for span in self.spans if span.start == day), None)

    def rewrite(
        self, start: Day, until: Day, cause: Cause, right: Callable[[Price], Price]
    ) -> None:
        """Give other rates to the periods that begin in these days."""
        self.blame(start, until, cause)
        for span in self.spans:
            if start <= span.start < until:
                span.price = right(span.price)

    def periods(self, day: Day) -> list[Period]:
        spans = _merged(_with_later_rates(self.spans))
        repairs = sorted([*self._repairs, *self._new_repairs(spans, day)], key=lambda r: r["on"])
        periods = []
        for before, (span, end) in zip([None, *spans], with_ends(spans), strict=False):
            first = span.start if before else ""
            fields = {
                "from": span.start or None,
                **({"until": end} if end != FOR_EVER else {}),
                "basis": span.basis,
                "source": span.source,
                **(_why(before, span) if before else {}),
                **price_to_json(span.price),
            }
            if own := [repair for repair in repairs if first <= (repair["from"] or "") < end]:
                fields["repairs"] = own
            periods.append(cast(Period, fields))
        return periods

    def _new_repairs(self, spans: list[Span], day: Day) -> Iterator[Repair]:
        for old, old_end in with_ends(self._published) if self._causes else ():
            for new, new_end in with_ends(spans):
                start, until = max(old.start, new.start), min(old_end, new_end, day)
                causes = [
                    cause for first, end, cause in self._causes if first < until and start < end
                ]
                if start >= until or not causes:
                    continue
                cause, was = causes[-1], differing(old.price, new.price)
                if cause.name == "implausible":
                    was = overlaid(was, without(old.price, new.price))
                if was := {when: rates for when, rates in was.items() if rates}:
                    repair: Repair = {
                        "from": start or None,
                        "until": until,
                        "was": price_to_json(was),
                        "on": day,
                        "cause": cause.name,
                        "source": cause.source,
                    }
                    yield {**repair, "url": cause.url} if cause.url else repair


def _why(before: Span, span: Span) -> dict[str, object]:
    """`change` is for readers of the first release, and covers the headline alone."""
    if not differing(before.price, span.price):
        return {}
    change = span.change
    if span.changed:
        evidence = span.changed["evidence"]
        change = (
            "seller"
            if evidence in SELLERS_ACT
            else None
            if evidence == "one-source"
            else "correction"
        )
    fields = {
        "change": differing(headline(before.price), span.price) and change,
        "changed": span.changed,
    }
    return {name: value for name, value in fields.items() if value}


def _with_later_rates(spans: list[Span]) -> list[Span]:
    """Let newly listed rates hold over earlier periods with the same headline."""
    for earlier, later in reversed(list(pairwise(spans))):
        if same_headline(earlier.price, later.price):
            thresholds = {when.above_tokens for when in earlier.price}
            timed = {when.windows for when in earlier.price}
            # A second scheme of thresholds or hours would contradict the period's own.
            added = {
                when: rates
                for when, rates in later.price.items()
                if (len(thresholds) == 1 or when.above_tokens in thresholds)
                and (len(timed) == 1 or when.windows in timed)
            }
            earlier.price = overlaid(added, earlier.price)
    return spans


def _merged(spans: list[Span]) -> list[Span]:
    merged = spans[:1]
    for span in spans[1:]:
        if span.price != merged[-1].price:
            merged.append(span)
    return merged
