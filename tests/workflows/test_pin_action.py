import json

from ratecard.feedfile.layout import dump_lines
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
