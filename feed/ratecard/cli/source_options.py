"""The options that choose sources, and fetching the chosen ones with a progress display."""

from collections.abc import Iterable, Mapping

from rich.progress import DownloadColumn, Progress, SpinnerColumn, TimeElapsedColumn

from ratecard.build.readings import Reading
from ratecard.cli.console import err, fail
from ratecard.model.observation import SourceError
from ratecard.model.times import today
from ratecard_sources import all_sources
from ratecard_sources.common.source import Capture, Request, Source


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
