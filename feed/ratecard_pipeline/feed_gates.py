"""The gates that stop a whole feed from being written."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ratecard.feedfile.schemas import schema_faults
from ratecard.identity import row_id
from ratecard.model.row import Day, FeedDocument
from ratecard_pipeline.thresholds import CANARIES, FEED_KEEPS_AT_LEAST, MANY_ROWS


def feed_faults(feed: Any, previous: Mapping[str, Any], today: Day) -> list[str]:
    """List why `feed` may not be published; `previous` is the feed before it, or empty."""
    was_live = [id_ for id_, row in previous.get("models", {}).items() if "retired_on" not in row]
    return list(schema_faults(feed, "prices")) or [
        *_row_faults(feed, today),
        *half_a_pair(feed),
        *lost_rows(feed, was_live),
    ]


def document_faults(documents: Mapping[str, Any], lost_since: Day, today: Day) -> list[str]:
    """The same for a build. Rows that retired on `lost_since` or later count as lost by it."""
    feed, units, facts = documents["prices"], documents["unit_prices"], documents["facts"]["models"]
    was_live = [
        id_
        for id_, row in feed["models"].items()
        if row.get("retired_on", "9999") >= lost_since
        if facts.get(id_, {}).get("shutdown_on", "9999") > feed["date"]
    ]
    by_unit = list(schema_faults(units, "unit-prices")) or list(_row_faults(units, today))
    return feed_faults(feed, {}, today) or [*lost_rows(feed, was_live), *by_unit]


def _row_faults(feed: FeedDocument, today: Day) -> Iterator[str]:
    yield from without_provenance(feed)
    yield from resale_under_a_bare_id(feed)
    yield from dates_in_the_future(feed, today)
    if len(feed["models"]) < feed.get("rows", 0):
        yield f"table shrunk: it states {feed['rows']:,} rows and holds {len(feed['models']):,}"


def without_provenance(feed: FeedDocument) -> Iterator[str]:
    for name, row in feed["models"].items():
        if row["source"] not in feed["sources"]:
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


def lost_rows(feed: FeedDocument, was_live: Collection[str]) -> Iterator[str]:
    """Rows retire and are never removed, so it is the live ones that are counted."""
    live = {id_: row for id_, row in feed["models"].items() if "retired_on" not in row}
    aliases = {row_id(row["seller"], a) for row in live.values() for a in row.get("aliases", ())}
    lost = {id_ for id_ in was_live if id_ not in live and id_ not in aliases}
    yield from (
        f"canary: {id_} is gone; if it is, build with --allow-loss"
        for id_ in CANARIES
        if id_ in lost
    )
    if len(lost) >= MANY_ROWS and len(lost) > (1 - FEED_KEEPS_AT_LEAST) * len(was_live):
        count = f"{len(lost):,} of {len(was_live):,}"
        yield f"table shrunk: {count} live rows are gone; if they are, build with --allow-loss"
