"""`ratecard verify`"""

import os
from pathlib import Path
from typing import Annotated

import typer

from ratecard.cli.console import fail, out, print_json
from ratecard.cli.feed_option import JsonOption
from ratecard.model.money import plain, spelled

app = typer.Typer()


@app.command()
def verify(
    receipts: Annotated[Path, typer.Argument(exists=True, dir_okay=False, metavar="FILE")],
    key_env: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Check signatures with the key in this variable."),
    ] = None,
    head: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="A hash noted earlier, which the chain must still hold."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Check the spend guard's receipts, and name the first entry that was altered."""
    from ratecard.guard import ReceiptError, verify_receipts

    key = None
    if key_env is not None and not (key := os.environ.get(key_env)):
        fail("--key-env names a variable that is empty or not set", 2)
    try:
        chain = verify_receipts(receipts, key=key, head=head)
    except ReceiptError as error:
        if as_json:
            print_json({"intact": False, "entry": error.entry, "error": str(error)})
        fail(error)
    signatures = "checked" if key else "not checked" if chain.signed else "none"
    if as_json:
        return print_json({"intact": True, **spelled(chain._asdict()), "signatures": signatures})
    outcomes = ", ".join(f"{count:,} {name!s:.20}" for name, count in chain.outcomes.items())
    unknown = f", and {chain.unknown_costs:,} of unknown cost" if chain.unknown_costs else ""
    out.print(f"The chain is intact. Entries: {outcomes or 'none'}")
    out.print(f"Cost: ${plain(chain.cost)}{unknown}")
    out.print(f"Signatures: {signatures}" + " (pass --key-env)" * (signatures == "not checked"))
    return out.print(f"Head: {chain.head}")
