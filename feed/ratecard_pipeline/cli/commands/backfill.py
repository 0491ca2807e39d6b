"""`ratecard backfill`: make a store from folders of captures."""

from pathlib import Path
from typing import Annotated

import typer

from ratecard_pipeline.cli import options

app = typer.Typer()


@app.command()
def backfill(
    captures: Annotated[list[Path], typer.Argument(metavar="DIR...", exists=True, file_okay=False)],
    store: options.Store = options.DEFAULT_STORE,
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Parse these days anew. A store's other days stay."),
    ] = False,
    without: options.Without = None,
    max_mb: options.MaxMb = options.DEFAULT_MAX_MB,
    verbose: options.Verbose = False,
) -> None:
    """Put every capture into a store's log. A new store starts empty."""
    from ratecard.cli import console
    from ratecard_pipeline.backfill import backfill
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.cli.build_report import print_report
    from ratecard_pipeline.cli.source_options import chosen_sources

    with reported():
        outcome, report = backfill(
            captures,
            chosen_sources(None, without),
            store,
            replace=replace,
            max_bytes=int(max_mb * 1_000_000),
            say=console.err.print,
        )
    report.days.clear()  # Every hold would be a new one.
    print_report(outcome, report, store, verbose=verbose)
    console.out.print(f"\nWrote the store {store}")
