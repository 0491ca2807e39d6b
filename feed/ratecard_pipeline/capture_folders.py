"""Finding each source's captures in folders."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ratecard.model.observation import SourceError
from ratecard.model.row import Day
from ratecard_pipeline.errors import BadRequest
from ratecard_pipeline.run import Answer, Failure
from ratecard_sources.common.captures import captures_of, read_capture


def captured(folders: Iterable[Path], sources: Collection[str]) -> dict[str, dict[Day, Path]]:
    """Where two folders have a source's capture of one day, the first counts."""
    found: dict[str, dict[Day, Path]] = {}
    for folder in folders:
        try:
            own = {name: days for name in sources if (days := captures_of(folder, name))}
        except SourceError as error:
            raise BadRequest(error) from error
        if not own:
            example = "litellm/2026-12-19.json"
            raise BadRequest(f"{folder} holds no capture; expected files such as {example}")
        found |= {name: days | found.get(name, {}) for name, days in own.items()}
    return found


def from_disk(path: Path, day: Day, max_bytes: int) -> Answer:
    try:
        return read_capture(path, day, max_bytes)
    except SourceError as error:
        return Failure(day, error)


def newest_captures(folder: Path, sources: Collection[str], max_bytes: int) -> dict[str, Answer]:
    found = captured([folder], sources)
    return {name: from_disk(days[max(days)], max(days), max_bytes) for name, days in found.items()}
