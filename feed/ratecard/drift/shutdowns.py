"""Shutdown dates: those that are new or have moved, and those that are near."""

from collections.abc import Iterable, Iterator
from typing import cast

from ratecard.drift.changes import about
from ratecard.drift.records import Shutdown
from ratecard.feedfile.feed import Feed
from ratecard.identity.fact_ids import alias_ids
from ratecard.model.price import Json
from ratecard.model.row import Row

SOON_DAYS = 90
_COPIED = {"was": "shutdown_was", "date": "shutdown_seen"}
_COPIED |= {name: name for name in ("shutdown_on", "successor", "routed_to")}


def shutdowns_in(feed: Feed, names: Iterable[str]) -> list[Shutdown]:
    """List the dates of these rows, and of their aliases that end apart, the earliest first."""
    dated = {name: facts for name, facts in feed.fact_rows.items() if "shutdown_on" in facts}
    rows = feed.all_rows if dated else {}
    found = {
        line: _shutdown(line, rows[name], dated[line])
        for name in names
        if name in rows
        for line in (name, *(alias for alias in alias_ids(rows[name]) if alias not in rows))
        if line in dated
    }
    return sorted(found.values(), key=lambda one: (one["shutdown_on"], one["resale"], one["id"]))


def _shutdown(name: str, row: Row, facts: Json) -> Shutdown:
    source = facts.get("sources", {}).get("shutdown_on")
    copied = {key: facts[field] for key, field in _COPIED.items() if field in facts}
    return cast(Shutdown, {**about(name, row), "was": None, "source": source, **copied})


def new_shutdowns(old: Feed, new: Feed, names: Iterable[str]) -> Iterator[Shutdown]:
    """Where `old` has no facts to compare with, a date is new if it has appeared since."""
    for found in shutdowns_in(new, names):
        if old.companion("facts"):
            facts = old.fact_rows.get(found["id"])
            if (was := facts.get("shutdown_on") if facts else None) != found["shutdown_on"]:
                yield {**found, "was": was}
        elif found.get("date", "") > old.header["date"]:
            yield found
