"""Making a store by replaying captures in date order."""

from collections.abc import Callable, Mapping
from pathlib import Path

from ratecard.build.errors import BadRequest, BuildError
from ratecard.build.readings import captured, from_disk, take
from ratecard.build.run import BuildResult
from ratecard.build.steps import gated, writing_to
from ratecard.pipeline.store import files
from ratecard.pipeline.store.atomic_write import commit
from ratecard_sources.common.source import Source


def backfill(
    captures: Path,
    sources: Mapping[str, Source],
    store: Path,
    *,
    replace: bool,
    max_bytes: int,
    on_capture: Callable[[str], None],
) -> BuildResult:
    """`on_capture` gets one line of progress for each capture."""
    found = captured(captures, sources)
    with writing_to(store):
        if files.exists(store) and not replace:
            raise BadRequest(f"{store} is a store already; name a new folder, or add --replace")
        state = files.reviews_only(store)
        outcome, previous = None, state.feed
        for day in sorted({day for days in found.values() for day in days}):
            for name in (name for name in found if day in found[name]):
                take(state, sources[name], from_disk(found[name][day], day, max_bytes))
                on_capture(f"{day} {name}: {state.sources[name].error or 'ok'}")
            if any(s.checked and s.info.kind != "witness" for s in state.sources.values()):
                previous, outcome = state.feed, gated(state)
                state = outcome.state
        if not outcome:
            raise BuildError(f"no capture in {captures} supplies prices")
        commit({store: files.changes(state, store, seeded=False)})
    failed = [name for name in found if state.sources[name].error]
    return BuildResult(outcome, previous, failed, [], written=True)
