"""The workflows' steps as commands. What a step returns is printed."""

import re
from pathlib import Path

import typer

from ratecard.cli.console import fail, out
from ratecard.cli.drift_output import read_pin, read_table
from ratecard.pins.upkeep import pin_drift
from ratecard_pipeline.github import captures, health, pin_update, questions, releases, update

steps = typer.Typer(result_callback=out.print, pretty_exceptions_enable=False)
for step in (
    *(update.resume, update.build, captures.keep, update.propose, questions.ask, health.check),
    *(releases.prepare, releases.release),
):
    steps.command()(step)


@steps.command()
def propose_pin(file: Path, branch: str = "", feed: str = "", shutdown_within: str = "") -> str:
    """Open a pull request if a pinned price has moved. Exit 1 if a pinned model ends too soon."""
    # An Action's input that is not set arrives as the empty text.
    if not re.fullmatch(r"\d{0,4}", shutdown_within):
        fail(f"shutdown-within is a number of days, not {shutdown_within!r:.40}", 2)
    pin = read_pin(file)
    if not (feed := feed or pin.header.get("url", "")):
        fail(f"{file} names no URL of its feed; set the Action's `feed` input")
    table = read_table(feed)
    check = pin_drift(pin, table, int(shutdown_within) if shutdown_within else None)
    done = pin_update.propose_pin(file, pin, table, branch, check)
    return fail(f"{check.too_soon_text()}. {done}") if check.too_soon else done
