"""Assemble the published folder from a state's feed and history."""

from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from ratecard.billing.effective import EffectivePrices
from ratecard_pipeline.publish import snapshots
from ratecard_pipeline.publish.changes import change_files
from ratecard_pipeline.publish.client_files import client_files
from ratecard_pipeline.publish.effective_csv import effective_csv
from ratecard_pipeline.publish.exports import export_files
from ratecard_pipeline.publish.prices_csv import prices_csv
from ratecard_pipeline.publish.subsets import smaller_feeds
from ratecard_pipeline.store.atomic_write import Files
from ratecard_pipeline.store.files import dumped
from ratecard_pipeline.store.state import State
from ratecard_schema import schema_files
from ratecard_site import render_site

_CHECKSUMS = "SHA256SUMS"


def published_files(state: State, stored: Files, folder: Path, url: str | None) -> Files:
    """Give the changes that make `folder` publish `state`, whose store holds the files `stored`."""
    feed, history = state.feed, state.history
    files = {name: content for name in snapshots.PLAIN if (content := stored.get(name))}
    snapshot = snapshots.snapshot_id(feed["date"], *files.values())
    if url:
        feed = {"schema": feed["schema"], "url": url, "snapshot": snapshot, **feed}
        files["prices.json"] = dumped(feed)
    whole = replace(state, feed=feed).as_feed()
    prices = EffectivePrices(whole)
    litellm = state.sources.get("litellm")
    files |= {
        **{path: dumped(part) for path, part in smaller_feeds(feed).items()},
        "prices.csv": prices_csv(feed, history),
        "effective-rates.csv": effective_csv(prices),
        **change_files(whole),
        **export_files(prices, litellm.document if litellm else b""),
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
