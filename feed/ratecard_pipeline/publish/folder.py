"""The published folder: the feed, and all that is made from it."""

import shutil
from hashlib import sha256
from pathlib import Path
from typing import Any

from ratecard.billing.effective import EffectivePrices
from ratecard_pipeline.log import Store
from ratecard_pipeline.publish import snapshots
from ratecard_pipeline.publish.changes import change_files
from ratecard_pipeline.publish.client_files import client_files
from ratecard_pipeline.publish.csv_files import effective_csv, prices_csv
from ratecard_pipeline.publish.exports import export_files
from ratecard_pipeline.publish.subsets import smaller_feeds
from ratecard_pipeline.reconcile.feed import Outcome, as_feed
from ratecard_pipeline.store.atomic_write import Files, commit
from ratecard_pipeline.store.files import dumped
from ratecard_schema import schema_files
from ratecard_site import render_site

_CHECKSUMS = "SHA256SUMS"


def published_files(
    outcome: Outcome,
    documents: dict[str, Any],
    files: dict[str, bytes],
    store: Store,
    folder: Path,
    url: str | None,
) -> Files:
    """Give the changes that make `folder` publish the feed, whose own files are `files`."""
    feed, files = documents["prices"], dict(files)
    snapshot = snapshots.id_in(folder, feed["date"], files)
    if url:
        feed = {"schema": feed["schema"], "url": url, "snapshot": snapshot, **feed}
        files["prices.json"] = dumped(feed)
    whole = as_feed(documents | {"prices": feed})
    prices = EffectivePrices(whole)
    files |= {
        **{path: dumped(part) for path, part in smaller_feeds(feed).items()},
        "prices.csv": prices_csv(whole.rows, whole.history),
        "effective-rates.csv": effective_csv(prices),
        "captures.json": dumped(outcome.captures()),
        **change_files(whole),
        **export_files(prices, store.documents.get("litellm", b"")),
        **{f"schema/{name}": body for name, body in schema_files().items()},
        **client_files(),
        **render_site(whole),
    }
    sums = "".join(f"{sha256(files[path]).hexdigest()}  {path}\n" for path in sorted(files))
    return {
        **dict.fromkeys(_published_before(folder)),
        **files,
        _CHECKSUMS: sums.encode(),
        **snapshots.added_to(folder, snapshot, feed["date"], files),
    }


def _published_before(folder: Path) -> list[str]:
    """Only what an earlier build listed may be deleted; anything else there is someone's own."""
    if not (folder / _CHECKSUMS).is_file():
        return []
    lines = (folder / _CHECKSUMS).read_text("utf-8", "replace").splitlines()
    paths = [line.partition("  ")[2] for line in lines]
    return [path for path in paths if not Path(path).anchor and ".." not in Path(path).parts]


def prune_snapshots(folder: Path, keep: int) -> None:
    """Keep the newest `keep`. A subfolder that the index does not list is someone's own."""
    entries = snapshots.listed_in(folder)
    older = {entry["id"] for entry in entries[keep:]}
    # The index goes first, so that it never names a snapshot that is half deleted.
    commit({folder: {snapshots.INDEX: snapshots.index_file(entries[:keep])}})
    for path in (folder / snapshots.INDEX).parent.iterdir():
        if path.name in older:
            shutil.rmtree(path)
