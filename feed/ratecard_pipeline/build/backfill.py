"""Making a store by replaying captures in date order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path

from ratecard.drift.changes import aliases
from ratecard_pipeline.build.errors import BadRequest, BuildError
from ratecard_pipeline.build.readings import captured_in_all, from_disk, take
from ratecard_pipeline.build.run import BuildResult
from ratecard_pipeline.build.steps import gated, writing_to
from ratecard_pipeline.ingest.claims import SourceState
from ratecard_pipeline.reconcile.feed import Outcome
from ratecard_pipeline.reconcile.rows import retired_row
from ratecard_pipeline.store import files
from ratecard_pipeline.store.atomic_write import commit
from ratecard_pipeline.store.state import State
from ratecard_sources.common.source import Source


def backfill(
    folders: Sequence[Path],
    sources: Mapping[str, Source],
    store: Path,
    *,
    replace: bool,
    max_bytes: int,
    on_capture: Callable[[str], None],
) -> BuildResult:
    """`on_capture` gets one line of progress for each capture."""
    with writing_to(store):
        if files.exists(store) and not replace:
            raise BadRequest(f"{store} is a store already; name a new folder, or add --replace")
        previous = outcome = None
        for latest in replay(folders, sources, files.reviews_only(store), max_bytes, on_capture):
            previous, outcome = outcome, latest
        if not outcome:
            raise BuildError(f"no capture in {' or '.join(map(str, folders))} supplies prices")
        if files.exists(store):
            _keep_ids(files.load(store), outcome.state)
            outcome = gated(outcome.state)
        commit({store: files.changes(outcome.state, store, seeded=False)})
    failed = [name for name, source in outcome.state.sources.items() if source.error]
    return BuildResult(outcome, previous.state if previous else State(), failed, [], written=True)


def _keep_ids(old: State, new: State) -> None:
    """Retire the rows that the captures do not give. A published id must go on working."""
    known = {*new.rows, *(alias for _, alias in aliases(new.rows))}
    for name in sorted(n for n in old.rows.keys() - known if old.rows[n]["source"] in new.sources):
        new.rows[name] = retired_row(old.rows[name], new.feed["date"])
        new.periods[name] = old.periods.get(name, [])


def replay(
    folders: Sequence[Path],
    sources: Mapping[str, Source],
    state: State,
    max_bytes: int,
    on_capture: Callable[[str], None] = lambda _: None,
) -> Iterator[Outcome]:
    """Give the outcome of each day that has a capture, from the first with prices on."""
    found = captured_in_all(folders, sources)
    state.sources = {name: SourceState(source.info) for name, source in sources.items()}
    for day in sorted({day for days in found.values() for day in days}):
        state = copy(state)
        state.sources = dict(state.sources)
        for name in (name for name in found if day in found[name]):
            take(state, sources[name], from_disk(found[name][day], day, max_bytes), replaying=True)
            on_capture(f"{day} {name}: {state.sources[name].error or 'ok'}")
        if any(s.claims and s.info.kind != "witness" for s in state.sources.values()):
            outcome = gated(state)
            state = outcome.state
            yield outcome
