"""The gates that stop a whole feed from being written."""

from collections.abc import Iterator, Mapping
from typing import Any

from ratecard.feedfile.schemas import schema_faults
from ratecard.identity import row_id
from ratecard.model.row import Day, FeedDocument
from ratecard_pipeline.thresholds import CANARIES, FEED_KEEPS_AT_LEAST


def feed_faults(feed: Any, previous: Mapping[str, Any], today: Day) -> list[str]:
    """List why `feed` may not be published; `previous` is the feed before it, or empty."""
    return list(schema_faults(feed, "prices")) or [
        *without_provenance(feed),
        *resale_under_a_bare_id(feed),
        *half_a_pair(feed),
        *dates_in_the_future(feed, today),
        *canaries_gone(feed, previous),
        *table_shrunk(feed, previous),
    ]


def unit_faults(feed: Any, previous: Mapping[str, Any], today: Day) -> list[str]:
    """The same for the unit prices, which may be none."""
    return list(schema_faults(feed, "unit-prices")) or [
        *without_provenance(feed),
        *resale_under_a_bare_id(feed),
        *dates_in_the_future(feed, today),
        *table_shrunk(feed, previous),
    ]


def without_provenance(feed: FeedDocument) -> Iterator[str]:
    suppliers = {name for name, source in feed["sources"].items() if source["kind"] != "witness"}
    for name, row in feed["models"].items():
        if row["source"] not in suppliers:
            yield f"provenance: {name}: {row['source']} is not a listed source of prices"
        if bool(row["as_of"]) != ("as_of_basis" in row):
            yield f"provenance: {name}: as_of and as_of_basis go together"


def resale_under_a_bare_id(feed: FeedDocument) -> Iterator[str]:
    gateways = {name for name, source in feed["sources"].items() if source.get("gateway")}
    for name, row in feed["models"].items():
        if "/" not in name and (
            row["resale"]
            or row["source"] in gateways
            or row_id(row["seller"], row["model"]) != name
        ):
            yield f"resale: {name}: a bare id, but not the lab's own offer"


def half_a_pair(feed: FeedDocument) -> Iterator[str]:
    for name, row in feed["models"].items():
        if "output" not in row["rates"] and "kind" not in row:
            yield f"half a pair: {name}: a chat model without an output rate"


def dates_in_the_future(feed: FeedDocument, today: Day) -> Iterator[str]:
    day = feed["date"]
    if day > today:
        yield f"future date: the feed is dated {day}, and today is {today}"
    for name, source in feed["sources"].items():
        if (source["checked"] or "") > day:
            yield f"future date: source {name} was checked after the feed's date"
    for name, row in feed["models"].items():
        for field in ("as_of", "first_seen"):
            if (row[field] or "") > day:
                yield f"future date: {name}: {field} is {row[field]}, after the feed's date"


def canaries_gone(feed: FeedDocument, previous: Mapping[str, Any]) -> Iterator[str]:
    for name in CANARIES:
        if name in previous.get("models", ()) and name not in feed["models"]:
            yield f"canary: {name} is gone"


def table_shrunk(feed: FeedDocument, previous: Mapping[str, Any]) -> Iterator[str]:
    """Rows retire or become aliases and are never removed, so a smaller table is a damaged one."""
    rows, old = feed["models"], previous.get("models", {})
    size, before = len(rows), len(old)
    aliases = {row_id(r["seller"], name) for r in rows.values() for name in r.get("aliases", ())}
    if size + len(aliases & old.keys() - rows.keys()) < FEED_KEEPS_AT_LEAST * before:
        yield f"table shrunk: from {before:,} rows to {size:,}"
    elif size < feed.get("rows", 0):
        yield f"table shrunk: it states {feed['rows']:,} rows and holds {size:,}"
