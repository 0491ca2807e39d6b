import json

import pytest

from ratecard import PriceTable
from support.small_feeds import ROWS, TODAY, document, rates, row, source, variant, write

SOURCES = {
    "litellm": source("aggregator"),
    "modelsdev": source("aggregator", "2026-11-17", status="failed", error="HTTP 500"),
    "openai-docs": source("witness", "2026-07-15"),
}
HOLD = {
    "gate": "jump",
    "reason": "9x is a jump",
    "since": "2026-12-01",
    "source": "litellm",
    "proposed": {"rates": rates("18/72")},
}
SOURCED = (
    row(
        "gpt-5",
        rates("1.25/10", cache_read="0.125"),
        {**variant("0.625/5", tier="flex"), "filled_from": {"modelsdev": ["input", "output"]}},
        seller="openai",
        status="confirmed",
        rule="witness-agrees",
        as_of="2025-08-07",
        as_of_basis="effective",
        agreed_by=["openai-docs"],
        dissent=[{"source": "modelsdev", "rates": rates("2/20"), "outdated": True}],
        keys={"litellm": "gpt-5", "openai-docs": "Standard: gpt-5", "modelsdev": "openai/gpt-5"},
        scheduled=[{"from": "2999-01-01", "source": "litellm", "rates": rates("3/15")}],
    ),
    row("o3", "2/8", seller="openai", status="held", held=HOLD),
    row("o1", "15/60", seller="openai", status="retired", retired_on="2026-10-01"),
    row("vercel/gpt-5", "1/9", status="disputed", dissent=[{"source": "x\x1b[2J", "rates": {}}]),
    row("groq/gift", "0/0"),
)


@pytest.fixture
def sourced(tmp_path):
    return write(tmp_path, document(*SOURCED, sources=SOURCES))


@pytest.mark.parametrize(
    ("model", "says"),
    [
        ("gpt-5", "confirmed by openai-docs, read on 2026-07-15"),
        ("gpt-5", "witness-agrees"),
        ("gpt-5", "2025-08-07 (effective: the day the price took effect)"),
        ("gpt-5", "openai-docs: input 1.25, output 10 (read 2026-07-15)"),
        ("gpt-5", "outdated   modelsdev: input 2, output 20 (read 2026-11-17)"),
        ("gpt-5", "litellm announces 3/15 from 2999-01-01"),
        ("gpt-5", "the last build could not read modelsdev"),
        ("o3", "proposed   litellm: input 18, output 72"),
        ("o3", "the change goes out once a person runs `ratecard accept o3`"),
        ("vercel/openai/gpt-5", "a gateway's resale price"),
        ("vercel/gpt-5", r"disputed by x\x1b[2J"),
    ],
)
def test_explain(cli, sourced, model, says):
    assert says in cli("explain", model, "--feed", sourced).stdout


def test_a_verbose_explanation_adds_keys_and_filled_rates(cli, sourced):
    printed = cli("explain", "gpt-5", "--feed", sourced, "--verbose").stdout
    assert "openai-docs: input 1.25, output 10 (read 2026-07-15, key Standard: gpt-5)" in printed
    assert "modelsdev: input 2, output 20 (read 2026-11-17, key openai/gpt-5)" in printed
    assert "fills      modelsdev: flex: input 0.625, output 5" in printed


def test_a_dispute_names_only_those_who_still_dispute(tmp_path):
    marks = {"litellm": {"settled": True}, "vercel": {"outdated": True}, "modelsdev": {}}
    dissent = [{"source": name, "rates": rates("2/9"), **mark} for name, mark in marks.items()]
    feed = write(tmp_path, document(row("groq/m", "1/9", status="disputed", dissent=dissent)))
    cost = PriceTable.load(feed).cost("groq/m", {"input_tokens": 1, "output_tokens": 1})
    assert "groq/m is disputed by modelsdev" in cost.notes


def test_explain_in_python_and_json(cli, sourced):
    explanation = PriceTable.load(sourced).explain("gpt-5")
    assert (explanation.row_source, explanation.row_asof) == ("litellm", "2025-08-07")
    printed = json.loads(cli("explain", "gpt-5", "--feed", sourced, "--json").stdout)
    assert printed["confirmed_on"] == {"openai-docs": "2026-07-15"}
    assert printed["evidence"][0]["read_on"] == TODAY


@pytest.mark.parametrize(
    ("model", "says"),
    [
        ("gpt-5", "confirmed 2026-07-15"),
        ("o3", "o3 is held since 2026-12-01"),
        ("o1", "o1 is retired"),
        ("vercel/gpt-5", "is disputed"),
        ("groq/gift", "is free, according to litellm"),
    ],
)
def test_cost_says_how_far_to_trust_the_row(cli, sourced, model, says):
    assert says in cli("cost", model, "--input", 1, "--feed", sourced).stdout


def test_cost_as_json_from_a_url(cli, feed, server):
    url = server.serve("/prices.json", feed.read_bytes())
    counts = ("--input", 1800, "--cache-read", 800, "--cache-write", 300, "--output", 200)
    printed = json.loads(cli("cost", "claude-sonnet-4-6", *counts, "--feed", url, "--json").stdout)
    assert (printed["total"], len(printed["lines"])) == ("0.007365", 4)


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        (["GPT"], ["gpt-5", "vercel/gpt-5"]),
        (["gpt", "--labs"], ["gpt-5"]),
        (["o?"], ["o1", "o3"]),
        (["--seller", "vercel_ai_gateway"], ["vercel/gpt-5"]),
        (["--status", "held", "--status", "retired"], ["o1", "o3"]),
    ],
)
def test_list(cli, sourced, filters, ids):
    printed = json.loads(cli("list", *filters, "--feed", sourced, "--json").stdout)
    assert [entry["id"] for entry in printed] == ids


def test_list_dates_a_confirmation_and_sums_up_live_rows(cli, sourced):
    assert "confirmed 2026-07-15" in cli("list", "--feed", sourced).stdout
    openai = cli("list", "--summary", "--feed", sourced).stdout.splitlines()[1]
    assert openai.split() == ["openai", "2", "50.0%", "0.0%", "0.0%", "0.0%", "50.0%"]


def test_history(cli, feed):
    lines = cli("history", "o3", "--feed", feed).stdout.splitlines()
    assert lines[2].split()[:4] == ["2025-04-16", "2025-06-10", "10/40", "observed"]
    assert lines[3].split()[:4] == ["2025-06-10", "-", "2/8", "effective"]


@pytest.mark.parametrize(
    ("command", "says"),
    [
        (["history", "o3"], "no history"),
        (["explain", "gpt-6"], "Did you mean gpt-5"),
        (["cost", "o3"], "give the call's tokens"),
        (["cost", "o3", "--input", 1, "--cache-read", 2], "impossible counts"),
        (["cost", "o3", "--input", 1, "--cache-write", -1, "--cache-write-1h", 1], "impossible"),
        (["list", "zzz"], "No row matches"),
        (["report", "missing.jsonl"], "no such file"),
    ],
)
def test_failures_name_their_cause(cli, sourced, command, says):
    result = cli(*command, "--feed", sourced)
    assert result.exit_code and says in result.stderr


def test_a_stale_feed_is_flagged(cli, tmp_path):
    old = write(tmp_path, document(*ROWS, date="2020-01-01"))
    assert "table is from 2020-01-01" in cli("list", "--feed", old).stderr
