"""Shutdown dates: those that are new or have moved, and those that are near."""

from collections.abc import Iterable, Iterator
from typing import cast

from ratecard.drift.changes import about
from ratecard.drift.records import Shutdown
from ratecard.feedfile.feed import Feed
from ratecard.identity.fact_ids import alias_ids
from ratecard.model.facts import FactRow
from ratecard.model.row import Row

SOON_DAYS = 90


def shutdowns_in(feed: Feed, names: Iterable[str]) -> list[Shutdown]:
    """List the dates of these rows, and of their aliases that end apart, the earliest first."""
    dated = {name: facts for name, facts in feed.fact_rows.items() if "shutdown_on" in facts}
    rows = dict(feed.unit_rows.items()) | dict(feed.rows.items()) if dated else {}
    found = {
        line: _shutdown(line, rows[name], cast(FactRow, dated[line]))
        for name in names
        if name in rows
        for line in (name, *(alias for alias in alias_ids(rows[name]) if alias not in rows))
        if line in dated
    }
    return sorted(found.values(), key=lambda one: (one["shutdown_on"], one["resale"], one["id"]))


def _shutdown(name: str, row: Row, facts: FactRow) -> Shutdown:
    known = {
        **about(name, row),
        "shutdown_on": facts["shutdown_on"],
        "was": facts.get("shutdown_was"),
        "source": facts.get("sources", {}).get("shutdown_on"),
    }
    found = cast(Shutdown, known)
    if "successor" in facts:
        found["successor"] = facts["successor"]
    if "routed_to" in facts:
        found["routed_to"] = facts["routed_to"]
    if "shutdown_seen" in facts:
        found["date"] = facts["shutdown_seen"]
    return found


def new_shutdowns(old: Feed, new: Feed, names: Iterable[str]) -> Iterator[Shutdown]:
    """Where `old` has no facts to compare with, a date is new if it has appeared since."""
    for found in shutdowns_in(new, names):
        if old.companion("facts"):
            facts = old.fact_rows.get(found["id"])
            if (was := facts.get("shutdown_on") if facts else None) != found["shutdown_on"]:
                yield {**found, "was": was}
        elif found.get("date", "") > old.header["date"]:
            yield found
