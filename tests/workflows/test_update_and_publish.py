"""The workflows' own shell steps, against a local remote, a loopback source and a stand-in gh."""

import gzip
import json
import re
import shlex
import shutil
from contextlib import chdir
from decimal import Decimal
from hashlib import sha256
from urllib.request import urlopen

import pytest

from ratecard import PriceTable
from ratecard.feedfile.schemas import schema_faults
from support.github import StepFailed
from support.server import Reply
from support.small_feeds import TODAY
from support.tiny_source import backfilled, litellm_table

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")

STORE, BRANCH, SEEDED = "feed/ratecard/data", "ratecard/update", "2025-01-01"
RISE = {"gpt-4o": ("openai", "3", "12")}
JUMP = {"gpt-4.1": ("openai", "20", "80")}
CORRECTION = """
[[correction]]
id = "gpt-4o-mini"
reason = "The page says so."
evidence = "https://acme.example/pricing"
rates = { input = "0.2", output = "0.6" }
"""


@pytest.fixture
def update(cli, github, server, tmp_path):
    """Run `update` while the source gives this answer."""
    with github.editing() as checkout:
        shutil.copytree(backfilled(cli, tmp_path / "seed", {SEEDED: {}}), checkout / STORE)

    def run(changes=None, reply=None):
        url = server.serve("/litellm.json", reply or litellm_table(changes))
        github.variables["RATECARD_BUILD_ARGS"] = f"--only litellm --source-url 'litellm={url}'"
        return github.run_workflow("update.yml")

    return run


def feed_on(github, branch):
    return json.loads(github.git("show", f"{branch}:{STORE}/prices.json"))


def input_rate(github, branch, model):
    return feed_on(github, branch)["models"][model]["rates"]["input"]


def fetch(url):
    with urlopen(url) as response:
        return response.read()


def test_a_price_change_reaches_a_client_through_a_pull_request(github, update):
    github.run_workflow("publish.yml")
    table = PriceTable.load(f"{github.site}prices.json")
    usage = {"prompt_tokens": 1_000_000, "completion_tokens": 0}
    assert table.cost("gpt-4o", usage).total == Decimal("2.5")

    update(RISE)
    (pull,) = github.state["pulls"]
    assert pull["title"] == f"Prices of {TODAY}: 1 reported lab price change"
    assert "| `gpt-4o` | 2.5 → 3 (+20%) | 10 → 12 (+20%) | `litellm` |" in pull["body"]
    diff = github.git("diff", "-U0", "main", BRANCH, "--", f"{STORE}/prices.json")
    changed = re.findall(r'^([-+])"([^"]+)":', diff, re.MULTILINE)
    assert changed == [(sign, name) for name in ("date", "litellm", "gpt-4o") for sign in "-+"]
    assert input_rate(github, "main", "gpt-4o") == "2.5"

    github.squash_merge()
    github.run_workflow("publish.yml")
    table.refresh()
    assert table.cost("gpt-4o", usage).total == 3
    live = fetch(f"{github.site}prices.json")
    assert live in github.attested
    assert json.loads(live)["models"] == feed_on(github, "main")["models"]

    index = json.loads(fetch(f"{github.site}snapshots/index.json"))
    assert not list(schema_faults(index, "snapshots"))
    assert [entry["date"] for entry in index["snapshots"]] == [TODAY, SEEDED]
    for entry in index["snapshots"]:
        for file in entry["files"].values():
            for url in (file["url"], github.site + file["path"]):
                assert sha256(fetch(url)).hexdigest() == file["sha256"]
    first = index["snapshots"][1]["files"]
    assert gzip.decompress(fetch(first["prices.json.gz"]["url"])) == fetch(
        first["prices.json"]["url"]
    )
    assert PriceTable.load(first["prices.json"]["url"]).cost("gpt-4o", usage).total == Decimal(
        "2.5"
    )

    assert "was released before" in github.run_workflow("publish.yml")
    assert json.loads(fetch(f"{github.site}snapshots/index.json")) == index


def test_a_quiet_day_advances_the_checked_date_without_a_pull_request(github, update):
    update()
    assert feed_on(github, "main")["sources"]["litellm"]["checked"] == TODAY
    assert (github.state["pulls"], github.state["dispatched"]) == ([], ["publish.yml"])
    assert "Nothing changed" in update()


def test_a_protected_main_gets_a_pull_request_instead(github, update):
    hook = github.remote / "hooks/update"
    hook.write_text('#!/bin/sh\n[ "$1" != refs/heads/main ]\n')
    hook.chmod(0o755)
    update()
    assert [pull["state"] for pull in github.state["pulls"]] == ["open"]
    assert (feed_on(github, BRANCH)["date"], github.state["dispatched"]) == (TODAY, [])


def test_a_routine_change_merges_itself_and_a_hold_does_not(github, update):
    github.variables["RATECARD_AUTO_MERGE"] = "routine"
    update(RISE)
    assert input_rate(github, "main", "gpt-4o") == "3"
    update(RISE | JUMP)
    assert [pull["state"] for pull in github.state["pulls"]] == ["merged", "open"]
    assert github.state["dispatched"] == ["publish.yml"]

    github.variables["RATECARD_AUTO_MERGE"] = "always"
    update(RISE | JUMP)
    held = feed_on(github, "main")["models"]["gpt-4.1"]
    assert (held["status"], held["rates"]["input"]) == ("held", "2")


def test_the_rolling_branch_keeps_a_reviewers_decisions(cli, github, update):
    stranger = {"number": 1, "state": "open", "head": BRANCH, "base": "main"}
    github.state |= {"pulls": [stranger | {"isCrossRepository": True}]}
    update(JUMP)
    suggested = re.search(r"`ratecard (accept .*?)`", github.state["pulls"][1]["body"])[1]
    with github.editing(BRANCH) as checkout, chdir(checkout):
        assert cli(*shlex.split(suggested)).exit_code == 0
    with github.editing() as checkout:
        (checkout / STORE / "corrections.toml").write_text(CORRECTION)

    github.variables["RATECARD_AUTO_MERGE"] = "always"
    update(JUMP | RISE)
    theirs, ours = github.state["pulls"]
    assert "body" not in theirs
    assert ours["title"].endswith("2 reported lab price changes, 1 correction")
    rates = [input_rate(github, BRANCH, model) for model in ("gpt-4.1", "gpt-4o", "gpt-4o-mini")]
    assert rates == ["20", "3", "0.2"]
    assert github.git("rev-list", "--count", f"main..{BRANCH}") == "1\n"

    with github.editing(BRANCH) as checkout:
        (checkout / "notes.md").write_text("Unfinished work")
    with pytest.raises(StepFailed, match=r"would lose its change to notes\.md"):
        update(JUMP)


def test_a_source_fails_the_run_only_once_it_has_failed_for_days(github, update):
    update(reply=Reply(status=404))  # A new fork's readings are old, and this is one bad day.
    assert feed_on(github, "main")["sources"]["litellm"]["status"] == "failed"
    with github.editing() as checkout:
        stored = checkout / STORE / "observations/litellm.json"
        stored.write_text(stored.read_text().replace(TODAY, "2025-02-01"))
    with pytest.raises(
        StepFailed, match=r"keeps failing::litellm has failed since 2025-02-01.*404"
    ):
        update(reply=Reply(status=404))
    update()
    assert feed_on(github, "main")["sources"]["litellm"]["status"] == "ok"


def test_publish_refuses_prices_that_were_never_merged(github, update):
    with github.editing() as checkout:
        (checkout / STORE / "corrections.toml").write_text(CORRECTION)
    with pytest.raises(StepFailed, match="without a rebuild"):
        github.run_workflow("publish.yml")
    assert github.state["releases"] == {}


def test_publish_notices_a_stale_site_and_a_rewritten_release(github, update):
    draft = {"tagName": "snapshot-unfinished", "isDraft": True, "publishedAt": None}
    github.state |= {"releases": {draft["tagName"]: draft}}
    github.deploys_take_effect = False
    with pytest.raises(StepFailed, match="not the one that was deployed"):
        github.run_workflow("publish.yml")

    (tag,) = github.state["releases"]
    (github.releases / tag / "prices.json").write_text("{}")
    with pytest.raises(StepFailed, match="does not match its hash"):
        github.run_workflow("publish.yml")
