"""A feed's recent changes, read from its history, so that no build has to remember them."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import pairwise

from ratecard.drift.rate_changes import rate_moves, repriced
from ratecard.model.price import Json
from ratecard.model.row import Day, FeedDocument, HistoryDocument, Period, Row

DAYS_KEPT = 90
_ORDER = {"price": 0, "added": 1, "retired": 2}


def window_start(feed: FeedDocument) -> Day:
    return (date.fromisoformat(feed["date"]) - timedelta(days=DAYS_KEPT)).isoformat()


def recent_changes(feed: FeedDocument, history: HistoryDocument) -> list[Json]:
    """Newest day first; within a day, labs before hosts, by seller, and price changes first."""
    since, periods = window_start(feed), history["models"]
    changes = [
        {"date": day, "id": name, "seller": row["seller"], "resale": row["resale"], **what}
        for name, row in feed["models"].items()
        for day, what in _events(row, periods.get(name, []), since)
    ]
    changes.sort(key=lambda change: (change["resale"], change["seller"], _ORDER[change["type"]]))
    changes.sort(key=lambda change: change["date"], reverse=True)
    return changes


def _events(row: Row, periods: list[Period], since: Day) -> Iterator[tuple[Day, Json]]:
    if periods and (periods[-1]["from"] or "") >= since:
        first = periods[0]
        if (first["from"] or "") >= since:
            yield first["from"], {"type": "added", **_origin(first), "rates": first["rates"]}
        for earlier, later in pairwise(periods):
            if later["from"] >= since and any(map(repriced, moves := rate_moves(earlier, later))):
                cause = {"cause": later["change"]} if "change" in later else {}
                yield later["from"], {"type": "price", **cause, **_origin(later), "moves": moves}
    if row.get("retired_on", "") >= since:
        yield row["retired_on"], {"type": "retired", "source": row["source"], "rates": row["rates"]}


def _origin(period: Period) -> Json:
    return {"basis": period["basis"], "source": period["source"]}
