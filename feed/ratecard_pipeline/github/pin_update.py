"""The reusable Action: a pull request in a repository whose pinned prices have moved."""

from pathlib import Path

from ratecard import PriceTable
from ratecard.drift.markdown import as_markdown
from ratecard.drift.outline import outline, summary
from ratecard.drift.pin_check import PinCheck
from ratecard.pins.pins import choice_of, pin_document
from ratecard.pins.upkeep import write_pin
from ratecard_pipeline.github.rolling import RollingPull, commit
from ratecard_pipeline.github.tools import BOT_EMAIL, git


def propose_pin(
    path: Path, pin: PriceTable, table: PriceTable, branch: str, check: PinCheck
) -> str:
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
