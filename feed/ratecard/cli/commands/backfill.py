"""`ratecard backfill`: make a store from a folder of captures."""

from pathlib import Path
from typing import Annotated

import typer

from ratecard.cli import options

app = typer.Typer()


@app.command()
def backfill(
    captures: Annotated[Path, typer.Argument(metavar="DIR", exists=True, file_okay=False)],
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
    from ratecard.cli import console, reading_sources, writing
    from ratecard.cli.build_report import print_report
    from ratecard.pipeline import folder
    from ratecard.pipeline import store as stores

    sources = reading_sources.chosen_sources(None, without)
    found = reading_sources.captured(captures, sources)
    with writing.writing_to(store):
        if stores.exists(store) and not replace:
            console.fail(f"{store} is a store already; name a new folder, or add --replace", 2)
        state = stores.reviews_only(store)
        outcome, previous = None, state.feed
        for day in sorted({day for days in found.values() for day in days}):
            for name in (name for name in found if day in found[name]):
                reading = reading_sources.from_disk(found[name][day], day, int(max_mb * 1_000_000))
                reading_sources.take(state, sources[name], reading)
                console.err.print(f"{day} {name}: {state.sources[name].error or 'ok'}")
            if any(s.checked and s.info.kind != "witness" for s in state.sources.values()):
                previous, outcome = state.feed, writing.gated(state)
                state = outcome.state
        if not outcome:
            console.fail(f"no capture in {captures} supplies prices; nothing was written")
        folder.commit({store: stores.files(state, store, seeded=False)})
        print_report(outcome, previous, reading_sources.today(), verbose=verbose)
    console.out.print(f"\nWrote the store {store}")
