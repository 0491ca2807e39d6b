"""`ratecard diff`: the drift report."""

from typing import Annotated

import typer

from ratecard import FeedError
from ratecard.cli.console import fail
from ratecard.cli.drift_output import DRIFT, ERROR, Format, FormatOption, print_drift, read_table
from ratecard.cli.feed_option import JsonOption

app = typer.Typer()


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A feed's file or URL.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="A later one.")],
    form: FormatOption = Format.text,
    as_json: JsonOption = False,
    models: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Watch these ids only. Repeat it, or use commas."),
    ] = None,
) -> None:
    """Report what changed between two feeds. Exits 0 for no drift, 1 for drift, 2 on error."""
    from ratecard.drift.report import compare_feeds

    patterns = [pattern.strip() for listed in models or () for pattern in listed.split(",")]
    try:
        drift = compare_feeds(read_table(old).feed, read_table(new).feed, patterns)
    except FeedError as error:
        fail(error, ERROR)
    print_drift(drift, Format.json if as_json else form)
    raise typer.Exit(DRIFT if drift.found else 0)
