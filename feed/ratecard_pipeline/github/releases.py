"""Snapshots as releases. Each carries the index up to itself, so no other state is kept."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from ratecard.feedfile.feed import FILES
from ratecard.model.price import Json
from ratecard.model.row import FeedDocument
from ratecard_pipeline.github import tools, update
from ratecard_pipeline.github.tools import WorkflowError, fetch, gh, gh_json, git, repository_url
from ratecard_pipeline.publish import snapshots

_TAG = "snapshot-"
_INDEX = "index.json"
_BUNDLE = "attestation.sigstore.json"


def prepare(folder: Path, store: Path) -> str:
    """Put the snapshots that the site keeps in the folder, and give the site's URL."""
    update.check_store(store)
    _gather(folder, _released())
    return tools.site_url()


def _released() -> list[Json]:
    """Give the index's entries, newest first."""
    listed = gh_json("release", "list", "--limit", "100000", fields="tagName,isDraft,publishedAt")
    ours = [found for found in listed if found["tagName"].startswith(_TAG)]
    for draft in (found for found in ours if found["isDraft"]):  # left by a killed run
        gh("release", "delete", draft["tagName"], "--yes")
    days = {r["tagName"].removeprefix(_TAG): r["publishedAt"] for r in ours if not r["isDraft"]}
    if not days:
        return []
    index = json.loads(fetch(_address(max(days, key=days.__getitem__), _INDEX)))
    return [entry for entry in index["snapshots"] if entry["id"] in days]


def release(folder: Path) -> str:
    """Release the folder's snapshot unless it has been, and bring the kept ones up to date."""
    feed = json.loads((folder / "prices.json").read_bytes())
    if not (snapshot := feed.get("snapshot")):
        raise WorkflowError(f"{folder} names no snapshot; build it with --url")
    entries = _released()
    known = any(entry["id"] == snapshot for entry in entries)
    _gather(folder, entries if known else _create(folder, feed, entries))
    return f"{snapshot} {'was released before' if known else 'is released'}"


def _address(snapshot: str, name: str) -> str:
    return f"{repository_url()}/releases/download/{_TAG}{snapshot}/{name}"


def _create(folder: Path, feed: FeedDocument, earlier: list[Json]) -> list[Json]:
    snapshot = feed["snapshot"]
    assets = {name: (folder / name).read_bytes() for name in FILES}
    assets |= {f"{name}.gz": gzip.compress(body, mtime=0) for name, body in assets.items()}
    assets[_BUNDLE] = (folder / _BUNDLE).read_bytes()
    files = {
        name: {**snapshots.described(body), "url": _address(snapshot, name)}
        for name, body in assets.items()
    }
    entries = snapshots.with_newest(earlier, snapshot, feed["date"], files)
    assets[_INDEX] = snapshots.index_file(entries)
    notes = f"{feed['rows']:,} rows. SHA-256 of prices.json: `{files['prices.json']['sha256']}`"
    about = ("--title", f"Prices of {snapshot}", "--notes", notes)
    head = git("rev-parse", "HEAD")
    with TemporaryDirectory() as scratch:
        for name, body in assets.items():
            Path(scratch, name).write_bytes(body)
        paths = [str(Path(scratch, name)) for name in assets]
        # `gh` publishes only after the uploads, as an immutable release needs.
        gh("release", "create", _TAG + snapshot, "--target", head, *about, *paths)
    return entries


def _gather(folder: Path, entries: list[Json]) -> None:
    """Make the folder hold the snapshots that the site keeps, downloading only what it lacks."""
    files = {entry["id"]: entry["files"] for entry in entries}
    kept = {folder / snapshots.path_of(*one): one for one in snapshots.kept_on_site(entries)}
    for path in set(folder.glob("snapshots/*/*")) - kept.keys():
        path.unlink()

    def place(path: Path) -> None:
        snapshot, name = kept[path]
        file = files[snapshot][name]
        file["path"] = snapshots.path_of(snapshot, name)
        if path.is_file() and sha256(path.read_bytes()).hexdigest() == file["sha256"]:
            return
        body = fetch(_address(snapshot, name))
        if sha256(body).hexdigest() != file["sha256"]:
            raise WorkflowError(f"{name} of release {_TAG}{snapshot} does not match its hash")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(body)

    (folder / "snapshots").mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(place, kept))
    (folder / snapshots.INDEX).write_bytes(snapshots.index_file(entries))
