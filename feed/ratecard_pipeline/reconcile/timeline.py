"""A row's periods while its history is worked out, and the repairs made to them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ratecard.model.price import Price, price_from_json, price_to_json
from ratecard.model.row import Change, Day, Repair
from ratecard_pipeline.compare import differing, overlaid

FOR_EVER = "9999"


@dataclass(slots=True)
class Span:
    start: Day  # empty before a source's first date
    price: Price
    source: str
    seen: Day  # the reading of that source which shows it
    on: Day  # when it was first published
    basis: str = "observed"
    changed: Change | None = None  # only where it is known beforehand


class Cause(NamedTuple):
    name: str  # as a repair's `cause`
    source: str
    on: Day
    url: str = ""


class Timeline:
    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.repairs: list[Repair] = []

    def with_ends(self) -> Iterator[tuple[Span, Day]]:
        ends = [*(span.start for span in self.spans[1:]), FOR_EVER]
        return zip(self.spans, ends, strict=False)

    def add(self, span: Span) -> None:
        self.spans = [*(other for other in self.spans if other.start < span.start), span]

    def rewrite(
        self, start: Day, end: Day, change: Callable[[Span], Span], cause: Cause | None
    ) -> None:
        """Change each span within these days. With a cause, note what earlier feeds gave."""
        spans = []
        for span, until in self.with_ends():
            first, last = max(span.start, start), min(until, end)
            if first >= last or (new := change(span)) is span:
                spans.append(span)
                continue
            spans += [span] * (span.start < first)
            spans.append(replace(new, start=first))
            if last < until:
                spans.append(replace(span, start=last, basis="observed", changed=None))
            if cause and first < cause.on and (wrong := differing(span.price, new.price)):
                self._note(first, min(last, cause.on), wrong, cause)
        self.spans = spans

    def lay(self, span: Span, end: Day, cause: Cause | None) -> None:
        """Put one span in the place of all others until `end`."""
        if not self.spans or span.start < self.spans[0].start:
            self.spans.insert(0, span)
        self.rewrite(span.start, end, lambda _: span, cause)
        self.spans = [one for one in self.spans if not span.start < one.start < end]

    def _note(self, start: Day, until: Day, wrong: Price, cause: Cause) -> None:
        repair: Repair = {
            "from": start or None,
            "until": until,
            "was": price_to_json(wrong),
            "on": cause.on,
            "cause": cause.name,
            "source": cause.source,
        }
        if cause.url:
            repair["url"] = cause.url
        for other in self.repairs:
            if all(other[name] == repair[name] for name in ("on", "cause", "source")):
                if (other["from"], other["until"]) == (repair["from"], until):
                    other["was"] = price_to_json(overlaid(price_from_json(other["was"]), wrong))
                    return
                if (other["until"], other["was"]) == (start, repair["was"]):
                    other["until"] = until
                    return
        self.repairs.append(repair)
