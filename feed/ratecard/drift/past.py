"""Past days that a newer feed prices otherwise. A changed rule can do that and record no repair."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import cast

from ratecard.drift.changes import about
from ratecard.drift.rate_changes import rate_changes, rate_name, repair_moves, repriced
from ratecard.drift.records import RowRepair
from ratecard.feedfile.feed import Feed
from ratecard.model.price import price_from_json, price_to_json
from ratecard.model.row import Day, Period, Row
from ratecard.model.times import days_after


def new_repairs(old: Feed, new: Feed, names: Iterable[str]) -> Iterator[RowRepair]:
    """Compare the histories. Where `old` has none, give the repairs that were recorded since."""
    for name in names:
        before, after = old.periods(name), new.periods(name)
        if before and after and before != after:
            yield from _compared(name, old, new)
        elif after and not before and name in old.rows:
            recorded = repairs_of(name, new.rows[name], after)
            yield from (one for one in recorded if one["on"] > old.header["date"])


def _compared(name: str, old: Feed, new: Feed) -> Iterator[RowRepair]:
    row, periods = new.rows[name], new.periods(name)
    recorded = [one for one in repairs_of(name, row, periods) if one["on"] >= old.header["date"]]
    # A rate that the row itself gained or lost is reported there.
    told = {rate_name(move) for move in rate_changes(old.rows[name], row) if not repriced(move)}
    # A later build of the older feed's own day may still find a change on that day.
    end = min(days_after(old.header["date"], 1), new.header["date"])
    for start, until, earlier, later in _overlaps(old.periods(name), periods, end):
        moves = [m for m in rate_changes(earlier, later) if repriced(m) or rate_name(m) not in told]
        if moves:
            rebuilt = {"on": new.header["date"], "cause": "rebuilt", "source": later["source"]}
            why = (one for one in recorded if (one["from"] or "") < until and start < one["until"])
            was = price_to_json(price_from_json(earlier))
            days = {"from": start or None, "until": until, "was": was, "moves": moves}
            yield cast(RowRepair, {**about(name, row), **next(why, rebuilt), **days})


def _overlaps(
    old: list[Period], new: list[Period], end: Day
) -> Iterator[tuple[Day, Day, Period, Period]]:
    """Pair the periods that share days. The first new one also bills the days before it."""
    for earlier, later in product(old, new):
        start = max(earlier["from"] or "", "" if later is new[0] else later["from"] or "")
        if start < (until := min(earlier.get("until", end), later.get("until", end), end)):
            yield start, until, earlier, later


def repairs_of(name: str, row: Row, periods: list[Period]) -> Iterator[RowRepair]:
    for period in periods:
        for repair in period.get("repairs", ()):
            yield {**about(name, row), **repair, "moves": repair_moves(repair, period)}
