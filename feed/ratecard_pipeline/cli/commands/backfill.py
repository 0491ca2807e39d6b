"""`ratecard backfill`: make a store from folders of captures."""

from pathlib import Path
from typing import Annotated

import typer

from ratecard.cli import options

app = typer.Typer()


@app.command()
def backfill(
    captures: Annotated[list[Path], typer.Argument(metavar="DIR...", exists=True, file_okay=False)],
    store: options.Store = options.DEFAULT_STORE,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Start an existing store afresh, keeping its reviews."),
    ] = False,
    without: options.Without = None,
    max_mb: options.MaxMb = options.DEFAULT_MAX_MB,
    verbose: options.Verbose = False,
) -> None:
    """Start an empty store and replay every capture in date order."""
    from ratecard.cli import console
    from ratecard_pipeline.build.backfill import backfill
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.cli.build_report import print_report
    from ratecard_pipeline.cli.source_options import chosen_sources

    with reported():
        result = backfill(
            captures,
            chosen_sources(None, without),
            store,
            replace=replace,
            max_bytes=int(max_mb * 1_000_000),
            on_capture=console.err.print,
        )
    print_report(result, verbose=verbose)
    console.out.print(f"\nWrote the store {store}")
