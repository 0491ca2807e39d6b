"""One build: from the sources' readings to a written store and published folder."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from ratecard_pipeline.build.errors import BuildError
from ratecard_pipeline.build.published_folder import published_files
from ratecard_pipeline.build.readings import Reading, take
from ratecard_pipeline.build.steps import gated, load_store, writing_to
from ratecard_pipeline.ingest.claims import SourceState
from ratecard_pipeline.publish.snapshots import SnapshotError
from ratecard_pipeline.reconcile.feed import Outcome
from ratecard_pipeline.review.accept import leave_out
from ratecard_pipeline.store import files
from ratecard_pipeline.store.atomic_write import commit
from ratecard_pipeline.store.state import State
from ratecard_sources import all_sources
from ratecard_sources.common.captures import capture_files
from ratecard_sources.common.source import Capture


@dataclass
class BuildResult:
    outcome: Outcome
    previous: State
    failed: list[str]  # the sources whose reading failed in this build
    passed_over: list[str]  # the sources whose capture was older than the store's
    written: bool


def build(
    readings: Mapping[str, Reading],
    store: Path,
    out: Path,
    *,
    url: str | None = None,
    without: Collection[str] = (),
    strict: bool = False,
) -> BuildResult:
    """Write both folders or neither. With `strict`, a failed reading writes neither."""
    sources = all_sources()
    with writing_to(store, out):
        state = load_store(store)
        state.sources = {
            n: SourceState(source.info) for n, source in sources.items()
        } | state.sources
        state = leave_out(state, set(without))
        passed_over = [name for name in readings if not take(state, sources[name], readings[name])]
        outcome = gated(state)
        failed = [name for name in readings if state.sources[name].error]
        written = not (strict and failed)
        if written:
            stored = files.changes(outcome.state, store)
            try:
                published = published_files(outcome.state, stored, out, url)
            except SnapshotError as error:
                raise BuildError(error) from error
            commit({store: stored, out: published}, rebuildable=out)
    return BuildResult(outcome, state, failed, passed_over, written)


def record(folder: Path, readings: Mapping[str, Reading]) -> None:
    """Keep the raw captures in the layout that `--captures` reads."""
    with writing_to(folder):
        changes: dict[str, bytes | None] = {}
        for name, reading in readings.items():
            if isinstance(reading, Capture):
                changes |= capture_files(folder, name, reading)
        commit({folder: changes})
