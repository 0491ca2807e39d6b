"""The evidence for a price change between two feeds, which may be many builds apart."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from ratecard.drift.rate_changes import of_the_pair, rate_changes, rate_name, repriced
from ratecard.drift.records import Event, RateChange
from ratecard.feedfile.feed import Feed
from ratecard.model.compare import UNIT_SLIP, close, times_apart
from ratecard.model.price import base_and_variants, when_from_json
from ratecard.model.row import SELLERS_ACT, Change, Row


def explained(event: Event, name: str, old: Feed, new: Feed) -> Event:
    """Add `cause` and `changed`. Several steps are the seller's only if each of them is."""
    was, now = old.rows[name], new.rows[name]
    changes = list(filter(repriced, event["moves"]))
    main = {rate_name(change) for change in list(filter(of_the_pair, changes)) or changes}
    steps = [
        step
        for step in _steps(name, new, main)
        if step["on"] >= old.header["date"] and step != was.get("changed")
    ]
    if not steps:
        unmoved = "changed" in now or "correction" in was or "correction" in now
        return {**event, "cause": "correction" if unmoved else _older_cause(was, now, changes)}
    doubtful = [step for step in steps if step["evidence"] not in SELLERS_ACT]
    cause = "correction" if doubtful else "seller"
    return {**event, "cause": cause, "changed": (doubtful or steps)[-1]}


def _steps(name: str, feed: Feed, rates: set[str]) -> Iterator[Change]:
    """Give the recorded changes and repairs of these rates. Without history, the latest change."""
    periods = feed.periods(name)
    if not periods:
        yield from filter(None, [feed.rows[name].get("changed")])
        return
    for earlier, later in pairwise(periods):
        if "changed" in later and rates & set(map(rate_name, rate_changes(earlier, later))):
            yield later["changed"]
    for repair in periods[-1].get("repairs", ()):
        wrong = filter(repriced, rate_changes(repair["was"], periods[-1]))
        if rates & set(map(rate_name, wrong)):
            yield {"evidence": "repair", "sources": [repair["source"]], "on": repair["on"]}


def _older_cause(was: Row, now: Row, changes: list[RateChange]) -> str:
    """Give `cause` for feeds that record no evidence. Their `change` covers input and output.

    Another rate counts as the seller's if the source that supplied it moved it, by more than
    rounding and less than a slip of units.
    """
    sizes = [(c, Decimal(c["old"] or 0), Decimal(c["new"] or 0)) for c in changes]
    real = [(change, times_apart(old, new)) for change, old, new in sizes if not close(old, new)]
    if now.get("change") in ("seller", "correction") and any(of_the_pair(c) for c, _ in real):
        return now["change"]
    moved = any(_supplier(was, c) == _supplier(now, c) and times <= UNIT_SLIP for c, times in real)
    return "seller" if moved and was.get("base_region") == now.get("base_region") else "correction"


def _supplier(row: Row, change: RateChange) -> str:
    when = when_from_json(change.get("when", {}))
    holder = next(h for h in base_and_variants(row) if when_from_json(h) == when)
    filled = holder.get("filled_from", {}).items()
    return next((name for name, rates in filled if change["rate"] in rates), row["source"])
