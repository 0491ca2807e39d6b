"""How each row differs between two feeds, which may be many builds apart, and why."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise, takewhile

from ratecard.drift.rate_changes import of_the_pair, rate_changes, rate_name, repriced
from ratecard.drift.records import About, Event, RowChange
from ratecard.feedfile.feed import Feed, Rows
from ratecard.identity import row_id
from ratecard.model.row import Change, Day, Period, Priced, Row, Scheduled

# Of several steps, the weakest evidence of a seller's change speaks for all.
_PRECEDENCE = ("reported", "seller")


def about(name: str, row: Row) -> About:
    return {"id": name, "seller": row["seller"], "resale": row["resale"]}


def aliases(rows: Rows) -> Iterator[tuple[str, str]]:
    """Give each row's id with each other id that it goes by."""
    for name, row in rows.items():
        for alias in row.get("aliases", ()):
            yield name, row_id(row["seller"], alias)


def row_changes(old: Feed, new: Feed, names: Iterable[str]) -> Iterator[RowChange]:
    """A row can be repriced, announced and retired all at once."""
    gone = old.rows.keys() - new.rows.keys()
    successors = {alias: name for name, alias in aliases(new.rows) if alias in gone} if gone else {}
    for name in names:
        if name in gone:
            was = old.rows[name]
            removed: RowChange = {**about(name, was), **with_price("removed", was, was["source"])}
            yield {**removed, "alias_of": successors[name]} if name in successors else removed
        elif name in new.rows:
            for event in _events(name, old, new):
                yield {**about(name, new.rows[name]), **event}


def with_price(kind: str, price: Priced, source: str) -> Event:
    event: Event = {"type": kind, "rates": price["rates"], "source": source}
    if "input" not in price["rates"] and "variants" in price:
        event["variants"] = price["variants"]
    return event


def _events(name: str, old: Feed, new: Feed) -> Iterator[Event]:
    was, now = old.rows.get(name), new.rows[name]
    source = now["source"]
    if not was or was["status"] == "retired" != now["status"]:
        yield with_price("added", now, source)
    if not was:
        return
    if changes := rate_changes(was, now):
        if any(map(repriced, changes)):
            yield _explained({"type": "price", "moves": changes, "source": source}, name, old, new)
        else:
            yield {"type": "coverage", "moves": changes, "source": source}
    for due in now.get("scheduled", ()):
        known = (other for other in was.get("scheduled", ()) if other["from"] == due["from"])
        if all(rate_changes(other, due) for other in known):
            yield announcement(now, due)
    if was["status"] != "retired" == now["status"]:
        yield with_price("retired", now, source)


def announcement(row: Row, due: Scheduled) -> Event:
    # An announcement seldom repeats every rate, and leaving one out does not withdraw it.
    changes = [change for change in rate_changes(row, due) if change["new"] is not None]
    return {"type": "announced", "from": due["from"], "moves": changes, "source": due["source"]}


def _explained(event: Event, name: str, old: Feed, new: Feed) -> Event:
    """Add the cause that the newer feed's history gives. A move that it lacks is our correction."""
    was, now = old.rows[name], new.rows[name]
    moves = list(filter(repriced, event["moves"]))
    main = {rate_name(move) for move in list(filter(of_the_pair, moves)) or moves}

    def differ(one: Priced, other: Priced) -> bool:
        return any(rate_name(move) in main and repriced(move) for move in rate_changes(one, other))

    steps: list[tuple[Change, Day | None]] = []
    if periods := new.periods(name):
        found = _steps(periods, name, old, differ)
        steps = [(period["changed"], period["from"]) for period in found if "changed" in period]
    elif "changed" in now and now["changed"] != was.get("changed"):
        # A pin's rows leave `changed` out, so there the date has to show that it is new.
        is_new = "pin" not in old.header or now["changed"]["on"] >= old.header["date"]
        steps = [(now["changed"], None)] if is_new else []
    if not steps:
        return {**event, "cause": "correction"}
    ranked = [step for cause in _PRECEDENCE for step in steps if step[0]["cause"] == cause]
    changed, start = (ranked or steps)[0]
    event = {**event, "cause": changed["cause"], "changed": changed}
    return {**event, "from": start} if start else event


def _steps(
    periods: list[Period], name: str, old: Feed, differ: Callable[[Priced, Priced], bool]
) -> list[Period]:
    """Walk back to the older feed's price, and give the periods that moved it, newest first."""
    was = old.rows[name]
    # A step from before that price began cannot be what ended it.
    run = list(takewhile(lambda period: not differ(period, was), reversed(old.periods(name))))
    began = run[-1]["from"] or "" if run else ""
    steps = []
    for later, earlier in pairwise(reversed(periods)):
        if (later["from"] or "") < began:
            break
        if differ(earlier, later):
            steps.append(later)
            if not differ(earlier, was):
                return steps
    # The history no longer has that price, so only what happened since can explain the move.
    return [step for step in steps if (step["from"] or "") > old.header["date"]]
