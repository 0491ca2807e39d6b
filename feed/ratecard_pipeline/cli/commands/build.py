"""`ratecard build`: the main job."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ratecard.cli import options

app = typer.Typer()


@app.command()
def build(
    store: options.Store = options.DEFAULT_STORE,
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="The publishable folder.")
    ] = Path("public"),
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="Where that folder will be served."),
    ] = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Fetch nothing; use the store's observations.")
    ] = False,
    captures: options.Captures = None,
    only: options.Only = None,
    without: options.Without = None,
    source_url: options.SourceUrl = None,
    region: options.Region = None,
    record: options.Record = None,
    keep_snapshots: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Delete all but the folder's newest N snapshots."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="If a source fails, write nothing and exit 1.")
    ] = False,
    deadline: options.Deadline = options.DEFAULT_DEADLINE,
    max_mb: options.MaxMb = options.DEFAULT_MAX_MB,
    verbose: options.Verbose = False,
) -> None:
    """Fetch, reconcile, gate, and write the store and the publishable folder."""
    from ratecard.cli import console
    from ratecard_pipeline.build import run
    from ratecard_pipeline.build.prune import prune_snapshots
    from ratecard_pipeline.build.readings import newest_captures
    from ratecard_pipeline.cli import source_options
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.cli.build_report import print_next_steps, print_report

    prices_url = _prices_url(url) if url else None
    sources = source_options.chosen_sources(only, without)
    urls = source_options.by_source(source_url, "--source-url")
    regions = source_options.by_source(region, "--region")
    max_bytes = int(max_mb * 1_000_000)
    with reported():
        readings = {}
        if captures:
            readings = newest_captures(captures, sources, max_bytes)
        elif not offline:
            readings = source_options.fetched(sources, urls, regions, deadline, max_bytes)
        if record:
            run.record(record, readings)
        result = run.build(
            readings,
            store,
            out,
            url=prices_url,
            without=source_options.source_names(without),
            strict=strict,
        )
        if result.written and keep_snapshots:
            prune_snapshots(out, keep_snapshots)
    print_report(result, verbose=verbose)
    if not result.written:
        console.fail(f"--strict: {', '.join(result.failed)} failed; nothing was written")
    print_next_steps(store, out)


def _prices_url(url: str) -> str:
    """Take the address of the folder, or of its prices.json."""
    if not (re.fullmatch(r"https?://[\w.:-]+(/[^\s?#]*)?", url) and url.isprintable()):
        example = "https://example.org/ratecard/"
        raise typer.BadParameter(f"expected an address such as {example}", param_hint="--url")
    return url.removesuffix("/prices.json").rstrip("/") + "/prices.json"
