"""`ratecard report`: price a usage log."""

from enum import StrEnum
from typing import Annotated

import typer

from ratecard.cli import log_input
from ratecard.cli.console import err, print_json
from ratecard.cli.feed_option import (
    AliasOption,
    FeedOption,
    JsonOption,
    SellerOption,
    open_table,
    pairs,
)

app = typer.Typer()


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@app.command()
def report(
    logs: log_input.LogsArgument = None,
    by: Annotated[
        list[str] | None,
        typer.Option(help="Group by model (the default), seller, tier, day, month or any field."),
    ] = None,
    format_: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.table,
    since: Annotated[
        str | None, typer.Option(metavar="DAY", help="The first day to count.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="The first day after.")] = None,
    billed: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Set a vendor's cost export beside the total."),
    ] = None,
    discounts: Annotated[
        str | None, typer.Option(metavar="FILE", help="Apply the negotiated prices in a TOML file.")
    ] = None,
    what_if: Annotated[
        list[str] | None,
        typer.Option(metavar="FROM=TO", help="Also price one model's calls on another."),
    ] = None,
    log_format: log_input.LogFormatOption = None,
    model: log_input.ModelOption = None,
    seller: SellerOption = None,
    tier: log_input.TierOption = None,
    region: log_input.RegionOption = None,
    alias: AliasOption = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Leave unpriced what needs a derived rate.")
    ] = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Count the known part of incomplete calls.")
    ] = False,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Price each call in a log at its own date. Exits 1 if any row is not priced in full."""
    from ratecard.cli.log_report import print_csv, print_report
    from ratecard.logs import api

    with open_table(feed, alias) as table, log_input.reading_logs():
        result = api.report(
            log_input.named(logs),
            by=by or (),
            since=since,
            until=until,
            billed=billed,
            discounts=discounts,
            what_if=pairs(what_if, "--what-if", "FROM=TO"),
            log_format=log_format,
            model=model,
            seller=seller,
            tier=tier,
            region=region,
            strict=strict,
            estimate=estimate,
            table=table,
            opener=log_input.with_progress,
            may_spawn=True,
        )
    if as_json or format_ is Format.json:
        print_json(result.to_json())
    elif format_ is Format.csv:
        print_csv(result)
    else:
        print_report(result)
    for place, name in enumerate(result.by):
        if result.groups and all(group[place] is None for group in result.groups):
            err.print(f"warning: no record has a value for --by {name}", style="yellow")
    log_input.finish(result.unpriced)
