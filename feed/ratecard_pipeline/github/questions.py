"""The one issue in which the open questions stand."""

import json
from pathlib import Path

from ratecard.drift.decision_sections import question_table
from ratecard.drift.escaping import quoted
from ratecard.drift.layout import Outline, as_markdown
from ratecard.wording.prices import UNITS_NOTE, counted
from ratecard_pipeline.github.tools import gh, gh_api, gh_json

_LABEL = "ratecard-questions"
_INTRO = "These keep their published prices until someone answers. No other row waits for them."
_HOW = (
    "To answer, run the command in a checkout, or `ratecard reject ID --store {0}` to keep our "
    "price. Then commit and push, to the update's branch if its pull request is open. "
    "`ratecard review --store {0}` shows every rate. Each update rewrites this issue."
)


def ask(store: Path) -> str:
    """An edit notifies nobody, so a new question also gets a comment."""
    questions = json.loads((store / "prices.json").read_bytes()).get("questions", [])
    count = counted(len(questions), "open question")
    if not gh_api("repos/{owner}/{repo}")["has_issues"]:
        turn_on = "turn on Issues under Settings > General to follow them"
        return f"::warning title=Issues are off::{count}; {turn_on}" if questions else count
    found = gh_json(
        "issue", "list", "--label", _LABEL, "--state", "all", fields="number,state,body"
    )
    table = question_table("Questions", questions, store.as_posix())
    body = as_markdown(Outline(count, _INTRO, [table], [], f"{_HOW.format(store)} {UNITS_NOTE}."))
    text = ("--title", f"Prices to review: {count}", "--body-file", "-")
    if not found:
        if questions:
            gh("label", "create", _LABEL, "--force")
            gh("issue", "create", "--label", _LABEL, *text, stdin=body)
        return count
    number, was_open, old = str(found[0]["number"]), found[0]["state"] == "OPEN", found[0]["body"]
    if body != old:
        gh("issue", "edit", number, *text, stdin=body)
    names = (f"`{quoted(question['id'])}`" for question in questions)
    if new := [name for name in names if name in body and name not in old]:
        if not was_open:
            gh("issue", "reopen", number)
        gh("issue", "comment", number, "--body-file", "-", stdin=f"New: {', '.join(new)}")
    elif was_open and not questions:
        gh("issue", "close", number)
    return count
