import json
import re
import shutil
import subprocess
import sys

from ratecard.feedfile.layout import dump_lines
from support.github import PROJECT
from support.small_feeds import document, row

BRANCH = "ratecard/pin"


def test_the_action_keeps_one_pull_request_in_step_with_the_feed(cli, github, server):
    def publish(pair, other="1/2"):
        rows = row("gpt-4o", pair, seller="openai"), row("groq/other", other)
        feed = document(*rows, url=f"{server.url}/prices.json")
        return server.serve("/prices.json", dump_lines(feed))

    def pinned_input():
        pin = json.loads(github.git("show", f"{BRANCH}:my prices.json"))
        return pin["models"]["gpt-4o"]["rates"]["input"]

    def run():
        return github.run_action(file="my prices.json", token="a-token")

    with github.editing() as checkout:
        cli("pin", "gpt-4o", "--feed", publish("2.5/10"), "--to", checkout / "my prices.json")
    publish("2.5/10", other="2/4")
    run()
    assert github.state["pulls"] == []

    for rate in "34":
        publish(f"{rate}/10")
        run()
        (pull,) = github.state["pulls"]
        assert f"| `gpt-4o` | 2.5 → {rate} " in pull["body"]
        assert pinned_input() == rate

    publish("2.5/10")
    run()
    publish("5/10")
    run()
    assert [pull["state"] for pull in github.state["pulls"]] == ["closed", "open"]

    with github.editing(BRANCH) as checkout:
        (checkout / "test_budget.py").write_text("LIMIT = 5")
    publish("6/10")
    assert "a person's commit" in run()
    assert pinned_input() == "5"


def test_a_library_hears_only_of_the_models_in_its_flat_pin(cli, github, server):
    used = [f"acme/model-{number}" for number in range(10)]

    def publish(day, **moved):
        pairs = {
            name: moved.get(name[5:].replace("-", "_"), "1/2") for name in (*used, "acme/other")
        }
        # Every row's evidence changes each day, as it does in a real feed.
        rows = [row(name, pair, first_seen=day) for name, pair in pairs.items()]
        feed = document(*rows, date=day, url=f"{server.url}/prices.json")
        return server.serve("/prices.json", dump_lines(feed))

    def charged(branch):
        with_pin = github.clone()
        github.git("switch", "-q", branch, cwd=with_pin)
        call = ["price_call.py", "ratecard.pin.json", "acme/model-3", '{"input": 1000000}']
        return subprocess.check_output([sys.executable, "-I", "-S", *call], cwd=with_pin, text=True)

    with github.editing() as library:
        shutil.copy(PROJECT / "examples/price_call.py", library)
        feed = publish("2026-01-01")
        cli("pin", *used, "--flat", "--feed", feed, "--to", library / "ratecard.pin.json")
    publish("2026-01-02", other="9/9")
    github.run_action(token="a-token")
    assert github.state["pulls"] == []

    publish("2026-01-03", other="9/9", model_3="1.5/2")
    github.run_action(token="a-token")
    (pull,) = github.state["pulls"]
    diff = github.git("diff", "--unified=0", "main", BRANCH)
    changed = "".join(line for line in diff.splitlines() if line.startswith(("+", "-")))
    assert "1 → 1.5" in pull["body"]
    for text in (pull["title"] + pull["body"], changed):
        assert set(re.findall(r"acme/(?:model-\d|other)", text)) == {"acme/model-3"}
    assert (charged("main"), charged(BRANCH)) == ("1\n", "1.5\n")

    github.squash_merge()
    assert "No pinned price has moved" in github.run_action(token="a-token")
