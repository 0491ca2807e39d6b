"""`ratecard explain`: where a price came from."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from ratecard.cli.console import out, print_json
from ratecard.cli.feed_option import FeedOption, JsonOption, ModelArgument, SellerOption, open_table
from ratecard.text import printable

app = typer.Typer()


@app.command()
def explain(
    model: ModelArgument,
    seller: SellerOption = None,
    feed: FeedOption = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Also every variant, key, fact and repair.")
    ] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Also what each source said when, from the store.")
    ] = False,
    store: Annotated[Path | None, typer.Option(metavar="DIR", help="The store to replay.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show a price with its source, its date, and who agrees or dissents."""
    if store and (store / "prices.json").exists():
        feed = str(store / "prices.json")
    with open_table(feed) as table:
        explanation = table.explain(model, seller=seller)
    if as_json:
        print_json(explanation.to_json())
    else:
        out.print("\n".join(map(printable, explanation.summary(full=verbose).split("\n"))))
        if replay or store:
            # The client's package does not depend on the pipeline's.
            report = import_module("ratecard_pipeline.cli.replay_report")
            report.print_replay(explanation.row_id, store)
