"""Writing a pin, and comparing it with a later feed."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from pathlib import Path

from ratecard import FeedError, PriceTable
from ratecard.drift.pin_check import PinCheck, check_pin
from ratecard.feedfile.checks import FLAT_SCHEMA
from ratecard.feedfile.checksum import with_checksum
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.files import feed_of, write_document
from ratecard.model.price import Json
from ratecard.model.times import today
from ratecard.pins.flat import flat_fields
from ratecard.pins.names import asked_names, present_ids
from ratecard.pins.pins import Choice, priced_feed
from ratecard.wording.facts import ending_text


def write_pin(document: Json, path: Path) -> Feed:
    """Give the pin as a reader will load it."""
    pin = feed_of(deepcopy(with_checksum(document)), str(path))
    if "flat" in document["pin"]:
        document = {**document, "schema": FLAT_SCHEMA, **flat_fields(pin)}
    write_document(document, path)
    return pin


def pin_drift(pin: PriceTable, table: PriceTable, shutdown_within: int | None = None) -> PinCheck:
    if table.date < pin.date:
        newer = pin.header.get("url", "a newer one")
        raise FeedError(
            f"the feed is from {table.date}, older than the pin of {pin.date}; give --feed {newer}"
        )
    present = present_ids(pin, table)
    feed = priced_feed(table, Choice(present, discounts=pin.header["pin"].get("discounts", ())))

    def as_pinned(entries: Mapping[str, object]) -> Json:
        return {name: entries[now] for name, now in present.items() if now in entries}

    def read(key: str) -> Json:
        if not (document := feed.companion(key)):
            return {}
        # An alias may have facts of its own.
        own = document["models"] if key == "facts" else {}
        return {**document, "models": {**as_pinned(document["models"]), **own}}

    later = Feed(feed.header, as_pinned(feed.rows), read)
    check = check_pin(pin.feed, later, today(), shutdown_within)
    asked = asked_names(pin, table).items()
    check.split = [name for name, (was, now) in asked if present.get(was, now) != now]
    if check.split:
        check.notes.append("A pinned name now has a row of its own, which an update adds.")
    return check


def warnings(pin: Feed) -> Iterator[str]:
    """Say what a person should know of the models that they have just pinned."""
    for name, row in pin.all_rows.items():
        if row["status"] in ("held", "disputed", "retired"):
            yield f"{name} is {row['status']}; see `ratecard explain`"
    for one in check_pin(pin, pin, today(), None).ending:
        yield f"{one['id']} {ending_text(one['shutdown_on'], today())}"
