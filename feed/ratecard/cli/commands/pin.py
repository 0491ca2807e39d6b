"""`ratecard pin`: keep prices in another project's repository."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from ratecard import PriceTable, RatecardError
from ratecard.cli.console import err, fail
from ratecard.cli.drift_output import (
    DRIFT,
    ERROR,
    Format,
    FormatOption,
    ShutdownWithinOption,
    print_drift,
    read_pin,
    read_table,
)
from ratecard.cli.feed_option import FeedOption, JsonOption, SellerOption
from ratecard.text import printable
from ratecard.wording.prices import counted

app = typer.Typer()


@app.command()
def pin(
    models: Annotated[
        list[str] | None, typer.Argument(metavar="[MODEL]...", help="Without any, the whole feed.")
    ] = None,
    to: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="The pinned file.")
    ] = Path("ratecard.pin.json"),
    feed: FeedOption = None,
    seller: SellerOption = None,
    history: Annotated[
        bool, typer.Option("--history", help="Include past prices, for pricing old calls.")
    ] = False,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 if a pinned price has moved.")
    ] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Pin the file's models again, and add any named.")
    ] = False,
    shutdown_within: ShutdownWithinOption = None,
    form: FormatOption = Format.text,
    as_json: JsonOption = False,
) -> None:
    """Write a small feed of these models; or check it against a feed, or update it."""
    from ratecard.feedfile.files import write_feed
    from ratecard.pins import pins

    if check and (update or models):
        fail("--check takes no model and no --update; name the pinned file with --to", ERROR)
    if shutdown_within is not None and not check:
        fail("--shutdown-within goes with --check", ERROR)
    if history and (check or update):
        fail("--history is for a new pin; an updated one keeps what it had", ERROR)
    if feed and Path(feed).resolve() == to.resolve():
        fail(f"{to} cannot be both the feed and the pin", ERROR)
    pinned = read_pin(to) if check or (update and (to.exists() or not models)) else None
    table = read_table(feed)
    origin = f"{feed or 'the bundled feed'} ({table.date})"
    try:
        ids = {model: table.resolve(model, seller=seller) for model in models or ()}
        if pinned:
            drift = pins.pin_drift(pinned, table, shutdown_within)
            print_drift(drift, Format.json if as_json else form)
            if check:
                err.print(f"Checked {to} against {origin}")
                if drift.too_soon:
                    fail(drift.too_soon_text(), DRIFT)
                raise typer.Exit(DRIFT if drift.found else 0)
        made = (
            pins.renewed(pinned, table, ids)
            if pinned
            else pins.make_pin(table, ids, history=history)
        )
        dropped = set() if pinned else _ids_in(to) - {*made.rows, *made.unit_rows}
        write_feed(made, to)
    except RatecardError as error:
        fail(error, ERROR)
    ids_pinned = {*made.rows, *made.unit_rows}
    if dropped:
        gone = f"{counted(len(dropped), 'row')} that {to} had, such as {min(dropped)}"
        err.print(printable(f"warning: this pin drops {gone}; --update adds to a pin"))
    if made.header["pin"]["subset"]:
        for note in pins.warnings(made):
            err.print(printable(f"note: {note}"))
    size = f"{to.stat().st_size:,} bytes"
    err.print(f"Pinned {counted(len(ids_pinned), 'row')} from {origin} in {to} ({size})")


def _ids_in(path: Path) -> set[str]:
    with suppress(RatecardError):
        old = PriceTable.load(path)
        return {*old.rows, *old.unit_rows}
    return set()
