"""A feed's recent changes, read from its history, so that no build has to remember them."""

from collections.abc import Iterator
from itertools import pairwise

from ratecard.drift.changes import about, row_repair, with_price
from ratecard.drift.rate_changes import rate_changes, repriced
from ratecard.drift.records import DatedChange, Event, RowRepair
from ratecard.feedfile.feed import Feed
from ratecard.model.row import Day, Period, Row
from ratecard.wording.evidence import attribution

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


def recent_repairs(feed: Feed, since: Day) -> list[RowRepair]:
    repairs = [
        row_repair(name, row, period, repair)
        for name, row in feed.rows.items()
        for period in feed.history.get(name, ())
        for repair in period.get("repairs", ())
        if repair["on"] >= since
    ]
    return sorted(repairs, key=lambda repair: (repair["on"], not repair["resale"]), reverse=True)


def _events(row: Row, periods: list[Period], since: Day) -> Iterator[tuple[Day, Event]]:
    if periods and (day := periods[0]["from"]) and day >= since:
        first = periods[0]
        yield day, {**with_price("added", first, first["source"]), "basis": first["basis"]}
    for earlier, later in pairwise(periods):
        if (day := later["from"]) and day >= since:
            changes = rate_changes(earlier, later)
            if any(map(repriced, changes)):
                yield day, {**_price_event(later), "moves": changes}
    if row.get("retired_on", "") >= since:
        yield row["retired_on"], with_price("retired", row, row["source"])


def _price_event(period: Period) -> Event:
    event: Event = {"type": "price", "basis": period["basis"], "source": period["source"]}
    if changed := period.get("changed"):
        event["changed"] = changed
        if (whose := attribution(changed, None)) != "reported":
            event["cause"] = whose
    elif "change" in period:
        event["cause"] = period["change"]
    return event
