"""`ratecard workflow`: the steps of the GitHub workflows, which ship and change with them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ratecard import RatecardError
from ratecard.cli.console import err, fail, out
from ratecard_pipeline.cli import options

steps = typer.Typer(help="Steps of the GitHub workflows. Run them at a checkout's root.")
app = typer.Typer()
app.add_typer(steps, name="workflow", hidden=True)


class AutoMerge(StrEnum):
    never = "never"
    routine = "routine"
    always = "always"


@contextmanager
def _reported() -> Iterator[None]:
    from ratecard_pipeline.github.tools import WorkflowError

    try:
        yield
    except (WorkflowError, RatecardError, OSError) as error:
        fail(error)


@steps.command()
def resume(store: options.Store) -> None:
    """Take over the store of the open pull request."""
    from ratecard_pipeline.github import update

    with _reported():
        out.print(update.resume(store))


@steps.command()
def propose(store: options.Store, auto_merge: AutoMerge = AutoMerge.never) -> None:
    """Commit the rebuilt store, and open a pull request or merge."""
    from ratecard_pipeline.github import update

    with _reported():
        drift = update.store_drift(store)
        routine = auto_merge is AutoMerge.routine and not drift.needs_decision
        unattended = routine or auto_merge is AutoMerge.always or not drift.found
        out.print(update.propose(store, drift, unattended=unattended))


@steps.command()
def health(store: options.Store) -> None:
    """Exit 1 if a source keeps failing."""
    from ratecard.model.times import today
    from ratecard_pipeline.github import update

    with _reported():
        failures = update.long_failures(json.loads((store / "prices.json").read_bytes()), today())
    for failure in failures:
        err.print(f"::error title=A source keeps failing::{failure.replace('%', '%25')}")
    raise typer.Exit(1 if failures else 0)


@steps.command()
def release(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    repository_url: Annotated[str, typer.Option(metavar="URL")],
) -> None:
    """Release the published folder's snapshot, and add the earlier ones that the site keeps."""
    from ratecard_pipeline.github import releases

    with _reported():
        out.print(releases.release(folder, repository_url))


@steps.command()
def propose_pin(
    file: Path, branch: Annotated[str, typer.Option()], feed: str = "", shutdown_within: str = ""
) -> None:
    """Open a pull request if a pinned price has moved. Exit 1 if a pinned model ends too soon."""
    from ratecard.cli.drift_output import read_pin, read_table
    from ratecard.pins.upkeep import pin_drift
    from ratecard_pipeline.github import pin_update

    # An Action's input that is not set arrives as the empty text.
    if not re.fullmatch(r"\d{0,4}", shutdown_within):
        fail(f"shutdown-within is a number of days, not {shutdown_within!r:.40}", 2)
    pin = read_pin(file)
    if not (feed := feed or pin.header.get("url", "")):
        fail(f"{file} names no URL of its feed; set the Action's `feed` input")
    with _reported():
        table = read_table(feed)
        check = pin_drift(pin, table, int(shutdown_within) if shutdown_within else None)
        out.print(pin_update.propose_pin(file, pin, table, branch, check))
    if check.too_soon:
        fail(check.too_soon_text())
