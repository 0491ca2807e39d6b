"""Reading the feeds that a drift report compares, and printing it."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ratecard import FeedError, PriceTable
from ratecard.cli.console import fail, print_json
from ratecard.feedfile.places import shown

if TYPE_CHECKING:
    from ratecard.drift.report import Drift

DRIFT, ERROR = 1, 2


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the report.")]
ShutdownWithinOption = Annotated[
    int | None,
    typer.Option(
        metavar="DAYS", min=0, max=36_500, help="Also exit 1 if a pinned model ends this soon."
    ),
]


def read_table(source: str | Path | None) -> PriceTable:
    """Read a feed, or the bundled one. It must pass the schema, since the report relies on it.

    Loading has left out the rows and variants that only a later release can price, and a later
    release may also add values to an enum.
    """
    from ratecard.feedfile.schemas import schema_faults

    if source is None:
        return PriceTable()
    try:
        table = PriceTable.load(source)
    except FeedError as error:
        fail(error, ERROR)
    document = {**table.header, "models": dict(table.rows.items())}
    for fault in schema_faults(document, "prices", ("enum", "minProperties")):
        fail(f"{shown(str(source))} is not a valid feed: {fault.removeprefix('schema: ')}", ERROR)
    return table


def read_pin(path: Path) -> PriceTable:
    table = read_table(path)
    if "pin" not in table.header:
        fail(f"{path} is a feed but no pin; make one with `ratecard pin MODEL --to FILE`", ERROR)
    return table


def print_drift(drift: "Drift", form: Format) -> None:
    from ratecard.drift.layout import as_markdown, as_text
    from ratecard.drift.outline import outline

    if form is Format.json:
        print_json(drift.to_json())
    else:
        report = (as_markdown if form is Format.markdown else as_text)(outline(drift))
        # As bytes, since a redirected stream on Windows has no arrow in its encoding.
        typer.echo(report.encode())
