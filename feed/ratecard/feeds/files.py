"""Reading a feed from a file or URL, and saving one."""

import json
import os
import time
from pathlib import Path
from typing import Any
from urllib.parse import urljoin
from uuid import uuid4

from ratecard.errors import FeedError
from ratecard.feeds.checks import HISTORY_SCHEMA, check_feed, check_history
from ratecard.feeds.checksum import verify_checksum, with_checksum
from ratecard.feeds.feed import Feed, History
from ratecard.feeds.layout import dump_lines
from ratecard.model.price import Json


def read_feed(source: str | os.PathLike[str], timeout: float, max_bytes: int) -> Feed:
    origin = os.fspath(source)
    remote = origin.lower().startswith(("http://", "https://"))
    deadline = time.monotonic() + timeout
    if remote:
        from ratecard.feeds.download import download

        content = download(origin, deadline, max_bytes)
    else:
        content = _read_file(Path(origin).expanduser(), max_bytes)
    header = _parse(content, origin)
    check_feed(header, origin)
    verify_checksum(header, origin)
    rows = header.pop("models")
    if "history" in header or "pin" in header:
        history = header.pop("history", {})
        check_history(history, origin)
    elif remote:
        # Fetched now, so that pricing a call never touches the network.
        history = _download_history(urljoin(origin, "history.json"), deadline, max_bytes)
    else:
        beside = Path(origin).expanduser().absolute().with_name("history.json")
        return Feed(header, rows, lambda: _read_history(beside, max_bytes))
    return Feed(header, rows, lambda: history)


def write_feed(feed: Feed, path: str | os.PathLike[str]) -> None:
    """Replace `path` in one step, so that a killed save leaves the earlier file."""
    document: Json = {**feed.header, "models": dict(feed.rows.items())}
    if history := {row_id: feed.history[row_id] for row_id in feed.rows if feed.periods(row_id)}:
        document["history"] = history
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


def _read_history(path: Path, max_bytes: int) -> History:
    return _history(_read_file(path, max_bytes), str(path)) if path.is_file() else {}


def _download_history(url: str, deadline: float, max_bytes: int) -> History:
    from ratecard.feeds.download import NotThere, download

    try:
        return _history(download(url, deadline, max_bytes), url)
    except NotThere:
        return {}


def _history(content: bytes, origin: str) -> History:
    document = _parse(content, origin)
    if not (isinstance(document, dict) and document.get("schema") == HISTORY_SCHEMA):
        return {}  # Some other file of that name.
    check_history(document.get("models"), origin)
    history: History = document["models"]
    return history
