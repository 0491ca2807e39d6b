"""The reusable Action: a pull request in a repository whose pinned prices have moved."""

import re
from pathlib import Path

from ratecard import PriceTable
from ratecard.cli.console import fail
from ratecard.cli.drift_output import read_pin, read_table
from ratecard.drift.layout import as_markdown
from ratecard.drift.outline import outline, summary
from ratecard.drift.pin_check import PinCheck
from ratecard.pins.pins import choice_of, pin_document
from ratecard.pins.upkeep import pin_drift, write_pin
from ratecard_pipeline.github.rolling import RollingPull, commit
from ratecard_pipeline.github.tools import BOT_EMAIL, git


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
    done = _propose(file, pin, table, branch, check)
    return fail(f"{check.too_soon_text()}. {done}") if check.too_soon else done


def _propose(path: Path, pin: PriceTable, table: PriceTable, branch: str, check: PinCheck) -> str:
    """A shutdown date or an announced price opens the pull request too, as the pin holds them."""
    pull = RollingPull(branch)
    pull.fetch()
    if pull.number and git("log", "-1", "--format=%ce", pull.tip) != BOT_EMAIL:
        return f"Pull request {pull.number} has a person's commit, and is left as it is"
    if not (check.found or check.shutdowns or check.other_announcements):
        pull.close()
        return "No pinned price has moved"
    write_pin(pin_document(table, choice_of(pin, table), pin), path)
    commit(path, f"Update the pinned prices to {table.date}", summary(check))
    pull.show(f"Pinned prices: {summary(check)}", as_markdown(outline(check)))
    return f"Pull request {pull.number} waits for review"
