"""Snapshots: their ids, their index, and which of them a site of limited size keeps."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.feedfile.layout import compact, dump_lines
from ratecard.model.price import Json
from ratecard.model.row import Day

INDEX = "snapshots/index.json"
# A snapshot of an older release has the first two only.
PLAIN: tuple[str, ...] = ("prices.json", *(companion.file for companion in COMPANIONS.values()))
ZIPPED = tuple(f"{name}.gz" for name in PLAIN)
RECENT_KEPT = 30
# GitHub Pages takes 1 GB, and the live files need their share of it.
SITE_BUDGET = 900_000_000


class SnapshotError(Exception):
    """The message says which snapshot or index is at fault."""


def snapshot_id(day: Day, *contents: bytes) -> str:
    """Name a store's files, in the order of PLAIN, so that an id can never mean other prices."""
    digest = sha256()
    for content in contents:
        digest.update(content)
    return f"{day}-{digest.hexdigest()[:8]}"


def snapshot_of(feed: Feed) -> str:
    """Give the id that a build gives to the store from which this feed was read."""
    documents = [{**feed.header, "models": feed.rows}, *map(feed.companion, COMPANIONS)]
    # A bundled table is read row by row, and has to be whole to be written.
    whole = [{**one, "models": dict(one["models"].items())} for one in documents if one]
    for document in whole:
        document.pop("unreadable", None)  # The reader's own note, which no file holds.
    return snapshot_id(feed.header["date"], *map(dump_lines, whole))


def path_of(snapshot: str, name: str) -> str:
    return f"snapshots/{snapshot}/{name}"


def described(content: bytes) -> Json:
    return {"sha256": sha256(content).hexdigest(), "bytes": len(content)}


def with_newest(entries: list[Json], snapshot: str, day: Day, files: Json) -> list[Json]:
    entry = {"id": snapshot, "date": day, "files": files}
    return sorted([entry, *entries], key=lambda entry: entry["date"], reverse=True)


def index_file(entries: list[Json]) -> bytes:
    """`entries` run from newest to oldest."""
    lines = ",\n".join(map(compact, entries))
    return f'{{\n"schema":"ratecard-snapshots/1",\n"snapshots":[\n{lines}\n]\n}}\n'.encode()


def added_to(folder: Path, snapshot: str, day: Day, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Give the files that add a snapshot to those that `folder` already has."""
    entries = listed_in(folder)
    if any(entry["id"] == snapshot for entry in entries):
        return {INDEX: index_file(entries)}
    paths = {name: path_of(snapshot, name) for name in PLAIN if name in files}
    listed = {name: {**described(files[name]), "path": path} for name, path in paths.items()}
    entries = with_newest(entries, snapshot, day, listed)
    return {path: files[name] for name, path in paths.items()} | {INDEX: index_file(entries)}


def listed_in(folder: Path) -> list[Json]:
    """Give the entries of the folder's index whose snapshots are still there."""
    if not (folder / INDEX).exists():
        return []
    try:
        return [
            {"id": entry["id"], "date": entry["date"], "files": entry["files"]}
            for entry in json.loads((folder / INDEX).read_bytes())["snapshots"]
            if (folder / "snapshots" / entry["id"]).is_dir()
        ]
    except (ValueError, LookupError, TypeError) as error:
        raise SnapshotError(f"{folder / INDEX} is damaged ({error!r}); restore it") from error


def kept_on_site(entries: list[Json]) -> set[tuple[str, str]]:
    """Choose files by snapshot id and name: the recent ones plain, each month's first gzipped.

    Should they outgrow the budget, the plain copies go first, and the oldest before the newest.
    """
    monthly = {entry["date"][:7]: entry for entry in entries}.values()
    wanted = [(entry, PLAIN) for entry in entries[:1]]
    wanted += [(entry, ZIPPED) for entry in monthly]
    wanted += [(entry, PLAIN) for entry in entries[1:RECENT_KEPT]]
    kept: set[tuple[str, str]] = set()
    size = 0
    for entry, names in wanted:
        files = {name: file for name, file in entry["files"].items() if name in names}
        size += sum(file["bytes"] for file in files.values())
        if size <= SITE_BUDGET:
            kept.update((entry["id"], name) for name in files)
    return kept
