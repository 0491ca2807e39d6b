"""`ratecard evidence`: check a published price against its source's capture."""

from pathlib import Path
from typing import Annotated

import typer

from ratecard.cli.feed_option import FeedOption, JsonOption, ModelArgument, SellerOption

app = typer.Typer()


@app.command()
def evidence(
    model: ModelArgument,
    at: Annotated[str | None, typer.Option(metavar="DAY", help="Check this day's price.")] = None,
    captures: Annotated[
        str | None,
        typer.Option(metavar="DIR|URL", help="Look here, not at the address that the feed names."),
    ] = None,
    seller: SellerOption = None,
    feed: FeedOption = None,
    store: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="Check this store's feed."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show the source's own entry for a price. Exits 1 if its capture does not bear it out."""
    from ratecard_pipeline.cli.evidence_report import print_evidence

    print_evidence(model, seller, at, captures, feed, store, as_json=as_json)
