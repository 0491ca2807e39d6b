"""Deleting a published folder's older snapshots."""

import shutil
from pathlib import Path

from ratecard_pipeline.build.steps import writing_to
from ratecard_pipeline.publish import snapshots
from ratecard_pipeline.store.atomic_write import commit


def prune_snapshots(folder: Path, keep: int) -> None:
    """Keep the newest `keep`. A subfolder that the index does not list is someone's own."""
    with writing_to(folder):
        entries = snapshots.listed_in(folder)
        older = {entry["id"] for entry in entries[keep:]}
        # The index goes first, so that it never names a snapshot that is half deleted.
        commit({folder: {snapshots.INDEX: snapshots.index_file(entries[:keep])}})
        for path in (folder / snapshots.INDEX).parent.iterdir():
            if path.name in older:
                shutil.rmtree(path)
