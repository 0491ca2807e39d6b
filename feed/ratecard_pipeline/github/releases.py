"""Snapshots as releases. Each carries the index up to itself, so no other state is kept."""

import gzip
import json
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from tenacity import retry, stop_after_attempt, wait_exponential

from ratecard.feedfile.download import download
from ratecard.model.price import Json
from ratecard.model.row import FeedDocument
from ratecard.table import MAX_BYTES
from ratecard_pipeline.github.tools import WorkflowError, gh, gh_json, git
from ratecard_pipeline.publish import snapshots

_TAG = "snapshot-"
_INDEX = "index.json"
_SECONDS_PER_FILE = 120


def release(folder: Path, repository_url: str) -> str:
    """Release the folder's snapshot unless it has been, and add the kept ones to the folder."""
    feed = json.loads((folder / "prices.json").read_bytes())
    if not (snapshot := feed.get("snapshot")):
        raise WorkflowError(f"{folder} names no snapshot; build it with --url")
    listed = gh_json("release", "list", "--limit", "100000", fields="tagName,isDraft,publishedAt")
    ours = [found for found in listed if found["tagName"].startswith(_TAG)]
    for draft in (found for found in ours if found["isDraft"]):  # left by a killed run
        gh("release", "delete", draft["tagName"], "--yes")
    entries = _released([found for found in ours if not found["isDraft"]], repository_url)
    known = any(entry["id"] == snapshot for entry in entries)
    if not known:
        entries = _create(folder, feed, entries, repository_url)
    _gather(folder, entries, repository_url)
    return f"{snapshot} {'was released before' if known else 'is released'}"


def _address(repository_url: str, snapshot: str, name: str) -> str:
    return f"{repository_url}/releases/download/{_TAG}{snapshot}/{name}"


def _released(releases: list[Json], repository_url: str) -> list[Json]:
    if not releases:
        return []
    ids = [
        r["tagName"].removeprefix(_TAG) for r in sorted(releases, key=lambda r: r["publishedAt"])
    ]
    index = json.loads(_fetch(_address(repository_url, ids[-1], _INDEX)))
    return [entry for entry in index["snapshots"] if entry["id"] in ids]


def _create(
    folder: Path, feed: FeedDocument, earlier: list[Json], repository_url: str
) -> list[Json]:
    snapshot, tag = feed["snapshot"], _TAG + feed["snapshot"]
    published = (folder / name for name in snapshots.PLAIN)
    assets = {path.name: path.read_bytes() for path in published if path.is_file()}
    assets |= {f"{name}.gz": gzip.compress(body, mtime=0) for name, body in assets.items()}
    files = {
        name: {**snapshots.described(body), "url": _address(repository_url, snapshot, name)}
        for name, body in assets.items()
    }
    entries = snapshots.with_newest(earlier, snapshot, feed["date"], files)
    assets[_INDEX] = snapshots.index_file(entries)
    notes = f"{feed['rows']:,} rows. SHA-256 of prices.json: `{files['prices.json']['sha256']}`"
    about = ("--title", f"Prices of {snapshot}", "--notes", notes)
    with TemporaryDirectory() as scratch:
        for name, body in assets.items():
            Path(scratch, name).write_bytes(body)
        paths = [str(Path(scratch, name)) for name in assets]
        # An immutable release takes no asset once it is published.
        gh(
            "release",
            "create",
            tag,
            "--draft",
            "--target",
            git("rev-parse", "HEAD"),
            *about,
            *paths,
        )
    gh("release", "edit", tag, "--draft=false")
    return entries


def _gather(folder: Path, entries: list[Json], repository_url: str) -> None:
    """A deploy replaces the whole site, so the kept snapshots are fetched for every one."""
    by_id = {entry["id"]: entry for entry in entries}

    def place(snapshot: str, name: str) -> None:
        file = by_id[snapshot]["files"][name]
        file["path"] = snapshots.path_of(snapshot, name)
        body = _fetch(_address(repository_url, snapshot, name))
        if sha256(body).hexdigest() != file["sha256"]:
            raise WorkflowError(f"{name} of release {_TAG}{snapshot} does not match its hash")
        (folder / file["path"]).parent.mkdir(parents=True, exist_ok=True)
        (folder / file["path"]).write_bytes(body)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda kept: place(*kept), sorted(snapshots.kept_on_site(entries))))
    (folder / snapshots.INDEX).write_bytes(snapshots.index_file(entries))


@retry(stop=stop_after_attempt(4), wait=wait_exponential(), reraise=True)
def _fetch(url: str) -> bytes:
    """Use the public address: hundreds of API calls a deploy would exhaust the token's quota."""
    return download(url, time.monotonic() + _SECONDS_PER_FILE, 4 * MAX_BYTES)[0]
