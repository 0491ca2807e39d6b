"""What needs the operator. GitHub tells nobody of a failed run that the job itself started."""

import json
import time
from collections.abc import Iterator
from pathlib import Path

from ratecard.drift.escaping import quoted
from ratecard.drift.needs_review import OUTAGE_DAYS
from ratecard.model import times
from ratecard.model.row import Day
from ratecard.model.times import days_between
from ratecard_pipeline.github import tools
from ratecard_pipeline.github.rolling import RollingPull
from ratecard_pipeline.github.tools import WorkflowError, gh_json, git
from ratecard_pipeline.github.update import BRANCH

_REVIEW_DAYS = 7
_POLLS, _POLL_SECONDS = 90, 20


def check(store: Path) -> str:
    faults = "".join(f"\n::error::{fault}" for fault in _faults(store, times.today()))
    if faults:
        raise WorkflowError(f"this feed needs its operator{faults.replace('%', '%25')}")
    return "Nothing needs the operator"


def _faults(store: Path, today: Day) -> Iterator[str]:
    if (run := _last_publish()) and run["conclusion"] != "success":
        yield f"The last publish ended with {run['conclusion'] or 'no result'}: {run['url']}"
    pull = RollingPull(BRANCH)
    if tools.merges_by_itself() or not pull.number:
        yield from _live_faults(today, pull)
    elif days_between(pull.opened, today) >= _REVIEW_DAYS:
        yield f"Pull request {pull.number} has waited since {pull.opened}, and so has the feed"
    # Count from the first failure, since a new fork's last good readings may be months old.
    for name, source in json.loads((store / "prices.json").read_bytes())["sources"].items():
        if (since := source.get("failing_since")) and days_between(since, today) >= OUTAGE_DAYS:
            why = quoted(source.get("error") or source.get("unread"))
            yield f"The source {name} has failed since {since}: {why}"


def _last_publish() -> dict[str, str] | None:
    """Wait for the run that publishes what the job merged, so that the verdict is today's."""
    tip, committer = git("log", "-1", "--format=%H %ce", "@{upstream}").split(" ", 1)
    fields = "status,conclusion,headSha,url"
    for _ in range(_POLLS):
        runs = gh_json("run", "list", "--workflow", "publish.yml", fields=fields)
        started = committer != tools.BOT_EMAIL or any(run["headSha"] == tip for run in runs)
        if started and all(run["status"] == "completed" for run in runs[:1]):
            break
        time.sleep(_POLL_SECONDS)
    return next(iter(runs), None)


def _live_faults(today: Day, pull: RollingPull) -> Iterator[str]:
    url = f"{tools.site_url()}prices.json"
    try:
        day = json.loads(tools.fetch(url))["date"]
    except (WorkflowError, ValueError):
        yield f"The live feed cannot be read at {url}"
        return
    if days_between(day, today) > OUTAGE_DAYS:
        why = f", and pull request {pull.number} could not be merged" if pull.number else ""
        yield f"The live feed is from {day}{why}"
