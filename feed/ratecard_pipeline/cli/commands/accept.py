"""`ratecard accept`: release what a gate held."""

from typing import Annotated

import typer

from ratecard.cli import options

app = typer.Typer()


@app.command()
def accept(
    names: Annotated[list[str], typer.Argument(metavar="ID|SOURCE...")],
    store: options.Store = options.DEFAULT_STORE,
) -> None:
    """Release a held row or source, or let a disputed price or a page's rates stand."""
    from ratecard.cli import console
    from ratecard_pipeline.build.steps import gated, load_store, writing_to
    from ratecard_pipeline.cli.build_errors import reported
    from ratecard_pipeline.review.accept import NothingToAccept, accept, settle
    from ratecard_pipeline.store import files
    from ratecard_pipeline.store.atomic_write import commit

    with reported(), writing_to(store):
        state = load_store(store)
        try:
            done = {name: accept(state, name) for name in dict.fromkeys(names)}
        except NothingToAccept as error:
            console.fail(error)
        state = gated(state).state
        # A released price is not asked about again as a dispute.
        if [name for name in done if settle(state, name)]:
            state = gated(state).state
        commit({store: files.changes(state, store)})
    for name, outcome in done.items():
        console.out.print(f"{name}: {outcome}")
    console.out.print(f"Saved in {store}; `ratecard build` publishes it.")
