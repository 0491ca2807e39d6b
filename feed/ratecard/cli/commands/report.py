"""`ratecard report`: price a usage log."""

import csv
import io
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ratecard.cli.console import err, fail, out, print_json
from ratecard.cli.feed_option import AliasOption, FeedOption, JsonOption, SellerOption, open_table
from ratecard.cli.log_input import LogsArgument, open_logs, print_unpriced
from ratecard.cli.tables import print_notes, print_table, printable
from ratecard.errors import LogError
from ratecard.money import plain
from ratecard.spreadsheet import inert

if TYPE_CHECKING:
    from ratecard.logs.report import Report
    from ratecard.logs.totals import Totals

app = typer.Typer()


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@app.command()
def report(
    logs: LogsArgument = None,
    by: Annotated[
        list[str] | None,
        typer.Option(help="Group by model (the default), seller, tier, day, month or any field."),
    ] = None,
    format_: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.table,
    model: Annotated[str | None, typer.Option(help="The model of records that name none.")] = None,
    seller: SellerOption = None,
    tier: Annotated[str | None, typer.Option(help="The tier of records that name none.")] = None,
    region: Annotated[
        str | None, typer.Option(help="The region of records that name none.")
    ] = None,
    alias: AliasOption = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Leave unpriced what needs a derived rate.")
    ] = False,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Price each call in a log at its own date. Exits 1 if any row could not be priced."""
    from ratecard.logs.report import Defaults, Report

    names = [name.strip() for group in by or () for name in group.split(",") if name.strip()]
    with open_table(feed, alias) as table:
        result = Report(table, names or ["model"], Defaults(model, seller, tier, region), strict)
        try:
            for name, records in open_logs(logs):
                result.add(name, records)
        except LogError as error:
            fail(error, 2)
    if as_json or format_ is Format.json:
        print_json(result.to_json())
    elif format_ is Format.csv:
        _print_csv(result)
    else:
        _print_table(result)
    for place, name in enumerate(result.by):
        if result.groups and all(group[place] is None for group in result.groups):
            err.print(f"warning: no record has a value for --by {name}", style="yellow")
    if not (result.overall.calls or result.unpriced.count):
        err.print("warning: the log holds no records", style="yellow")
    print_unpriced(result.unpriced)
    raise typer.Exit(1 if result.unpriced.count else 0)


def _print_csv(result: "Report") -> None:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*map(inert, result.by), *result.overall.to_json()])
    for group, totals in result.sorted_groups():
        names = (inert(printable(name or "")) for name in group)
        writer.writerow([*names, *totals.to_json().values()])
    typer.echo(text.getvalue().encode(), nl=False)
    for note in result.notes:
        err.print(printable(f"note: {note}"))


def _print_table(result: "Report") -> None:
    overall = result.overall
    # Every amount gets the decimals of the longest, so that the points line up and none is rounded.
    places = max([2, *(len(plain(t.total).partition(".")[2]) for t in result.groups.values())])

    def cells(totals: "Totals") -> list[str]:
        counts = (value for value in vars(totals).values() if type(value) is int)
        return [*(f"{count:,}" for count in counts), f"{totals.total:,.{places}f}"]

    rows = [
        [*("(none)" if name is None else name for name in group), *cells(totals)]
        for group, totals in result.sorted_groups()
    ]
    rows.append(["total", *[""] * (len(result.by) - 1), *cells(overall)])
    headings = (*result.by, "calls", "input", "of it cached", "cache writes", "output", "USD")
    print_table(headings, rows, right=range(len(result.by), len(headings)))
    for what, saved in (("Caching", overall.saved_by_caching), ("Batch", overall.saved_by_batch)):
        if saved:
            verb = "saved" if saved > 0 else "lost"
            out.print(f"{what} {verb} ${plain(saved.copy_abs())}")
    print_notes(result.notes)
