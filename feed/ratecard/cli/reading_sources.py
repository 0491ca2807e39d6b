"""Get each source's capture, from the network or a folder, and take it into a state."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from rich.progress import DownloadColumn, Progress, SpinnerColumn, TimeElapsedColumn

from ratecard.cli.console import err, fail
from ratecard.observation import SourceError
from ratecard.pipeline.claims import SourceState
from ratecard.pipeline.ingest import failed, ingest
from ratecard.pipeline.state import State
from ratecard.price import Day
from ratecard_sources import all_sources
from ratecard_sources.common.captures import captures_of, read_capture
from ratecard_sources.common.source import Capture, Request, Source

Reading = Capture | SourceError


def today() -> Day:
    return datetime.now(UTC).date().isoformat()


def chosen_sources(only: list[str] | None, without: list[str] | None) -> dict[str, Source]:
    sources = all_sources()
    _check_names([*(only or ()), *(without or ())], sources)
    return {name: sources[name] for name in only or sources if name not in (without or ())}


def by_source(settings: list[str] | None, option: str) -> dict[str, str]:
    """Read repeated `NAME=VALUE` options."""
    pairs = [setting.partition("=") for setting in settings or ()]
    if not all(value for _, _, value in pairs):
        fail(f"{option} takes NAME=VALUE", 2)
    _check_names([name for name, _, _ in pairs], all_sources())
    return {name: value for name, _, value in pairs}


def _check_names(names: Iterable[str], known: Mapping[str, Source]) -> None:
    for name in names:
        if name not in known:
            fail(f"no source is named {name!r}; there are {', '.join(known)}", 2)


def fetched(
    sources: Mapping[str, Source],
    urls: Mapping[str, str],
    regions: Mapping[str, str],
    seconds: float,
    max_bytes: int,
) -> dict[str, Reading]:
    from ratecard_sources.common.fetching import fetch_all  # httpx is slow to import

    requests = {
        name: (source, Request(urls.get(name, source.info.url), regions.get(name, source.region)))
        for name, source in sources.items()
    }
    day = today()
    err.print(f"Fetching {', '.join(sources)} (at most {seconds:g} s)")
    columns = (SpinnerColumn(), "{task.description}", DownloadColumn(), TimeElapsedColumn())
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as progress:
        tasks = {name: progress.add_task(name, total=None) for name in sources}
        answers = fetch_all(
            requests,
            seconds=seconds,
            max_bytes=max_bytes,
            on_progress=lambda name, size: progress.update(tasks[name], completed=size),
            on_done=lambda name: progress.remove_task(tasks[name]),
        )
    return {
        name: answer if isinstance(answer, SourceError) else Capture(day, answer)
        for name, answer in answers.items()
    }


def captured(folder: Path, sources: Iterable[str]) -> dict[str, dict[Day, Path]]:
    """Find the captures of those sources that have any."""
    try:
        found = {name: days for name in sources if (days := captures_of(folder, name))}
    except SourceError as error:
        fail(error, 2)
    if not found:
        fail(f"{folder} holds no capture; expected files such as litellm/2026-12-19.json", 2)
    return found


def from_disk(path: Path, day: Day, max_bytes: int) -> Reading:
    try:
        return read_capture(path, day, max_bytes)
    except SourceError as error:
        return error


def take(state: State, source: Source, reading: Reading) -> None:
    name = source.info.name
    known = state.sources.get(name) or SourceState(source.info)
    known.info = source.info
    if isinstance(reading, SourceError):
        state.sources[name] = failed(known, reading)
    elif reading.day < (known.checked or ""):
        err.print(f"{name}: passed over a capture of {reading.day}; the store has {known.checked}")
    else:
        state.sources[name] = ingest(known, lambda: source.parse(reading), reading.day)
