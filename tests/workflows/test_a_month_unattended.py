"""Thirty days of the workflows' own steps, with auto-merge on and nobody there."""

import re
from collections import Counter

from ratecard.model.times import days_after
from support.daily_job import SEEDED, input_rate
from support.github import StepFailed
from support.server import Reply

# What the source starts to say, by day. The cut of day 12 comes while the typo is held.
TRUE = {
    3: {"gpt-4o": ("openai", "1.25", "5")},
    6: {"gpt-5": ("openai", "1.25", "10")},
    12: {"claude-haiku-4-5": ("anthropic", "0.8", "4")},
    25: {"groq/qwen3-32b": ("groq", "0.2", "0.4")},
}
TYPO, TYPO_DAYS = {"gpt-4.1": ("openai", "200", "800")}, range(9, 19)
DOWN_DAYS, FAILED_DEPLOY = range(20, 24), 25


def test_a_month(github, job):
    github.variables["RATECARD_AUTO_MERGE"] = "routine"
    github.filters_clones = False
    true, alerts = {"gpt-4.1": ("openai", "2", "8")}, {}
    for day in range(1, 31):
        true |= TRUE.get(day, {})
        github.deploys_take_effect = day != FAILED_DEPLOY
        down = Reply(status=404) if day in DOWN_DAYS else None
        try:
            job.update(day, true | (TYPO if day in TYPO_DAYS else {}), down)
        except StepFailed as failure:
            alerts[day] = re.findall("::error::(.*)", str(failure)) or str(failure)

        live = job.live()
        if day != FAILED_DEPLOY:
            assert {m: input_rate(live, m) for m in true} == {m: p[1] for m, p in true.items()}, day
            assert down or live["date"] == days_after(SEEDED, day)
        asked = [issue["body"] for issue in github.state["issues"] if issue["state"] == "OPEN"]
        assert len(asked) == (day in TYPO_DAYS), day
        assert all("200/800" in body and "ratecard accept gpt-4.1 " in body for body in asked)

    assert list(alerts) == [23, FAILED_DEPLOY], alerts
    assert "The source litellm has failed since 2025-01-21" in alerts[23][-1]
    (failed_deploy,) = alerts[FAILED_DEPLOY]
    assert failed_deploy.startswith("The last publish ended with failure: http")
    assert [p["rates"]["input"] for p in job.live("history.json")["models"]["gpt-4.1"]] == ["2"]

    state = github.state
    assert [(pull["state"], pull["title"]) for pull in state["pulls"]] == [
        ("merged", "Prices of 2025-01-04: 1 reported lab price change"),
        ("merged", "Prices of 2025-01-07: 1 addition"),
        ("merged", "Prices of 2025-01-10: 1 new question, no price changed"),
        ("merged", "Prices of 2025-01-13: 1 reported lab price change"),
        ("merged", "Prices of 2025-01-26: 1 reported host price change"),
    ]
    assert [issue["comments"] for issue in state["issues"]] == [[]]
    released = [0, *TRUE, TYPO_DAYS.start, TYPO_DAYS.stop]
    assert [tag[9:19] for tag in state["releases"]] == sorted(
        days_after(SEEDED, n) for n in released
    )
    downloads = Counter(path for path in github.requests if "/releases/" in path)
    assert {n for path, n in downloads.items() if not path.endswith("/index.json")} == {1}
