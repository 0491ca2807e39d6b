"""Snapshots: their ids, their index, and which of them a site of limited size keeps."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from ratecard.feedfile.feed import FILES
from ratecard.feedfile.layout import dump_lines
from ratecard.feedfile.snapshot import snapshot_id
from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard_pipeline.errors import BuildError

INDEX = "snapshots/index.json"
# A snapshot of an older release has only the first two of FILES.
ZIPPED = tuple(f"{name}.gz" for name in FILES)
RECENT_KEPT = 30
# GitHub Pages takes 1 GB, and the live files need their share of it.
SITE_BUDGET = 900_000_000
# The header's lines that say when and where a file was made, and nothing of a price.
_READINGS = re.compile(rb'\n"(?:date|url|snapshot)":"[^"]*",|\n"sources":\{\n(?:".*\n)*\},')


def id_in(folder: Path, day: Day, files: Mapping[str, bytes]) -> str:
    """Give the id of the folder's newest snapshot if only the readings are newer, or a new id."""

    def is_unchanged(snapshot: str, name: str) -> bool:
        path = folder / path_of(snapshot, name)
        return path.is_file() and _substance(path.read_bytes()) == _substance(files[name])

    for entry in listed_in(folder)[:1]:
        if entry["date"] <= day and all(is_unchanged(entry["id"], name) for name in files):
            return str(entry["id"])
    return snapshot_id(day, *files.values())


def _substance(content: bytes) -> bytes:
    return _READINGS.sub(b"", content)


def path_of(snapshot: str, name: str) -> str:
    return f"snapshots/{snapshot}/{name}"


def described(content: bytes) -> Json:
    return {"sha256": sha256(content).hexdigest(), "bytes": len(content)}


def with_newest(entries: list[Json], snapshot: str, day: Day, files: Json) -> list[Json]:
    entry = {"id": snapshot, "date": day, "files": files}
    return sorted([entry, *entries], key=lambda entry: entry["date"], reverse=True)


def index_file(entries: list[Json]) -> bytes:
    """`entries` run from newest to oldest."""
    return dump_lines({"schema": "ratecard-snapshots/1", "snapshots": entries})


def added_to(folder: Path, snapshot: str, day: Day, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Give the files that add a snapshot to those that `folder` already has."""
    entries = listed_in(folder)
    if any(entry["id"] == snapshot for entry in entries):
        return {INDEX: index_file(entries)}
    paths = {name: path_of(snapshot, name) for name in FILES if name in files}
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
        raise BuildError(f"{folder / INDEX} is damaged ({error!r}); restore it") from error


def kept_on_site(entries: list[Json]) -> set[tuple[str, str]]:
    """Choose files by snapshot id and name: the recent ones plain, each month's first gzipped.

    Should they outgrow the budget, the plain copies go first, and the oldest before the newest.
    """
    monthly = {entry["date"][:7]: entry for entry in entries}.values()
    wanted = [(entry, FILES) for entry in entries[:1]]
    wanted += [(entry, ZIPPED) for entry in monthly]
    wanted += [(entry, FILES) for entry in entries[1:RECENT_KEPT]]
    kept: set[tuple[str, str]] = set()
    size = 0
    for entry, names in wanted:
        files = {name: file for name, file in entry["files"].items() if name in names}
        size += sum(file["bytes"] for file in files.values())
        if size <= SITE_BUDGET:
            kept.update((entry["id"], name) for name in files)
    return kept
