"""From a source's new price to a stranger who checks it, with only the feed's URL."""

import pytest

from support.daily_job import fetch
from support.github import StepFailed
from support.tiny_source import litellm_table

CAPTURES = "ratecard/captures"
RISE = {"gpt-4o": ("openai", "3", "12")}
NEW = {"gpt-5": ("openai", "1.25", "10")}
CUT = {"gpt-4o": ("openai", "2", "8")}


def test_a_stranger_checks_a_price_against_the_kept_capture(github, job, tmp_path):
    def evidence(*words):
        feed = f"{github.site}prices.json"
        return github.shell(f"ratecard evidence gpt-4o --feed {feed} {' '.join(words)}", tmp_path)

    github.variables["RATECARD_AUTO_MERGE"] = "routine"
    for day, changes in enumerate((RISE, RISE, RISE | NEW, CUT), 1):
        job.update(day, changes)
    url = job.live()["sources"]["litellm"]["capture"]["url"]
    assert fetch(url) == litellm_table(CUT)
    assert '"input_cost_per_token": 2e-06' in evidence()
    assert '"input_cost_per_token": 3e-06' in evidence("--at 2025-01-03")

    earlier, _, path = github.git("ls-tree", "-r", "--name-only", CAPTURES).split()
    fetched = github.git(
        "cat-file", "--batch-all-objects", "--batch-check", cwd=github.checkouts["update.yml"]
    )
    assert github.git("rev-parse", f"{CAPTURES}:{path}").strip() in fetched
    assert github.git("rev-parse", f"{CAPTURES}:{earlier}").strip() not in fetched

    with github.editing(CAPTURES) as checkout:
        (checkout / path).write_bytes(litellm_table(CUT) + b" ")
    with pytest.raises(StepFailed, match="altered"):
        evidence()
    with github.editing(CAPTURES) as checkout:
        (checkout / path).unlink()
    with pytest.raises(StepFailed, match="missing"):
        evidence()


def test_no_feed_names_a_capture_that_could_not_be_pushed(github, job):
    hook = github.remote / "hooks/update"
    hook.write_text(f'#!/bin/sh\n[ "$1" != refs/heads/{CAPTURES} ]\n')
    hook.chmod(0o755)
    with pytest.raises(StepFailed, match="git push failed"):
        job.update(1, RISE)
    assert github.git("branch").split() == ["*", "main"]
