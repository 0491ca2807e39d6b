"""The workflows' own shell steps, against a local remote, a loopback source and a stand-in gh."""

import gzip
import json
import re
import shutil
from decimal import Decimal
from hashlib import sha256

import pytest
from jsonschema_rs import validate

from ratecard import PriceTable
from ratecard_schema import load_schema
from support.daily_job import BRANCH, SEEDED, STORE, fetch, input_rate
from support.github import PROJECT, StepFailed
from support.server import Reply

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")

RISE = {"gpt-4o": ("openai", "3", "12")}
JUMP = {"gpt-4.1": ("openai", "20", "80")}
CORRECTION = """
[[correction]]
id = "gpt-4o-mini"
reason = "The page says so."
evidence = "https://acme.example/pricing"
rates = { input = "0.2", output = "0.6" }
"""


def test_a_price_change_reaches_a_client_through_a_pull_request(github, job):
    table = PriceTable.load(f"{github.site}prices.json")
    usage = {"prompt_tokens": 1_000_000, "completion_tokens": 0}
    assert table.cost("gpt-4o", usage).total == Decimal("2.5")

    job.update(1, RISE)
    (pull,) = github.state["pulls"]
    assert pull["title"] == "Prices of 2025-01-02: 1 reported lab price change"
    assert "| `gpt-4o` | 2.5 → 3 (+20%) | 10 → 12 (+20%) | reported by litellm" in pull["body"]
    diff = github.git("diff", "-U0", "main", BRANCH, "--", f"{STORE}/prices.json")
    changed = re.findall(r'^([-+])"([^"]+)":', diff, re.MULTILINE)
    assert changed == [(sign, name) for name in ("date", "litellm", "gpt-4o") for sign in "-+"]
    assert input_rate(job.feed_on("main"), "gpt-4o") == "2.5"

    github.squash_merge()
    github.run_workflow("publish.yml", "push")
    table.refresh()
    assert table.cost("gpt-4o", usage).total == 3
    assert fetch(f"{github.site}prices.json") in github.attested
    assert job.live()["models"] == job.feed_on("main")["models"]

    index = job.live("snapshots/index.json")
    validate(load_schema("snapshots"), index)
    assert [entry["date"] for entry in index["snapshots"]] == ["2025-01-02", SEEDED]
    for entry in index["snapshots"]:
        for file in entry["files"].values():
            assert sha256(fetch(file["url"])).hexdigest() == file["sha256"]
            assert "path" not in file or fetch(github.site + file["path"]) == fetch(file["url"])
        assert "path" in entry["files"]["prices.json"]
    first = {name: file["url"] for name, file in index["snapshots"][1]["files"].items()}
    assert gzip.decompress(fetch(first["prices.json.gz"])) == fetch(first["prices.json"])
    assert "public/prices.json" in json.loads(fetch(first["attestation.sigstore.json"]))
    assert PriceTable.load(first["prices.json"]).cost("gpt-4o", usage).total == Decimal("2.5")

    shutil.rmtree((github.root / "cache").resolve())
    assert "was released before" in github.run_workflow("publish.yml")
    assert job.live("snapshots/index.json") == index


def test_a_pull_request_shows_the_prices_and_links_to_the_rest(github, job):
    job.update(1, RISE | {f"groq/new-{n}": ("groq", "0.3", "0.6") for n in range(60)})
    body = github.state["pulls"][0]["body"]
    assert len(body.splitlines()) < 20
    link = re.search(r"\[The whole report]\(.*/blob/(\w+)/(.*)\) also has: Added \(60\)", body)
    assert github.git("show", ":".join(link.groups())).count("`groq/new-") == 60

    checkout = github.clone()
    shutil.copy(PROJECT / ".gitattributes", checkout)
    paths = github.git("diff", "--name-only", "main", BRANCH).split()
    folds = github.git("check-attr", "linguist-generated", *paths, cwd=checkout).splitlines()
    shown = [line.partition(":")[0] for line in folds if not line.endswith(": set")]
    assert shown == [f"{STORE}/prices.json", f"{STORE}/unit-prices.json"]


def test_a_quiet_day_goes_live_with_no_pull_request_release_or_capture(github, job):
    snapshot = job.live()["snapshot"]
    job.update(1)
    assert job.live()["sources"]["litellm"]["checked"] == "2025-01-02"
    assert (job.live()["snapshot"], len(github.state["releases"])) == (snapshot, 1)
    assert (github.state["pulls"], github.git("branch").split()) == ([], ["*", "main"])
    assert "Nothing changed" in job.update(1)


def test_a_protected_main_gets_a_pull_request_and_then_an_alert(github, job):
    hook = github.remote / "hooks/update"
    hook.write_text('#!/bin/sh\n[ "$1" != refs/heads/main ]\n')
    hook.chmod(0o755)
    github.variables["RATECARD_AUTO_MERGE"] = "always"
    job.update(3)
    assert [pull["state"] for pull in github.state["pulls"]] == ["open"]
    with pytest.raises(StepFailed, match=f"live feed is from {SEEDED}, and pull request 1 could"):
        job.update(4)


def test_a_pull_request_may_wait_for_review_for_a_week(job):
    job.update(1, RISE)
    job.update(7, RISE)
    with pytest.raises(StepFailed, match="Pull request 1 has waited since 2025-01-02"):
        job.update(8, RISE)


def test_the_rolling_branch_keeps_its_readings_and_a_reviewers_decisions(github, job):
    stranger = {"number": 1, "state": "open", "head": BRANCH, "base": "main", "createdAt": ""}
    github.state |= {"pulls": [stranger | {"isCrossRepository": True}]}
    job.update(1, JUMP | RISE)
    suggested = re.search(r"`(ratecard accept .*?)`", github.state["pulls"][1]["body"])[1]
    with github.editing(BRANCH) as checkout:
        github.shell(suggested, checkout)
    with github.editing() as checkout:
        (checkout / STORE / "corrections.toml").write_text(CORRECTION)

    job.update(2, JUMP | RISE)
    theirs, ours = github.state["pulls"]
    assert "body" not in theirs
    assert "2 reported lab price changes, 1 correction" in ours["title"]
    feed = job.feed_on(BRANCH)
    rates = [input_rate(feed, model) for model in ("gpt-4.1", "gpt-4o", "gpt-4o-mini")]
    assert rates == ["20", "3", "0.2"]
    assert feed["models"]["gpt-4o"]["as_of"] == "2025-01-02"
    assert github.git("rev-list", "--count", f"main..{BRANCH}") == "1\n"
    assert [issue["state"] for issue in github.state["issues"]] == ["CLOSED"]

    with github.editing(BRANCH) as checkout:
        (checkout / "notes.md").write_text("Unfinished work")
    with pytest.raises(StepFailed, match=r"would lose its change to notes\.md"):
        job.update(3, JUMP)


def test_with_issues_off_a_question_is_a_warning(github, job):
    github.state |= {"has_issues": False}
    assert "::warning title=Issues are off::1 open question" in job.update(1, JUMP)


def test_a_new_correction_goes_live_only_through_update(github, job):
    with github.editing() as checkout:
        (checkout / STORE / "corrections.toml").write_text(CORRECTION)
    with pytest.raises(StepFailed, match="without a rebuild"):
        github.run_workflow("publish.yml")
    github.env["TODAY"] = "2025-01-02"
    github.run_workflow("publish.yml", "push")
    assert input_rate(job.live(), "gpt-4o-mini") == "0.15"
    assert input_rate(job.feed_on(BRANCH), "gpt-4o-mini") == "0.2"


def test_publish_notices_a_rewritten_release_and_clears_a_killed_runs_draft(github, job):
    (tag,) = released = github.state["releases"]
    draft = {"tagName": "snapshot-unfinished", "isDraft": True, "publishedAt": None}
    github.state |= {"releases": released | {draft["tagName"]: draft}}
    for folder in (github.releases / tag, github.root / "cache" / tag.removeprefix("snapshot-")):
        (folder / "prices.json").write_text("{}")
    with pytest.raises(StepFailed, match="does not match its hash"):
        github.run_workflow("publish.yml")
    assert github.state["releases"] == released


def test_a_feed_never_names_a_plain_http_address(github, job):
    github.state |= {"pages": {"html_url": "http://prices.example", "https_enforced": False}}
    github.run_workflow("publish.yml")
    assert job.live()["url"] == "https://prices.example/prices.json"


def test_a_source_that_is_left_out_stays_out_of_the_published_feed(github, job, server):
    table = {"groq": {"models": {"extra": {"id": "extra", "cost": {"input": 1, "output": 2}}}}}
    mirror = server.serve("/modelsdev.json", json.dumps(table).encode())
    github.variables["RATECARD_AUTO_MERGE"] = "routine"
    github.env["TODAY"] = "2025-01-02"
    github.variables["RATECARD_BUILD_ARGS"] += f" --only modelsdev --source-url modelsdev={mirror}"
    github.run_workflow("update.yml")
    assert "groq/extra" in job.live()["models"]
    github.variables["RATECARD_BUILD_ARGS"] += " --without modelsdev"
    github.run_workflow("update.yml")
    assert "groq/extra" not in job.live()["models"]


@pytest.mark.parametrize(
    ("place", "words", "error"),
    [
        ("secrets", "--source-url litellm={}", None),
        ("secrets", "--source-url {}", "word 4 of RATECARD_BUILD_ARGS"),
        ("secrets", "--source-url 'litellm={}", "No closing quotation"),
        ("variables", "--source-url litellm={}", "Make it a secret"),
    ],
)
def test_no_secret_in_the_arguments_is_printed_or_kept(github, job, server, place, words, error):
    url = server.serve("/mirror", Reply(status=403)).replace("//", "//me:hunter2@") + "?sig=hunter2"
    getattr(github, place)["RATECARD_BUILD_ARGS"] = f"--only litellm {words.format(url)}"
    github.env["TODAY"] = "2025-01-02"
    if error:
        with pytest.raises(StepFailed, match=error):
            github.run_workflow("update.yml")
    else:
        github.run_workflow("update.yml")
        assert job.live()["sources"]["litellm"]["status"] == "failed"
    assert "hunter2" not in github.log + github.git("log", "--all", "-p") + str(github.state)
