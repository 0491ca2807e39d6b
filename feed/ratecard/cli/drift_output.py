"""Reading the feeds that a drift report compares, and printing it."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ratecard import FeedError, PriceTable
from ratecard.cli.console import fail, print_json
from ratecard.model.price import Json

if TYPE_CHECKING:
    from ratecard.drift.report import Drift

DRIFT, ERROR = 1, 2


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the report.")]


def read_table(source: str | Path | None) -> PriceTable:
    """Read a feed, or the bundled one. It must pass the schema, since the report relies on it."""
    from ratecard.feeds.schemas import schema_faults

    if source is None:
        return PriceTable()
    try:
        table = PriceTable.load(source)
    except FeedError as error:
        fail(error, ERROR)
    if fault := next(schema_faults(document_of(table), "prices"), None):
        fail(f"{source} is not a valid feed: {fault}", ERROR)
    return table


def read_pin(path: Path) -> PriceTable:
    table = read_table(path)
    if "pin" not in table.header:
        fail(f"{path} is a feed but no pin; make one with `ratecard pin MODEL --to FILE`", ERROR)
    return table


def document_of(table: PriceTable) -> Json:
    return {**table.header, "models": dict(table.rows.items())}


def print_drift(drift: "Drift", form: Format) -> None:
    from ratecard.drift.markdown import as_markdown
    from ratecard.drift.outline import outline
    from ratecard.drift.text import as_text

    if form is Format.json:
        print_json(drift.to_json())
    else:
        report = (as_markdown if form is Format.markdown else as_text)(outline(drift))
        # As bytes, since a redirected stream on Windows has no arrow in its encoding.
        typer.echo(report.encode())
