"""`ratecard pin`: keep prices in another project's repository."""

from pathlib import Path
from typing import Annotated

import typer

from ratecard import RatecardError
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
from ratecard.feedfile.places import is_url, public, shown
from ratecard.text import printable
from ratecard.wording.prices import counted

app = typer.Typer()


@app.command()
def pin(
    models: Annotated[
        list[str] | None, typer.Argument(metavar="[MODEL]...", help="Without any, the whole feed.")
    ] = None,
    to: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="The pin. One that exists grows.")
    ] = Path("ratecard.pin.json"),
    feed: FeedOption = None,
    seller: SellerOption = None,
    flat: Annotated[
        bool, typer.Option("--flat", help="Work out every rate, for a reader with no library.")
    ] = False,
    discounts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Negotiated prices, as `report` takes them.")
    ] = None,
    history: Annotated[
        bool | None, typer.Option(help="Carry past prices, as a new pin does.", show_default=False)
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="MODEL", help="Drop a model. Repeatable.")
    ] = None,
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
    """Write a small feed of these models; or check it against its feed, or update it."""
    from ratecard.pins.negotiated import read_discounts
    from ratecard.pins.pins import Choice, choice_of, pin_document
    from ratecard.pins.upkeep import pin_drift, warnings, write_pin

    if check and (update or models or remove or discounts or history is not None):
        fail("--check takes no model and no option that writes; name the pin with --to", ERROR)
    if shutdown_within is not None and not check:
        fail("--shutdown-within goes with --check", ERROR)
    if feed and not is_url(feed) and Path(feed).resolve() == to.resolve():
        fail(f"{to} cannot be both the feed and the pin", ERROR)
    has_content = to.exists() and to.stat().st_size
    old = read_pin(to) if has_content or check or remove or (update and not models) else None
    feed = feed or (old.header.get("url") if old else None)
    if old and remove and not (update or models or discounts or history):
        table, feed = old, str(to)  # Dropping a model moves no other price.
    else:
        table = read_table(feed)
    origin = f"{shown(feed) if feed else 'the bundled feed'} ({table.date})"
    try:
        ids = {model: table.resolve(model, seller=seller) for model in models or ()}
        drift = pin_drift(old, table, shutdown_within) if old and old is not table else None
        if drift:
            print_drift(drift, Format.json if as_json else form)
        if drift and check:
            err.print(f"Checked {to} against {origin}")
            if drift.too_soon:
                fail(drift.too_soon_text(), DRIFT)
            raise typer.Exit(DRIFT if drift.found else 0)
        choice = Choice(ids)
        if old:
            choice = choice_of(old, table, [old.resolve(m, seller=seller) for m in remove or ()])
            choice = choice._replace(models={**choice.models, **ids} if choice.models else {})
        choice = Choice(
            choice.models,
            choice.history if history is None else history,
            choice.flat or flat,
            read_discounts(discounts, table) if discounts else choice.discounts,
        )
        document = pin_document(table, choice, old)
        if feed and is_url(feed):
            document.setdefault("url", public(feed))
        made = write_pin(document, to)
    except RatecardError as error:
        fail(error, ERROR)
    for note in warnings(made) if choice.models else ():
        err.print(printable(f"note: {note}"))
    size = counted(len(made.all_rows), "row")
    if choice.discounts:
        size += f", {sum('negotiated' in row for row in made.all_rows.values()):,} negotiated,"
    err.print(f"Pinned {size} from {origin} in {to} ({to.stat().st_size:,} bytes)")
