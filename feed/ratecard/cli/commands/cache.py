"""`ratecard cache plan` and `ratecard cache audit`: does caching pay?"""

from decimal import Decimal
from typing import Annotated

import typer

from ratecard.cli import log_input
from ratecard.cli.console import err, print_json
from ratecard.cli.feed_option import AliasOption, FeedOption, JsonOption, SellerOption, open_table

app = typer.Typer()
cache = typer.Typer(help="Work out whether prompt caching and batch pay.", no_args_is_help=True)
app.add_typer(cache, name="cache")

_NOT_PASSED_ON = ("models", "seller", "feed", "as_json")
MinReads = Annotated[
    str, typer.Option(metavar="N", help="Advise a paid write only at this many reads per write.")
]


def _rate(help_text: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="USD", help=help_text)
    return option


@cache.command()
def plan(
    context: typer.Context,
    models: Annotated[list[str], typer.Argument(metavar="MODEL...")],
    prefix: Annotated[int, typer.Option(help="Tokens that the calls share.")],
    calls: Annotated[int, typer.Option(help="How many calls.")],
    output: Annotated[int, typer.Option(help="Output tokens per call.")],
    fresh: Annotated[int, typer.Option(help="Input tokens per call after the prefix.")] = 0,
    variants: Annotated[int, typer.Option(help="Different prefixes that share the calls.")] = 1,
    calls_per_hour: Annotated[
        str | None, typer.Option(metavar="N", help="The request rate, to account for expiry.")
    ] = None,
    evenly: Annotated[
        bool, typer.Option("--evenly", help="Calls come on a schedule, not at random.")
    ] = False,
    min_reads: MinReads = "0",
    input_rate: Annotated[str | None, _rate("What if a million input tokens cost this?")] = None,
    output_rate: Annotated[str | None, _rate("What if a million output tokens cost this?")] = None,
    storage_rate: Annotated[str | None, _rate("Storing a million tokens for an hour.")] = None,
    seller: Annotated[list[str] | None, typer.Option(help="Who bills. Repeat to compare.")] = None,
    region: Annotated[str | None, typer.Option(help="The endpoint's region.")] = None,
    at: Annotated[str | None, typer.Option(metavar="DATE", help="Use that day's prices.")] = None,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare no cache, each cache lifetime, batch, and cache with batch."""
    from ratecard.cache import plan_cache
    from ratecard.cli.cache_report import print_plans

    # Every other option is the argument of `plan_cache` that has its name.
    given = {name: value for name, value in context.params.items() if name not in _NOT_PASSED_ON}
    sellers: list[str | None] = [*(seller or ())] or [None]
    with open_table(feed) as table:
        plans = [plan_cache(m, seller=s, table=table, **given) for m in models for s in sellers]
    if as_json:
        print_json({"currency": "USD", "plans": [one.to_json() for one in plans]})
    else:
        print_plans(plans)


@cache.command()
def audit(
    logs: log_input.LogsArgument = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD", help="What names a prefix, if not prefix_version."),
    ] = None,
    min_reads: MinReads = "0",
    log_format: log_input.LogFormatOption = None,
    model: log_input.ModelOption = None,
    seller: SellerOption = None,
    tier: log_input.TierOption = None,
    region: log_input.RegionOption = None,
    alias: AliasOption = None,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say for each prefix in a log whether caching paid. Exits 1 if a row could not be priced."""
    from ratecard.cache.audit import Audit
    from ratecard.cache.workload import amount
    from ratecard.cli.cache_report import print_audit
    from ratecard.logs.api import field_names
    from ratecard.logs.biller import Defaults
    from ratecard.logs.logs import read_logs

    names = field_names(by) or ["prefix_version"]
    with open_table(feed, alias) as table, log_input.reading_logs():
        margin = amount(min_reads, "--min-reads") or Decimal(0)
        result = Audit(table, names, Defaults(model, seller, tier, region), margin)
        paths = log_input.named(logs)
        for log, entries in read_logs(paths, log_format, names, log_input.with_progress):
            result.add(log, entries)
    findings = result.findings()
    if as_json:
        print_json(result.to_json(findings))
    elif findings:
        print_audit(result, findings)
    for place, name in enumerate(result.by):
        if findings and all(found.version[place] is None for found in findings):
            err.print(f"warning: no record has a {name}; --by names the field", style="yellow")
    log_input.finish(result.unpriced)
