"""The options that choose sources, and fetching the chosen ones with a progress display."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from urllib.parse import unquote

from rich.progress import DownloadColumn, Progress, SpinnerColumn, TimeElapsedColumn

from ratecard.cli.console import err, fail
from ratecard.cli.feed_option import pairs
from ratecard.model.observation import SourceError
from ratecard.model.times import today
from ratecard_pipeline.capture_folders import newest_captures
from ratecard_pipeline.run import Answer, Failure, record
from ratecard_sources import all_sources, source_groups
from ratecard_sources.common.source import Capture, Request, Source

_NAMES_SHOWN = 5
_SHORTEST_SECRET = 6


def chosen_sources(only: list[str] | None, without: list[str] | None) -> dict[str, Source]:
    sources = all_sources()
    left_out = source_names(without)
    return {name: sources[name] for name in source_names(only) or sources if name not in left_out}


def source_names(names: list[str] | None) -> list[str]:
    """Put each group's sources in the place of its name."""
    groups = source_groups()
    _check_names(names or (), [*all_sources(), *groups])
    return list(dict.fromkeys(one for name in names or () for one in groups.get(name, [name])))


def by_source(settings: list[str] | None, option: str) -> dict[str, str]:
    """Read repeated `NAME=VALUE` options."""
    found = pairs(settings, option)
    _check_names(found, all_sources())
    return found


def _check_names(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            fail(f"no source is named {name!r}; there are {', '.join(known)}", 2)


def answers_of(
    sources: Mapping[str, Source],
    captures: Path | None,
    source_urls: list[str] | None,
    regions: list[str] | None,
    seconds: float,
    max_mb: float,
    record_in: Path | None,
) -> dict[str, Answer]:
    """Fetch the sources, or read their newest captures."""
    urls, max_bytes = by_source(source_urls, "--source-url"), int(max_mb * 1_000_000)
    if captures:
        answers = newest_captures(captures, sources, max_bytes)
    else:
        regions_of = by_source(regions, "--region")
        answers = _fetched(sources, urls, regions_of, seconds, max_bytes) if sources else {}
    if record_in:
        record(record_in, answers)
    return answers


def repeats_a_secret(answer: Answer | None, url: str) -> bool:
    """A mirror may echo its address, in a link to the next page, and a kept capture is public."""
    credentials, query = url.partition("://")[2].rpartition("@")[0], url.partition("?")[2]
    values = [*credentials.split(":"), *(part.rpartition("=")[2] for part in query.split("&"))]
    secrets = [form for v in values if len(v) >= _SHORTEST_SECRET for form in (v, unquote(v))]
    secrets += filter(None, (credentials and f"{credentials}@", query and f"?{query}"))
    bodies = answer.documents.values() if isinstance(answer, Capture) else ()
    return any(secret.encode() in body for secret in secrets for body in bodies)


def _fetched(
    sources: Mapping[str, Source],
    urls: Mapping[str, str],
    regions: Mapping[str, str],
    seconds: float,
    max_bytes: int,
) -> dict[str, Answer]:
    from ratecard_sources.common.fetching import fetch_all  # httpx is slow to import

    requests = {
        name: (source, Request(urls.get(name, source.info.url), regions.get(name, source.region)))
        for name, source in sources.items()
    }
    day = today()
    named = ", ".join(sources) if len(sources) <= _NAMES_SHOWN else f"{len(sources)} sources"
    err.print(f"Fetching {named} (at most {seconds:g} s)")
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
        name: Failure(day, answer) if isinstance(answer, SourceError) else Capture(day, answer)
        for name, answer in answers.items()
    }
