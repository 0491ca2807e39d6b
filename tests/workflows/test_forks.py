"""A fork's first day, and how a running one takes upstream's changes."""

import json
import re
import shutil

import pytest

from ratecard import PriceTable
from support.daily_job import STORE, DailyJob, input_rate
from support.github import PROJECT, StepFailed
from support.server import Reply

OLD_STORE = "feed/ratecard/data"


def test_a_new_fork_publishes_the_bundled_feed_and_starts_its_store_from_it(github, server):
    job, bundled = DailyJob(github, server), PriceTable()
    with github.editing() as checkout:
        (checkout / "README.md").write_text("A fork")
    github.run_workflow("publish.yml")
    assert job.live()["models"] == dict(bundled.rows.items())

    # That run left a new store in its checkout, which differs in nothing from what is live.
    propose = f"ratecard workflow propose {STORE}"
    assert "Merged into main" in github.shell(
        propose, github.checkouts["publish.yml"], GH_TOKEN="t"
    )
    assert (github.state["pulls"], job.feed_on("main")["date"]) == ([], bundled.date)


def test_a_fork_with_the_old_store_upgrades_by_the_docs(github, server, tmp_path):
    job, released = DailyJob(github, server), PROJECT / "tests/released/ca61c18/store"
    with github.editing() as checkout:
        (checkout / OLD_STORE).mkdir(parents=True)
        for name in ("prices.json", "accepted.json", "corrections.toml"):
            (checkout / OLD_STORE / name).write_text("# as upstream bundled it\n")
    upstream = github.clone()
    (upstream / "feed/store").mkdir()
    github.git("mv", f"{OLD_STORE}/corrections.toml", "feed/store", cwd=upstream)
    github.git("rm", "-q", f"{OLD_STORE}/accepted.json", cwd=upstream)
    (upstream / OLD_STORE / "prices.json").write_text("a newer bundled feed")
    github.git("commit", "-qam", "Release", cwd=upstream)
    with github.editing() as checkout:
        shutil.copytree(released, checkout / OLD_STORE, dirs_exist_ok=True)
    merged = {"number": 1, "state": "merged", "head": "ratecard/update", "base": "main"}
    github.state |= {"pulls": [merged | {"isCrossRepository": False}]}
    for name in ("update.yml", "publish.yml"):
        with pytest.raises(StepFailed, match="stores/acme holds no store"):
            github.run_workflow(name)

    fork, docs = github.clone(), (PROJECT / "docs/publishing.md").read_text()
    recipe = re.search(r"git fetch upstream\n.*?git push", docs, re.DOTALL)[0]
    for setting in (("user.name", "Operator"), ("user.email", "operator@example.org")):
        github.git("config", *setting, cwd=fork)
    github.git("remote", "add", "upstream", upstream, cwd=fork)
    github.shell(recipe.replace("OWNER", "acme"), fork)
    assert not github.git("diff", "upstream/main", "HEAD", "--", "feed", cwd=fork)

    github.variables["RATECARD_AUTO_MERGE"] = "routine"
    github.env["TODAY"] = "2026-04-02"
    job.serve(reply=Reply(status=404))
    github.run_workflow("publish.yml", "push")
    assert {run["conclusion"] for run in github.state["runs"][2:]} == {"success"}
    history = job.live("history.json")["models"]
    for name, periods in json.loads((released / "history.json").read_text())["models"].items():
        assert [(p["from"], p["rates"]) for p in history[name]] == [
            (p["from"], p["rates"]) for p in periods
        ]
    assert input_rate(job.live(), "acme/acme-1") == "3"  # the fork's own correction
    assert "observations" not in github.git("ls-tree", f"main:{STORE}")

    # From now on, upstream's own job and fixes merge as they are.
    shutil.copytree(released, upstream / "stores/upstream")
    (upstream / "feed/store/corrections.toml").write_text("# a fix")
    github.shell("git add -A", upstream)
    github.git("commit", "-qm", "Fix", cwd=upstream)
    github.shell("git pull -q; git pull -q --no-rebase --no-edit upstream main; git push", fork)
    assert "was released before" in github.run_workflow("publish.yml", "push")
