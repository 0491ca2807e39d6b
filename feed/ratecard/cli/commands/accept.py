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
    """Release a held row or a shrunken source, or settle a dispute as it stands."""
    from ratecard.cli import console, writing
    from ratecard.pipeline import folder, review
    from ratecard.pipeline import store as stores

    with writing.writing_to(store):
        state = stores.load(store)
        try:
            done = {name: review.accept(state, name) for name in dict.fromkeys(names)}
        except review.NothingToAccept as error:
            console.fail(error)
        folder.commit({store: stores.files(writing.gated(state).state, store)})
    for name, outcome in done.items():
        console.out.print(f"{name}: {outcome}")
    console.out.print(f"Saved in {store}; `ratecard build` publishes it.")
