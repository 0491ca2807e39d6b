"""Counting a trace's calls once, though a span may repeat or add up those beneath it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ratecard.logs.records import Entry, Held, Pending, Problem, Record

Kind = Literal["call", "embedding", "sum"]
_UNTRACED = "an agent's span counts more than the calls beneath it, so some were not traced"


class _Span(NamedTuple):
    trace: str
    own: str
    parent: str
    kind: Kind


def in_trace(entry: Entry, trace: object, own: object, parent: object, kind: Kind) -> Entry:
    if type(entry) is Record and kind == "sum":
        entry.prompt_size = 0
    if not own:
        return entry
    return Pending(_settle, entry, _Span(str(trace), str(own), str(parent or ""), kind))


def _settle(held: list[Held]) -> Iterator[tuple[str, Entry]]:
    traces: dict[str, dict[str, Held]] = defaultdict(dict)
    for log, entry, span in held:
        spans = traces[span.trace]
        if earlier := spans.get(span.own):
            yield log, "repeated"
        if not earlier or getattr(entry, "size", -1) > getattr(earlier[1], "size", -1):
            spans[span.own] = (log, entry, span)
    for spans in traces.values():
        yield from _one_trace(spans)


def _one_trace(spans: dict[str, Held]) -> Iterator[tuple[str, Entry]]:
    chains = {own: _ancestors(own, spans) for own in spans if type(spans[own][1]) is not str}
    yield from (spans[own][:2] for own in spans if own not in chains)
    beneath: dict[str, list[Held]] = defaultdict(list)
    # A call whose parent is not in the export may belong to any agent of its trace.
    loose: list[Held] = []
    for own in sorted(chains, key=lambda own: (spans[own][2].kind == "sum", -len(chains[own]))):
        log, entry, span = spans[own]
        calls = beneath[own] or (loose if span.kind == "sum" else [])
        yield log, (standing := _beside(entry, span.kind, calls))
        if standing is entry and type(entry) is Record:
            for ancestor in chains[own]:
                beneath[ancestor].append(spans[own])
            if span.kind != "sum" and chains[own] and chains[own][-1] not in spans:
                loose.append(spans[own])


def _ancestors(own: str, spans: dict[str, Held]) -> list[str]:
    found: dict[str, None] = {}
    while own in spans and (own := spans[own][2].parent) and own not in found:
        found[own] = None
    return list(found)


def _beside(entry: Record | Problem, kind: Kind, beneath: list[Held]) -> Entry:
    """Say what a span adds to the calls beneath it."""
    calls = [one for _, one, span in beneath if (span.kind == "embedding") == (kind == "embedding")]
    if not calls:
        return entry
    if isinstance(entry, Problem):
        return "repeated" if entry.cause == "no usage" or kind == "sum" else entry
    output = sum(call.counts[1] for call in calls)
    if kind == "sum":
        is_covered = (
            entry.size <= sum(one.size for _, one, _ in beneath) or entry.counts[1] == output
        )
        return "repeated" if is_covered else Problem(entry.line, "untraced calls", _UNTRACED)
    # Libraries that trace one call may differ on whether its input holds the cache.
    same_output = entry.counts[1] and entry.counts[1] in (output, *(c.counts[1] for c in calls))
    return "repeated" if same_output or entry.size == sum(call.size for call in calls) else entry
