"""The options that choose sources, and fetching the chosen ones with a progress display."""

from collections.abc import Collection, Iterable, Mapping

from rich.progress import DownloadColumn, Progress, SpinnerColumn, TimeElapsedColumn

from ratecard.cli.console import err, fail
from ratecard.cli.feed_option import pairs
from ratecard.model.observation import SourceError
from ratecard.model.times import today
from ratecard_pipeline.build.readings import Reading
from ratecard_sources import all_sources, source_groups
from ratecard_sources.common.source import Capture, Request, Source

_NAMES_SHOWN = 5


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
        name: answer if isinstance(answer, SourceError) else Capture(day, answer)
        for name, answer in answers.items()
    }
