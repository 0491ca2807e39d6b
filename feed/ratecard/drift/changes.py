"""How each row differs between two feeds."""

from collections.abc import Iterable, Iterator

from ratecard.drift.causes import explained
from ratecard.drift.rate_changes import rate_changes, repriced
from ratecard.drift.records import About, Event, RowChange
from ratecard.feedfile.feed import Feed, Rows
from ratecard.identity import row_id
from ratecard.model.row import Priced, Row, Scheduled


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
            yield explained({"type": "price", "moves": changes, "source": source}, name, old, new)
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
