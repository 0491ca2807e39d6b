"""`ratecard cost`: price one call."""

from typing import Annotated

import typer

from ratecard import Usage
from ratecard.cli.console import fail, out, print_json
from ratecard.cli.feed_option import (
    FeedOption,
    JsonOption,
    ModelArgument,
    SellerOption,
    open_table,
    pairs,
)
from ratecard.cli.tables import print_notes, print_table
from ratecard.model.money import plain
from ratecard.text import printable
from ratecard.usage.counts import UNITS
from ratecard.wording.evidence import status_text

app = typer.Typer()
_OTHER_PRICES = {"past": "an earlier price", "announced": "an announced price"}


@app.command()
def cost(
    model: ModelArgument,
    input_: Annotated[int, typer.Option("--input", help="Input tokens, with cache reads.")] = 0,
    output: Annotated[int, typer.Option(help="Output tokens, with reasoning.")] = 0,
    cache_read: Annotated[int, typer.Option(help="How many of --input were cache reads.")] = 0,
    cache_write: Annotated[
        int, typer.Option(help="Tokens written at the default lifetime, apart from --input.")
    ] = 0,
    cache_write_1h: Annotated[int, typer.Option(help="Further tokens written for 1 hour.")] = 0,
    cache_write_12h: Annotated[int, typer.Option(help="Further tokens written for 12 hours.")] = 0,
    reasoning: Annotated[int, typer.Option(help="How many of --output were reasoning.")] = 0,
    input_audio: Annotated[int, typer.Option(help="How many of --input were audio.")] = 0,
    output_audio: Annotated[int, typer.Option(help="How many of --output were audio.")] = 0,
    web_searches: Annotated[int, typer.Option(help="Web searches made.")] = 0,
    units: Annotated[
        list[str] | None,
        typer.Option(
            "--unit", metavar="NAME=COUNT", help=f"One of {', '.join(UNITS)}. Repeatable."
        ),
    ] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="NAME=VALUE", help="Such as size=1024x1024. Repeatable."),
    ] = None,
    seller: SellerOption = None,
    tier: Annotated[str | None, typer.Option(help="Such as batch, flex or priority.")] = None,
    region: Annotated[str | None, typer.Option(help="Such as us, eu or eu-west-1.")] = None,
    at: Annotated[
        str | None, typer.Option(help="The day or time of the call, in ISO 8601.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Refuse to derive a rate.")] = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Accept a cost that leaves something out.")
    ] = False,
    feed: FeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Price one call, and show the addends."""
    if cache_write < 0:  # The sum below would hide it.
        fail(f"impossible counts: --cache-write is {cache_write}")
    usage = Usage(
        input_,
        output,
        cache_read,
        cache_write + cache_write_1h + cache_write_12h,
        reasoning,
        cache_write_1h_tokens=cache_write_1h,
        cache_write_12h_tokens=cache_write_12h,
        input_audio_tokens=input_audio,
        output_audio_tokens=output_audio,
        web_searches=web_searches,
        units=pairs(units, "--unit"),  # type: ignore[arg-type]  # the client reads the text
    )
    if not any(usage):
        fail("give the call's tokens, such as --input 1000 --output 200, or --unit images=1", 2)
    with open_table(feed) as table:
        bill = table.cost(
            model,
            usage,
            seller=seller,
            tier=tier,
            region=region,
            at=at,
            strict=strict,
            estimate=estimate,
            options=pairs(options, "--option"),
        )
    if as_json:
        return print_json(bill.to_json())
    rows = [(name, f"{count:,}", plain(rate), plain(usd)) for name, count, rate, usd in bill.lines]
    rows.append(("known part" if bill.missing else "total", "", "", plain(bill.total)))
    print_table(("", "count", "rate", "USD"), rows, right=range(1, 3))
    origin = bill.provenance
    row = table.rows.get(bill.row_id) or table.unit_rows[bill.row_id]
    status = _OTHER_PRICES.get(origin.status) or status_text(row, table.header)
    conditions = f"{bill.quote.tier}, {bill.quote.region or 'global'}"
    dated = f"from {origin.source}, as of {origin.as_of or 'an unknown date'}"
    out.print(printable(f"{bill.row_id} ({conditions}) {dated}; {status}"))
    return print_notes(bill.notes)
