"""Reading a feed from a file or URL, and saving one."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any
from uuid import uuid4

from ratecard.errors import FeedError
from ratecard.feedfile.checks import FLAT_SCHEMA, SCHEMA, check_companion, check_header, check_rows
from ratecard.feedfile.checksum import verify_checksum, with_checksum
from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.feedfile.layout import dump_lines
from ratecard.feedfile.places import beside, is_url, public, shown
from ratecard.feedfile.reader import Hashes, Reader, parse, verify_hash
from ratecard.feedfile.upgrade import missing_rules, upgrade
from ratecard.identity.fact_ids import alias_ids
from ratecard.model.price import Json

Found = tuple[Json, str] | None  # a companion, and where it is


def read_feed(
    source: str | os.PathLike[str], timeout: float, max_bytes: int, hashes: Hashes | None = None
) -> Feed:
    """Check what is read against `hashes`, or else a download against its folder's SHA256SUMS."""
    origin, reader = os.fspath(source), Reader(timeout, max_bytes)
    content, final = reader.read(origin)
    # The folder that was asked for, and then the one that it redirected to.
    places = [origin if is_url(origin) else final]
    if public(final) != public(places[0]):
        places.append(final)
    if hashes is None:
        hashes = reader.hashes_beside(origin) if is_url(origin) else {}
    verify_hash(content, origin, hashes)

    def find(key: str) -> Found:
        name, schema = COMPANIONS[key]
        for place in [beside(place, name) for place in places]:
            if (content := reader.find(place)) is not None:
                verify_hash(content, place, hashes)
                document = parse(content, shown(place))
                if isinstance(document, dict) and document.get("schema") == schema:
                    return document, shown(place)
        if beside(origin, name) in hashes:
            raise FeedError(f"{name} is published with {shown(origin)}, and is missing there")
        return None

    feed = feed_of(parse(content, shown(origin)), shown(origin), find)
    for key in COMPANIONS if is_url(origin) else ():
        feed.companion(key)  # Fetched now, so that pricing a call never touches the network.
    return feed


def feed_of(document: Any, origin: str, find: Callable[[str], Found] = lambda _: None) -> Feed:
    """Check a parsed feed and take it apart. `find` gives a companion that it does not embed."""
    check_header(document, origin)
    verify_checksum(document, origin)
    if document["schema"] == FLAT_SCHEMA:  # It holds the pin from which it was worked out.
        document = {k: v for k, v in document.items() if k not in ("ids", "prices")}
        document["schema"] = SCHEMA
    unreadable = check_rows(document["models"], origin)
    if unreadable and not document["models"]:
        raise FeedError(f"{origin} has no row that this release can price: upgrade ratecard")
    is_whole = "history" in document or "pin" in document

    def checked(key: str, part: Json, place: str) -> Json:
        unreadable.update(check_companion(key, part, place))
        return part if key in ("facts", "billing_rules") else upgrade(part)

    embedded = {}
    for key in COMPANIONS.keys() & document.keys():
        part = document.pop(key)
        if key != "billing_rules" or not isinstance(part, dict):
            part = {"models": part}
        embedded[key] = checked(key, part, origin)

    def read(key: str) -> Json:
        if key in embedded:
            return embedded[key]
        if not is_whole and (found := find(key)):
            return checked(key, *found)
        return missing_rules(feed) if key == "billing_rules" else {}

    rows = upgrade(document).pop("models")
    feed = Feed(document, rows, read, unreadable)
    return feed


def whole_document(feed: Feed) -> Json:
    """Give a feed as one document, with what its companions hold for its rows."""
    ids = [*feed.rows, *feed.unit_rows]
    aliases = [alias for row in feed.rows.values() for alias in alias_ids(row)]
    facts = dict(feed.fact_rows.items())
    embedded = {
        "history": _history_of(feed),
        "unit_prices": dict(feed.unit_rows.items()),
        "unit_history": _history_of(feed.units),
        "facts": {line: facts[line] for line in (*ids, *aliases) if line in facts},
        "billing_rules": _rules_for(feed, ids),
    }
    parts = {key: part for key, part in embedded.items() if part}
    return {**feed.header, **parts, "models": dict(feed.rows.items())}


def _rules_for(feed: Feed, ids: list[str]) -> Json:
    rules = feed.companion("billing_rules")
    listed = dict(rules["models"].items())
    models = {row_id: listed[row_id] for row_id in sorted(ids) if row_id in listed}
    used = {*rules["default"], *(name for names in models.values() for name in names)}
    return {**rules, "sets": {name: rules["sets"][name] for name in sorted(used)}, "models": models}


def _history_of(feed: Feed) -> Json:
    return {row_id: periods for row_id in feed.rows if (periods := feed.periods(row_id))}


def write_feed(feed: Feed, path: str | os.PathLike[str]) -> None:
    write_document(whole_document(feed), path)


def write_document(document: Json, path: str | os.PathLike[str]) -> None:
    """Replace `path` in one step, so that a killed save leaves the earlier file."""
    content = dump_lines(with_checksum(document) if "sha256" in document else document)
    target = Path(path).expanduser().resolve()
    draft = target.parent / f".{target.name}.{uuid4().hex}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise FeedError(f"cannot save {path}: {error.strerror}") from error
