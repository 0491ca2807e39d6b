"""`ratecard explain`: where a price came from."""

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
    as_json: JsonOption = False,
) -> None:
    """Show a price with its source, its date, and who agrees or dissents."""
    with open_table(feed) as table:
        explanation = table.explain(model, seller=seller)
    if as_json:
        print_json(explanation.to_json())
    else:
        out.print("\n".join(map(printable, explanation.summary().split("\n"))))
