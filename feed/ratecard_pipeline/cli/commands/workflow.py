"""`ratecard workflow`: the steps of the GitHub workflows, which ship and change with them."""

import json
import os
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
    routine = "routine"  # the same as `always`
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
def build(store: options.Store, keep_captures: Annotated[Path, typer.Option()]) -> None:
    """Update the store, with the arguments in $RATECARD_BUILD_ARGS."""
    from ratecard_pipeline.cli.commands.build import app as build_app
    from ratecard_pipeline.github import captures, update

    with _reported():
        more = update.build_arguments(os.environ.get("RATECARD_BUILD_ARGS", ""))
    kept = ("--keep-captures", str(keep_captures), "--captures-url", captures.address())
    words = ["--no-publish", "--deadline", "300", "--store", str(store), *kept, *more]
    build_app(words, prog_name="ratecard build")


@steps.command()
def keep(folder: Path) -> None:
    """Push the folder's captures to their branch."""
    from ratecard_pipeline.github import captures

    with _reported():
        out.print(captures.keep(folder))


@steps.command()
def propose(store: options.Store, auto_merge: AutoMerge = AutoMerge.never) -> None:
    """Commit the rebuilt store, open a pull request or merge, and list the open questions."""
    from ratecard_pipeline.github import questions, update

    with _reported():
        out.print(update.propose(store, auto_merge=auto_merge is not AutoMerge.never))
        asked = json.loads((store / "prices.json").read_bytes()).get("questions", [])
        out.print(questions.keep_current(asked, store))


@steps.command()
def health(store: options.Store, auto_merge: AutoMerge = AutoMerge.never) -> None:
    """Exit 1 if something needs the operator."""
    from ratecard.model.times import today
    from ratecard_pipeline.github.health import faults

    with _reported():
        found = list(faults(store, today(), auto_merge=auto_merge is not AutoMerge.never))
    for fault in found:
        err.print(f"::error::{fault.replace('%', '%25')}")
    raise typer.Exit(1 if found else 0)


@steps.command()
def prepare(folder: Path, store: options.Store) -> None:
    """Put the released snapshots that the site keeps in the folder, and print the site's URL."""
    from ratecard_pipeline.github import releases, tools, update

    with _reported():
        update.check_store(store)
        releases.gather(folder, releases.released())
        out.print(tools.site_url())


@steps.command()
def release(folder: Path) -> None:
    """Release the published folder's snapshot."""
    from ratecard_pipeline.github import releases

    with _reported():
        out.print(releases.release(folder))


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
