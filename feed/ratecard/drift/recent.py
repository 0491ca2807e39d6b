"""A feed's recent changes, read from its history, so that no build has to remember them."""

from collections.abc import Iterator
from itertools import pairwise

from ratecard.drift.changes import about, with_price
from ratecard.drift.past import repairs_of
from ratecard.drift.rate_changes import rate_changes, repriced
from ratecard.drift.records import DatedChange, Event, WordedRepair
from ratecard.feedfile.feed import Feed
from ratecard.model.row import Day, Period, Row
from ratecard.wording.changes import change_with_reason, repair_cause

DAYS_KEPT = 90
_ORDER = {"price": 0, "added": 1, "retired": 2}


def recent_changes(feed: Feed, since: Day) -> list[DatedChange]:
    """Newest day first; within a day, labs before hosts, by seller, and price changes first."""
    changes: list[DatedChange] = [
        {"date": day, **about(name, row), **event}
        for name, row in feed.rows.items()
        for day, event in _events(row, feed.history.get(name, []), since)
    ]
    changes.sort(key=lambda change: (change["resale"], change["seller"], _ORDER[change["type"]]))
    changes.sort(key=lambda change: change["date"], reverse=True)
    return changes


def recent_repairs(feed: Feed, since: Day) -> list[WordedRepair]:
    repairs: list[WordedRepair] = [
        {**repair, "says": repair_cause(repair)}
        for name, row in feed.rows.items()
        for repair in repairs_of(name, row, feed.history.get(name, []))
        if repair["on"] >= since
    ]
    return sorted(repairs, key=lambda repair: (repair["on"], not repair["resale"]), reverse=True)


def _events(row: Row, periods: list[Period], since: Day) -> Iterator[tuple[Day, Event]]:
    if periods and (day := periods[0]["from"]) and day >= since:
        first = periods[0]
        yield day, {**with_price("added", first, first["source"]), "basis": first["basis"]}
    for earlier, later in pairwise(periods):
        day, changed = later["from"] or "", later.get("changed")
        is_recent = day >= since or (changed and changed["on"] >= since)
        if is_recent and any(map(repriced, moves := rate_changes(earlier, later))):
            event: Event = {"type": "price", "basis": later["basis"], "source": later["source"]}
            event["cause"] = changed["cause"] if changed else "correction"
            if changed:
                event["changed"] = changed
            yield day, {**event, "says": change_with_reason(changed), "moves": moves}
    if row.get("retired_on", "") >= since:
        yield row["retired_on"], with_price("retired", row, row["source"])
