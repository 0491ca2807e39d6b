import json
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from ratecard.drift.escaping import command
from support.small_feeds import document, rates, row, source, variant, write

HOLD = {"gate": "jump", "reason": "a jump", "since": "2025-01-01", "source": "litellm"}
PROPOSED = {**HOLD, "proposal": "abc"}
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


def cached(rate, **fields):
    return gpt(rates("2.5/10", cache_read=rate), **fields)


CORRECTED = {"correction": {"reason": "why", "evidence": "where"}}
ANNOUNCED = [{"from": "2099-01-01", "source": "litellm", "rates": rates("5/10")}]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (gpt(), gpt("3/10", change="seller", source="modelsdev"), ["seller"]),
        (gpt(), gpt("3/10", change="correction"), ["correction"]),
        (gpt(), gpt("3/10"), ["seller"]),
        (gpt(), gpt("3/10", source="modelsdev"), ["correction"]),
        (gpt("2.49999/10"), gpt(change="seller"), ["correction"]),
        (cached("1"), cached("0.5", change="correction"), ["seller"]),
        (cached("1"), cached("0.5", filled_from={"modelsdev": ["cache_read"]}), ["correction"]),
        (cached("0.001"), cached("1"), ["correction"]),
        (cached("1", **CORRECTED), cached("0.5", **CORRECTED), ["correction"]),
        (gpt(), gpt("2.5/10", variant("1/5", tier="batch")), ["coverage"]),
        (gpt(), gpt(scheduled=ANNOUNCED), ["announced"]),
        (gpt(), gpt(status="retired"), ["retired"]),
        (gpt(status="retired"), gpt("3/10"), ["added", "seller"]),
    ],
)
def test_each_change_is_named_for_its_cause(report, old, new, expected):
    assert [c.get("cause", c["type"]) for c in report([old], [new])["changes"]] == expected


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


def test_only_a_new_hold_or_dispute_needs_a_decision(report):
    held, disputed = gpt(status="held", held=PROPOSED), gpt(status="disputed", dissent=[RIVAL])
    for waiting in (held, disputed):
        assert report([gpt()], [waiting])["needs_decision"]
        assert not report([waiting], [waiting])["drift"]
    reworded = gpt(status="held", held=PROPOSED | {"reason": "another median"})
    assert not report([held], [reworded])["drift"]
    assert report([held], [gpt(status="held", held=HOLD | {"proposal": "x"})])["needs_decision"]


def test_decisions_come_first_with_their_commands_and_hosts_are_folded(diff):
    def feed(pair, disputed=None, **header):
        rows = gpt(pair), row("groq/a", pair), row("groq/b", "1/1", **disputed or {})
        return document(*rows, **header)

    sources = {
        "litellm": source("aggregator", status="failed", error="table shrunk from 9 to 2 models"),
        "vercel": source("catalog", None, status="failed", error="HTTP 500"),
        "aws": source("catalog", "2025-01-01"),
    }
    disputed = {"status": "disputed", "dissent": [RIVAL]}
    withheld = {"groq/new": PROPOSED, "groq/broken": HOLD}
    new = feed("5/30", disputed, sources=sources, withheld=withheld)
    body = diff(feed("4/20"), new, "--format", "markdown").stdout
    order = [
        "add one to corrections.toml",
        "`ratecard accept groq/new`",
        "`9/9 (modelsdev)` | `ratecard accept groq/b`",
        "`ratecard accept litellm`",
        "never | `HTTP 500` | `ratecard build --only vercel`",
        "| `gpt-4o` | 4 → 5 (+25%) | 20 → 30 (+50%) | `litellm` |",
        "<details>",
        "stale | `ratecard build --only aws`",
        "`groq/a`",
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
    hold = PROPOSED | {"reason": UNRULY, "source": UNRULY}
    new = document(unruly("2"), sources=sources, withheld={UNRULY: hold})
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
    line = command("printf %s", name, None)
    assert subprocess.check_output(["bash", "-c", line], text=True).removeprefix("--") == name


def test_a_long_report_fits_and_accounts_for_what_it_cut(diff):
    def feed(pair):
        return [gpt(pair), *(row(f"groq/模型-{number}", pair) for number in range(5000))]

    body = diff(feed("1/1"), feed("2/2"), "--format", "markdown").stdout
    assert 60_000 < len(body.encode()) < 65_000
    assert "`gpt-4o`" in body
    assert f"{5000 - body.count('`groq/'):,} more were cut" in body
    assert diff(feed("1/1"), feed("2/2")).stdout.count("groq/") == 5000
