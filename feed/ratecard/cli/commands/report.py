"""`ratecard report`: price a usage log."""

import csv
import io
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ratecard.cli.console import err, out, print_json
from ratecard.cli.feed_option import AliasOption, FeedOption, JsonOption, SellerOption, open_table
from ratecard.cli.log_input import (
    LogsArgument,
    ModelOption,
    RegionOption,
    TierOption,
    field_names,
    finish,
    read_logs,
)
from ratecard.cli.tables import amount_format, print_notes, print_table
from ratecard.model.money import plain
from ratecard.text import inert, printable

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
    model: ModelOption = None,
    seller: SellerOption = None,
    tier: TierOption = None,
    region: RegionOption = None,
    alias: AliasOption = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Leave unpriced what needs a derived rate.")
    ] = False,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Price each call in a log at its own date. Exits 1 if any row could not be priced."""
    from ratecard.logs.report import Defaults, Report

    names = field_names(by) or ["model"]
    with open_table(feed, alias) as table:
        result = Report(table, names, Defaults(model, seller, tier, region), strict)
        read_logs(logs, result.add)
    if as_json or format_ is Format.json:
        print_json(result.to_json())
    elif format_ is Format.csv:
        _print_csv(result)
    else:
        _print_table(result)
    for place, name in enumerate(result.by):
        if result.groups and all(group[place] is None for group in result.groups):
            err.print(f"warning: no record has a value for --by {name}", style="yellow")
    finish(result.unpriced, any_priced=result.overall.calls > 0)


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
    usd = amount_format(totals.total for totals in result.groups.values())

    def cells(totals: "Totals") -> list[str]:
        counts = (value for value in vars(totals).values() if type(value) is int)
        return [*(f"{count:,}" for count in counts), usd(totals.total)]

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
