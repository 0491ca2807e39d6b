"""The options that every reading command shares, and the table they open."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from ratecard import PriceTable, RatecardError, StalePriceTableWarning
from ratecard.cli.console import err, fail
from ratecard.feedfile.staleness import stale_message

FeedOption = Annotated[
    str | None,
    typer.Option(
        "--feed",
        metavar="FILE|URL",
        envvar="RATECARD_FEED",
        help="Read this feed instead of the bundled one.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ModelArgument = Annotated[str, typer.Argument(help="A model's id, as it appears in your logs.")]
SellerOption = Annotated[
    str | None, typer.Option("--seller", help="Who bills the call, where the id does not say.")
]
AliasOption = Annotated[
    list[str] | None,
    typer.Option("--alias", metavar="NAME=MODEL", help="Price a deployment's name as a model."),
]


def pairs(settings: Sequence[str] | None, option: str, form: str = "NAME=VALUE") -> dict[str, str]:
    """Read a repeated option whose values have a `=`."""
    found = {}
    for setting in settings or ():
        name, _, value = setting.partition("=")
        if not (name and value):
            fail(f"{option} takes {form}, not {setting!r}", 2)
        found[name] = value
    return found


@contextmanager
def open_table(feed: str | None, aliases: Sequence[str] | None = None) -> Iterator[PriceTable]:
    """Give the table to a command, and end it with a message if the client raises."""
    try:
        table = PriceTable() if feed is None else PriceTable.load(feed)
        for name, model in pairs(aliases, "--alias", "NAME=MODEL").items():
            table.register_alias(name, model)
        if table.is_stale:
            err.print(f"warning: {stale_message(table.date)}", style="yellow")
        with warnings.catch_warnings(action="ignore", category=StalePriceTableWarning):
            yield table
    except RatecardError as error:
        fail(error)
