import json
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from ratecard import PriceTable
from ratecard.drift.escaping import command
from ratecard_pipeline.publish.changes import change_files
from support.small_feeds import TODAY, document, period, rates, row, source, variant, write

HOLD = {"gate": "jump", "reason": "a jump", "since": "2025-01-01", "source": "litellm"}
PROPOSED = {**HOLD, "proposed": {"rates": rates("25/100")}}
RIVAL = {"source": "modelsdev", "rates": rates("9/9")}


def gpt(base="2.5/10", *variants, **fields):
    return row("gpt-4o", base, *variants, seller="openai", **fields)


@pytest.fixture
def diff(cli, tmp_path):
    def run(old, new, *args):
        feeds = [feed if isinstance(feed, dict) else document(*feed) for feed in (old, new)]
        paths = [write(tmp_path, feed, f"{place}.json") for place, feed in enumerate(feeds)]
        return cli("diff", *paths, *args)

    return run


@pytest.fixture
def report(diff):
    def run(old, new, *args):
        result = diff(old, new, "--format", "json", *args)
        found = json.loads(result.stdout)
        assert result.exit_code == int(found["drift"])
        return found

    return run


ANNOUNCED = [{"from": "2099-01-01", "source": "litellm", "rates": rates("5/10")}]
EVIDENCE = {"seller": "effective-date", "reported": "one-source", "correction": "other-source"}


def changed(cause, on="2026-06-10"):
    return {"cause": cause, "evidence": EVIDENCE[cause], "sources": ["litellm"], "on": on}


def feed_of(day, first, *steps):
    """A feed of one row and its history. Each step is a day, a price and a cause."""
    starts = [("2026-01-01", first, None), *steps]
    ends = [*(start for start, _, _ in steps), None]
    periods = [
        period(start, end, pair) | ({"changed": changed(cause)} if cause else {})
        for (start, pair, cause), end in zip(starts, ends, strict=True)
    ]
    return document(gpt(starts[-1][1]), date=day, history={"gpt-4o": periods})


def question(name, proposed="25/100", **fields):
    stated = {"sources": ["litellm"], "since": "2025-01-01"}
    return {
        "id": name,
        "kind": "hold",
        "reason": "a jump",
        "since": "2025-01-01",
        "published": {"rates": rates("2.5/10"), **stated},
        "proposed": {"rates": rates(proposed), **stated},
        **fields,
    }


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (gpt(), gpt("3/10", changed=changed("seller")), ["seller"]),
        (gpt(), gpt("3/10", changed=changed("reported")), ["reported"]),
        (gpt(changed=changed("seller")), gpt("3/10", changed=changed("seller")), ["correction"]),
        (gpt(), gpt("2.5/10", variant("1/5", tier="batch")), ["coverage"]),
        (gpt(), gpt(scheduled=ANNOUNCED), ["announced"]),
        (gpt(), gpt(status="retired"), ["retired"]),
        (gpt(status="retired"), gpt("3/10"), ["added", "correction"]),
    ],
)
def test_each_change_is_named_for_its_cause(report, old, new, expected):
    assert [c.get("cause", c["type"]) for c in report([old], [new])["changes"]] == expected


RISE = ("2026-03-01", "5/30", "seller")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (["4/20"], ["4/20", ("2026-06-10", "5/30", "seller")], "seller"),
        (["4/20"], ["4/20", RISE], "seller"),  # dated before the older feed
        (["4/20"], ["4/20", RISE, ("2026-06-10", "6/30", "reported")], "reported"),
        (["4/20"], ["4/20", RISE, ("2026-06-10", "5.1/30", "correction")], "seller"),
        (["4/20"], ["5/30"], "correction"),
        (["4/20"], ["1/2", RISE], "correction"),  # our old price was never the seller's
        (["4/20"], ["1/2", ("2026-06-10", "5/30", "seller")], "seller"),
        # A slip back to the first price has left the history.
        (["4/20", RISE, ("2026-05-30", "4/20", "reported")], ["4/20", RISE], "correction"),
    ],
)
def test_a_cause_comes_from_the_newer_history(report, old, new, cause):
    (change,) = report(feed_of("2026-06-01", *old), feed_of("2026-06-20", *new))["changes"]
    assert change["cause"] == cause


@pytest.mark.parametrize(
    ("new", "days"),
    [
        (["4/20", RISE], []),
        (["4/20", RISE, ("2026-06-10", "6/30", "seller")], []),
        (["4/20", ("2026-02-01", "5/30", "seller")], [("2026-02-01", "2026-03-01")]),
        (["3/20", RISE], [("2026-01-01", "2026-03-01")]),
        (["5/30"], [("2026-01-01", "2026-03-01")]),
    ],
)
def test_a_past_that_changed_with_no_recorded_repair_is_drift(report, new, days):
    found = report(feed_of("2026-06-01", "4/20", RISE), feed_of("2026-06-20", *new))
    assert [(one["from"], one["until"]) for one in found["repairs"]] == days
    assert found["drift"] or not days


def test_a_backdated_change_is_worded_alike_everywhere(cli, diff, tmp_path):
    old, new = feed_of("2026-06-01", "4/20"), feed_of("2026-06-20", "4/20", RISE)
    repair = {"from": RISE[0], "until": "2026-06-10", "on": "2026-06-10", "source": "litellm"}
    repair |= {"cause": "effective-date", "was": {"rates": rates("4/20")}}
    new["history"]["gpt-4o"][-1]["repairs"] = [repair]
    before, after = write(tmp_path, old, "old.json"), write(tmp_path, new, "new.json")
    cli("pin", "gpt-4o", "--feed", before, "--to", tmp_path / "pin.json")
    files = change_files(PriceTable.load(after).feed)
    for text in (
        cli("history", "gpt-4o", "--feed", after).stdout,
        cli("pin", "--check", "--feed", after, "--to", tmp_path / "pin.json").stdout,
        diff(old, new, "--format", "markdown").stdout.partition("<details>")[0],
        files["changes.json"].decode(),
        files["changes.atom"].decode(),
    ):
        assert "by the seller, dated by litellm" in text
        assert "correction" not in text.lower()
    assert "past price" not in diff(old, new).stdout.lower()
    assert files["changes.atom"].count(b"<entry>") == 1
    assert b"<updated>2026-06-10" in files["changes.atom"]


def test_a_shutdowns_entry_links_to_the_id_that_ends(tmp_path):
    facts = {"gpt-4o-2024-05-13": {"shutdown_on": TODAY}, "gpt-4o": {"shutdown_on": "2099-01-01"}}
    feed = document(gpt(aliases=["gpt-4o-2024-05-13"]), facts=facts)
    atom = change_files(PriceTable.load(write(tmp_path, feed)).feed)["shutdowns.atom"].decode()
    assert re.findall('<link href="(.*?)"', atom) == ["model.html?id=gpt-4o-2024-05-13"]


@pytest.mark.parametrize(
    "new", [gpt(source="modelsdev", as_of="2025-01-01", status="corroborated"), gpt("2.50/10.0")]
)
def test_a_change_of_provenance_is_not_drift(report, new):
    found = report([gpt()], [new])
    assert (found["drift"], found["provenance_only"]) == (False, ["gpt-4o"])


@pytest.mark.parametrize(
    ("old", "new", "percent"),
    [("4", "5", "25"), ("3", "2", "-33.3"), ("3", "3.0003", "0.01"), ("0", "1", None)],
)
def test_a_move_has_its_condition_and_percent(report, old, new, percent):
    feeds = ([gpt("1/1", variant(rate, tier="batch"))] for rate in (old, new))
    (change,) = report(*feeds)["changes"]
    assert change["moves"] == [
        {"rate": "input", "when": {"tier": "batch"}, "old": old, "new": new, "percent": percent}
    ]


def test_a_row_that_became_an_alias_says_of_what(report):
    dated = row("gpt-4o-2024", "2.5/10", seller="openai")
    (change,) = report([gpt(), dated], [gpt(aliases=["gpt-4o-2024"])])["changes"]
    assert (change["type"], change["alias_of"]) == ("removed", "gpt-4o")


def test_only_a_new_question_needs_a_decision(report):
    def asking(*args, **fields):
        return document(gpt(), questions=[question("gpt-4o", *args, **fields)])

    assert report([gpt()], asking())["needs_decision"]
    assert not report(asking(), asking(reason="another median"))["drift"]
    assert report(asking(), asking("50/100"))["needs_decision"]


def test_a_disputes_command_takes_the_dissenters_price(diff):
    new = document(gpt(), questions=[question("gpt-4o", kind="dispute")])
    assert "ratecard accept gpt-4o --take litellm" in diff([gpt()], new).stdout


def test_a_hold_or_dispute_that_asks_nothing_is_listed_and_is_no_drift(report):
    held = report([gpt()], [gpt(status="held", held=PROPOSED)])
    assert [(hold["new"], hold["acceptable"]) for hold in held["held"]] == [(True, True)]
    disputed = report([gpt()], [gpt(status="disputed", dissent=[RIVAL])])
    assert disputed["disputes"][0]["dissent"][0]["says"] == "9/9"
    assert not (held["drift"] or disputed["drift"])


def test_the_labs_come_first_and_small_hosts_are_folded(diff):
    def feed(pair, facts, **header):
        moved = {"changed": changed("reported")} if header else {}
        rows = (row(name, pair, **moved) for name in ("acme/a", "groq/a"))
        return document(gpt(pair, **moved), *rows, facts={"gpt-4o": facts}, **header)

    sources = {
        "vercel": source("catalog", None, status="failed", error="HTTP 500"),
        "aws": source("catalog", "2025-01-01"),
    }
    asked = [question("groq/new", page="https://groq.example/pricing")]
    new = feed("5/30", {"shutdown_on": "2099-01-01"}, sources=sources, questions=asked)
    body = diff(feed("4/20", {}), new, "--format", "markdown").stdout
    order = [
        "| `gpt-4o` | 4 → 5 (+25%) | 20 → 30 (+50%) | reported by litellm alone",
        "| `gpt-4o` | 2099-01-01",
        "`groq/a`",
        "2.5/10, by litellm since 2025-01-01 | 25/100, by litellm",
        "| https://groq.example/pricing | `ratecard accept groq/new`",
        "`vercel` | never | HTTP 500",
        "<details>",
        "`acme/a`",
        "`aws` | 2025-01-01 | stale",
    ]
    assert sorted(order, key=body.index) == order


def test_the_watch_list_takes_globs_and_aliases_and_refuses_a_typo(diff, report):
    old = [gpt(aliases=["gpt-4o-2024"]), row("groq/a", "1/1"), row("azure/a", "1/1")]
    new = [old[0], row("groq/a", "2/2"), row("azure/a", "2/2")]
    assert not report(old, new, "--models", "GPT-4o-2024")["drift"]
    assert [c["id"] for c in report(old, new, "--models", "gpt-*, groq/*")["changes"]] == ["groq/a"]
    typo = diff(old, new, "--models", "gtp-*")
    assert (typo.exit_code, "'gtp-*'" in typo.output) == (2, True)


@pytest.mark.parametrize("content", [None, "{", "[]", json.dumps(document(gpt(as_of=7)))])
def test_a_bad_feed_is_an_error_and_not_drift(cli, tmp_path, content):
    if content:
        (tmp_path / "bad.json").write_text(content)
    result = cli("diff", write(tmp_path, document(gpt())), tmp_path / "bad.json")
    assert (result.exit_code, "bad.json" in result.output) == (2, True)


UNRULY = (
    "-a` @octocat fixes #12, GH-3 github.com/a/b/issues/4 \\| </details><!-- [skip ci] it's"
    "\n# $(id) \x1b[2J\u202e"
)


def test_source_text_stays_in_its_cell_and_does_nothing(diff):
    def unruly(rate):
        return row(f"groq/{UNRULY}", "1/1", variant(rate, tier=UNRULY), source=UNRULY)

    sources = {UNRULY: source("catalog", status="failed", error=UNRULY)}
    asked = question(UNRULY, reason=UNRULY, page=f"https://a.example/{UNRULY}")
    new = document(unruly("2"), sources=sources, questions=[asked])
    body = diff([unruly("1")], new, "--format", "markdown").stdout
    assert not re.search(r"@octocat|#12|GH-3|issues/4|<!--|\[skip|\x1b|\u202e", body)
    assert body.count("</details>") == 1
    html = MarkdownIt("commonmark").enable("table").render(body)
    assert html.count("<td>") == len(re.findall("<th>", html)) == 14
    assert "octocat" not in re.sub("<code>.*?</code>", "", html)
    assert all(line.isprintable() for line in diff([unruly("1")], new).stdout.split("\n"))


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("name", [UNRULY, "cloudflare/@cf/a b", "a'b"])
def test_a_suggested_command_gives_a_shell_the_exact_id(name):
    line = command(name, None).replace("ratecard accept", "printf %s")
    assert subprocess.check_output(["bash", "-c", line], text=True).removeprefix("--") == name


def test_a_long_report_fits_and_accounts_for_what_it_cut(diff):
    def feed(pair):
        return [gpt(pair), *(row(f"groq/模型-{number}", pair) for number in range(5000))]

    body = diff(feed("1/1"), feed("2/2"), "--format", "markdown").stdout
    assert 60_000 < len(body.encode()) < 65_000
    assert "`gpt-4o`" in body
    assert f"{5000 - body.count('`groq/'):,} more were cut" in body
    assert diff(feed("1/1"), feed("2/2")).stdout.count("groq/") == 5000
