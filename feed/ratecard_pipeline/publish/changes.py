"""The recent changes, overall and per seller, and the shutdowns to come.

They are read from the history, so that no build has to remember them.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ratecard.drift.changes import about, with_price
from ratecard.drift.past import repairs_of
from ratecard.drift.rate_changes import rate_changes, repriced
from ratecard.drift.records import DatedChange, Event, WordedRepair
from ratecard.drift.shutdowns import shutdowns_in
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.layout import dump_lines
from ratecard.model.row import Day, Period, Row
from ratecard.model.times import days_after
from ratecard.wording.changes import change_with_reason, repair_cause
from ratecard_pipeline.publish import atom

_DAYS_KEPT = 90
_ORDER = {"price": 0, "added": 1, "retired": 2}


def change_files(whole: Feed) -> dict[str, bytes]:
    feed = whole.header
    since = days_after(feed["date"], -_DAYS_KEPT)
    changes, unit_changes = _recent_changes(whole, since), _recent_changes(whole.units, since)
    repairs = _recent_repairs(whole, since) + _recent_repairs(whole.units, since)
    shutdowns = shutdowns_in(whole, whole.all_rows)
    new_dates = [one for one in shutdowns if one.get("date", "") >= since]
    new_dates.sort(key=lambda one: one["date"], reverse=True)

    lists: dict[str, list[Any]] = {
        "changes": changes,
        "unit_changes": unit_changes,
        "shutdowns": new_dates,
        "repairs": repairs,
    }
    by_seller: defaultdict[tuple[str, str], list[Any]] = defaultdict(list)
    for name, records in lists.items():
        for record in records:
            by_seller[record["seller"], name].append(record)
    header = {"schema": "ratecard-changes/1", "date": feed["date"], "since": since}
    header |= {"currency": feed["currency"], "unit": feed["unit"]}
    entries = atom.by_day(changes + unit_changes, new_dates, repairs)
    ending = atom.ending_soon(shutdowns, feed["date"])
    files = {
        "changes.json": dump_lines({**header, **lists}),
        "changes.atom": atom.document(feed, "changes.atom", "LLM API price changes", entries),
        "shutdowns.atom": atom.document(feed, "shutdowns.atom", "models that end soon", ending),
    }
    for seller in sorted({row["seller"] for row in whole.all_rows.values()}):
        path, its_entries = f"changes/{seller}", [one for one in entries if one.seller == seller]
        its_lists = {name: by_seller[seller, name] for name in lists}
        files[f"{path}.json"] = dump_lines({**header, **its_lists})
        title = f"{seller} price changes"
        files[f"{path}.atom"] = atom.document(feed, f"{path}.atom", title, its_entries)
    return files


def _recent_changes(feed: Feed, since: Day) -> list[DatedChange]:
    """Newest day first; within a day, labs before hosts, by seller, and price changes first."""
    changes: list[DatedChange] = [
        {"date": day, **about(name, row), **event}
        for name, row in feed.rows.items()
        for day, event in _events(row, feed.history.get(name, []), since)
    ]
    changes.sort(key=lambda change: (change["resale"], change["seller"], _ORDER[change["type"]]))
    changes.sort(key=lambda change: change["date"], reverse=True)
    return changes


def _recent_repairs(feed: Feed, since: Day) -> list[WordedRepair]:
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
