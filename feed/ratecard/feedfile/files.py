"""Reading a feed from a file or URL, and saving one."""

import json
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit
from uuid import uuid4

from ratecard.errors import FeedError
from ratecard.feedfile.checks import check_companion, check_header, check_rows
from ratecard.feedfile.checksum import verify_checksum, with_checksum
from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.feedfile.layout import dump_lines
from ratecard.feedfile.upgrade import missing_rules, upgrade
from ratecard.identity.fact_ids import alias_ids
from ratecard.model.price import Json

# The published folder of one-seller feeds, whose companions stand one level up.
_SUBSETS = "sellers"
Found = tuple[Json, str] | None  # a companion, and where it is


def read_feed(source: str | os.PathLike[str], timeout: float, max_bytes: int) -> Feed:
    origin = os.fspath(source)
    if not origin.lower().startswith(("http://", "https://")):
        path = Path(origin).expanduser().absolute()
        folder = path.parent.parent if path.parent.name == _SUBSETS else path.parent
        document = _parse(_read_file(path, max_bytes), origin)
        return feed_of(document, origin, lambda key: _read_beside(folder, key, max_bytes))
    from ratecard.feedfile.download import download

    deadline = time.monotonic() + timeout
    content, final_url = download(origin, deadline, max_bytes)
    urls = tuple(dict.fromkeys((origin, final_url)))
    feed = feed_of(
        _parse(content, origin), origin, lambda key: _fetch_beside(urls, key, deadline, max_bytes)
    )
    for key in COMPANIONS:  # Fetched now, so that pricing a call never touches the network.
        feed.companion(key)
    return feed


def feed_of(document: Any, origin: str, beside: Callable[[str], Found] = lambda _: None) -> Feed:
    """Check a parsed feed and take it apart. `beside` finds a companion that it does not embed."""
    check_header(document, origin)
    verify_checksum(document, origin)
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
        if not is_whole and (found := beside(key)):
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
    if not (rules := feed.companion("billing_rules")):
        return {}
    listed = dict(rules["models"].items())
    models = {row_id: listed[row_id] for row_id in sorted(ids) if row_id in listed}
    used = {*rules["default"], *(name for names in models.values() for name in names)}
    return {**rules, "sets": {name: rules["sets"][name] for name in sorted(used)}, "models": models}


def _history_of(feed: Feed) -> Json:
    return {row_id: periods for row_id in feed.rows if (periods := feed.periods(row_id))}


def write_feed(feed: Feed, path: str | os.PathLike[str]) -> None:
    """Replace `path` in one step, so that a killed save leaves the earlier file."""
    document = whole_document(feed)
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


def _read_file(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise FeedError(f"cannot read {path}: {error.strerror}") from error
    if len(content) > max_bytes:
        raise FeedError(f"cannot read {path}: it is larger than the limit of {max_bytes:,} bytes")
    return content


def _parse(content: bytes, origin: str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise FeedError(f"{origin} is not valid JSON: {error}") from None


def _read_beside(folder: Path, key: str, max_bytes: int) -> Found:
    path = folder / COMPANIONS[key].file
    return _companion(key, _read_file(path, max_bytes), str(path)) if path.is_file() else None


def _fetch_beside(urls: Iterable[str], key: str, deadline: float, max_bytes: int) -> Found:
    """Look beside the URL that was asked for, and then beside the one it redirected to."""
    from ratecard.feedfile.download import NotThere, download

    for url in urls:
        up = "../" if urlsplit(url).path.split("/")[-2:-1] == [_SUBSETS] else ""
        beside = urljoin(url, up + COMPANIONS[key].file)
        with suppress(NotThere):
            content, _ = download(beside, deadline, max_bytes)
            # Some hosts answer for a missing file with a web page, or a redirect to one.
            is_page = content.lstrip().startswith(b"<")
            if not is_page and (found := _companion(key, content, beside)):
                return found
    return None


def _companion(key: str, content: bytes, origin: str) -> Found:
    document = _parse(content, origin)
    if not (isinstance(document, dict) and document.get("schema") == COMPANIONS[key].schema):
        return None  # Some other file of that name.
    return document, origin
