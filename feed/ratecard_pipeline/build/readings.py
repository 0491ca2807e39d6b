"""Getting each source's capture from a folder, and taking a capture into a state."""

from collections.abc import Collection, Iterable
from functools import partial
from pathlib import Path

from ratecard.model.observation import SourceError
from ratecard.model.row import Day
from ratecard.model.times import today
from ratecard_pipeline.build.errors import BadRequest
from ratecard_pipeline.ingest.capture import failed, ingest
from ratecard_pipeline.ingest.claims import SourceState
from ratecard_pipeline.store.state import State
from ratecard_sources.common.captures import captures_of, read_capture
from ratecard_sources.common.source import Capture, Source

Reading = Capture | SourceError


def captured(folder: Path, sources: Iterable[str]) -> dict[str, dict[Day, Path]]:
    """Find the captures of those sources that have any."""
    try:
        found = {name: days for name in sources if (days := captures_of(folder, name))}
    except SourceError as error:
        raise BadRequest(error) from error
    if not found:
        raise BadRequest(
            f"{folder} holds no capture; expected files such as litellm/2026-12-19.json"
        )
    return found


def captured_in_all(
    folders: Iterable[Path], sources: Collection[str]
) -> dict[str, dict[Day, Path]]:
    """Where two folders have a source's capture of one day, the first counts."""
    found: dict[str, dict[Day, Path]] = {}
    for folder in folders:
        for name, days in captured(folder, sources).items():
            found[name] = days | found.get(name, {})
    return found


def from_disk(path: Path, day: Day, max_bytes: int) -> Reading:
    try:
        return read_capture(path, day, max_bytes)
    except SourceError as error:
        return error


def newest_captures(folder: Path, sources: Iterable[str], max_bytes: int) -> dict[str, Reading]:
    found = captured(folder, sources)
    return {name: from_disk(days[max(days)], max(days), max_bytes) for name, days in found.items()}


def take(state: State, source: Source, reading: Reading, *, replaying: bool = False) -> bool:
    """Give False, and change nothing, if the state has a newer reading of the source.

    While `replaying` old captures there is nobody to ask about a source's first reading, and
    no document is kept.
    """
    name = source.info.name
    known = state.sources.get(name) or SourceState(source.info)
    if isinstance(reading, SourceError):
        state.sources[name] = failed(known, reading)
    elif reading.day < (known.checked or ""):
        return False
    else:
        accepted, published = state.accepted.get(name, ()), None if replaying else state.rows
        parse = partial(source.parse, reading)
        state.sources[name] = ingest(known, parse, reading.day, accepted, published)
        if source.info.kept_whole and not (replaying or state.sources[name].error):
            state.sources[name].document = reading.body
    if state.sources[name].error and not known.failing_since:
        state.sources[name].failing_since = reading.day if isinstance(reading, Capture) else today()
    return True
