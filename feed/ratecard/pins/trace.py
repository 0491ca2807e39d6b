"""Checking a pin against the snapshot that it names. Its seal alone shows only accidents."""

from collections.abc import Iterator
from pathlib import Path

from ratecard import FeedError, PriceTable
from ratecard.drift.rule_changes import rule_changes
from ratecard.feedfile.files import read_feed, whole_document
from ratecard.feedfile.places import beside, is_url, shown
from ratecard.feedfile.reader import Reader, parse
from ratecard.feedfile.snapshot import snapshot_of
from ratecard.model.price import Json
from ratecard.pins.flat import flat_fields
from ratecard.pins.pins import TABLES, choice_of, gist, pin_document
from ratecard.table import MAX_BYTES, TIMEOUT


def trace(file: Path, document: Json, feed: str | None) -> bool:
    """Raise FeedError if a pin was changed. Give False if its snapshot is not to be had."""
    name, pin = document["pin"]["snapshot"], PriceTable.load(file)
    if "flat" in document["pin"] or "prices" in document:
        for field, made in flat_fields(pin.feed).items():
            if document.get(field) != made:
                raise FeedError(f"its {field} are not what this release works out from its rows")
    snapshot = _find_snapshot(name, feed) if feed else PriceTable()
    if not feed and snapshot_of(snapshot.feed) != name:
        return False
    if parts := list(_differences(pin, snapshot)):
        more = f" and {len(parts) - 5:,} more" if len(parts) > 5 else ""
        raise FeedError(f"they differ in {', '.join(parts[:5])}{more}")
    return True


def _find_snapshot(name: str, feed: str) -> PriceTable:
    """Give the snapshot that is listed beside `feed`, or the feed if it is that snapshot."""
    index = beside(feed, "snapshots/index.json")
    content = Reader(TIMEOUT, MAX_BYTES).find(index)
    try:
        entries = parse(content, shown(index))["snapshots"] if content else []
        for files in (entry["files"] for entry in entries if entry["id"] == name):
            prices = files["prices.json"]
            if "path" not in prices and not is_url(prices["url"]):
                raise LookupError("url")
            place = beside(feed, prices["path"]) if "path" in prices else prices["url"]
            hashes = {beside(place, file): files[file]["sha256"] for file in files}
            table = PriceTable()
            table._use(read_feed(place, TIMEOUT, MAX_BYTES, hashes))
            return table
    except (LookupError, TypeError, AttributeError):
        raise FeedError(f"{shown(index)} is damaged") from None
    table = PriceTable.load(feed)
    if "pin" in table.header or snapshot_of(table.feed) != name:
        raise FeedError(f"{shown(feed)} is not the snapshot {name}, and lists none of that id")
    return table


def _differences(pin: PriceTable, snapshot: PriceTable) -> Iterator[str]:
    """Name each part of a pin that pinning from the snapshot would not give."""
    held, made = whole_document(pin.feed), pin_document(snapshot, choice_of(pin, snapshot))
    # As they stand, since saving leaves out a history that ends at another price than its row.
    held |= {"history": pin.history, "unit_history": pin.unit_history}
    # A pin of an earlier release may lack whole tables.
    for key in (key for key in TABLES if held.get(key)):
        rows = pin.unit_rows if key.startswith("unit_") else pin.rows
        for name in sorted({*held[key], *rows}):
            if gist(held[key].get(name)) != gist(made.get(key, {}).get(name)):
                yield f"{key} > {name}"
    for change in rule_changes(pin.feed, snapshot.feed, pin.feed.all_rows):
        yield f"billing_rules > {change['kind']} {change['subject']}"
    names = held["pin"].get("names", {}).items() - made["pin"].get("names", {}).items()
    yield from (f"pin > names > {name}" for name, _ in sorted(names))
    if held["pin"].get("since") != made["pin"].get("since"):
        yield "pin > since"
