"""A report is the sum of `cost`, for any options, grouping, order and way of reading."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from decimal import Decimal
from importlib import resources

import pytest

import ratecard
from ratecard import IncompleteCost, RatecardError
from ratecard.logs import ledger, pool
from ratecard.usage.responses import MARKS
from support.logs import jsonl, sheet, turn

MODELS = ("claude-sonnet-4-5", "o3", "gpt-4o", "gpt-5.6-sol", "deepseek-v4-pro", "sonar", "")
COUNTS = ("input", "output", "cache_read", "cache_write", "reasoning")


def flat_call(pick):
    prompt, output = pick.choice((0, 900, 150_000, 400_000)), pick.randrange(9000)
    counts = (prompt, output, pick.randint(0, prompt), pick.choice((0, 700)), output // 3)
    return {
        "timestamp": f"2025-06-{pick.randrange(8, 12):02}T{pick.randrange(24):02}:07:00Z",
        "model": pick.choice(MODELS),
        "seller": pick.choice(("", None, "", "openrouter")),
        "tier": pick.choice(("", None, "batch", "standard")),
        "team": pick.choice(("a", "b", "")),
        **{f"{name}_tokens": count for name, count in zip(COUNTS, counts, strict=True)},
    }


def nested_call(pick):
    usage = {"input_tokens": pick.randrange(250_000), "output_tokens": pick.choice((9, 80, None))}
    usage |= pick.choice(
        (
            {},
            {"cache_creation": {"ephemeral_1h_input_tokens": 999}},
            {"server_tool_use": {"web_search_requests": pick.randrange(4)}},
            {"iterations": [{**usage, "output_tokens": 5}] * 2},
            {"requests": pick.randrange(4)},
        )
    )
    return {k: v for k, v in flat_call(pick).items() if "tokens" not in k} | {"usage": usage}


@pytest.mark.parametrize("seed", range(24))
def test_a_report_is_the_sum_of_its_calls_costs(report, table, saved, monkeypatch, seed):
    pick = random.Random(seed)
    monkeypatch.setattr(ledger, "_OPEN_SUMS", pick.choice((5, 1000)))
    defaults = {
        "model": pick.choice((None, "gpt-4o")),
        "seller": pick.choice((None, None, "openrouter")),
        "tier": pick.choice((None, "batch")),
        "region": pick.choice((None, "us")),
    }
    modes = {"strict": seed % 4 == 0, "estimate": seed % 3 == 0}
    files = [[make(pick) for _ in range(60)] for make in (flat_call, flat_call, nested_call)]
    files[0] += files[0][:9]  # Calls that are alike are still two.
    totals, known = Counter(), 0
    for call in (call for file in files for call in file):
        given = {name: call.get(name) or default for name, default in defaults.items()}
        usage = call.get("usage") or {k: v for k, v in call.items() if "tokens" in k}
        try:
            cost = table.cost(usage=usage, at=call["timestamp"], **given, **modes)
            totals[call["team"] or None] += cost.total
        except IncompleteCost as error:
            known += error.known.total
        except RatecardError:
            pass
    by = pick.sample(("model", "seller", "tier", "day", "month"), pick.randrange(3))
    for _ in range(2):
        writers = zip((jsonl, sheet, jsonl), files, strict=True)
        logs = [saved(write(*file), str(n)) for n, (write, file) in enumerate(writers)]
        result = report(*pick.sample(logs, 3), by=["team", *by], **defaults, **modes)
        by_team = Counter()
        for group, figures in result.groups.items():
            by_team[group[0]] += figures.total
        assert (+by_team, result.total) == (+totals, totals.total())
        assert result.incomplete_total == known
        for file in files:
            pick.shuffle(file)


def test_a_default_does_not_displace_calls_that_name_the_same(report, saved):
    call = {"day": "2026-03-02", "model": "gpt-4o", "input_tokens": 10**6, "output_tokens": 0}
    log = saved(sheet(*({**call, "tier": tier} for tier in ("", "", "batch"))))
    assert report(log, tier="batch").total == Decimal("3.75")


def transcripts(saved):
    for number in range(6):
        calls = (turn(f"msg_{own:020}", 1 + 99 * (own == number)) for own in range(6))
        path = saved(jsonl(*calls, {"type": "user", "message": {}}), f"{number}.jsonl")
    return path.parent


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_a_pool_gives_the_same_report(report, saved, monkeypatch, platform):
    folder = transcripts(saved)
    alone = report(folder).to_json()
    monkeypatch.setattr(pool, "_WORTH_A_POOL", 0)
    monkeypatch.setattr(pool, "_BATCH", 2000)
    monkeypatch.setattr(pool, "_PLATFORM", platform)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    assert report(folder, may_spawn=True).to_json() == alone
    assert (alone["calls"], alone["total"]) == (6, "0.09")


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_a_script_needs_no_main_guard(saved, feed, tmp_path, platform):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, sys, ratecard\nfrom ratecard.logs import pool\n"
        "multiprocessing.set_start_method('spawn')\n"
        f"pool._WORTH_A_POOL, pool._BATCH, pool._PLATFORM = 0, 2000, {platform!r}\n"
        "print(ratecard.report(sys.argv[1], table=ratecard.PriceTable.load(sys.argv[2])).total)\n"
    )
    command = [sys.executable, script, transcripts(saved), feed]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "0.09\n"


@pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")
def test_each_conformance_call_costs_the_same_in_a_log(saved):
    vectors = json.loads(
        resources.files("ratecard.billing").joinpath("conformance.json").read_bytes()
    )
    table = ratecard.PriceTable.load(saved(json.dumps(vectors["feed"]), "feed.json"))
    for call in vectors["calls"]:
        terms = call.get("conditions", {})
        modes = {name: terms.get(name, False) for name in ("strict", "estimate")}
        holder = "usage" if MARKS.isdisjoint(call["usage"]) else "response"
        record = {"model": call["model"], holder: call["usage"], "timestamp": terms.get("at")}
        record |= {name: terms[name] for name in terms.keys() - {"at", *modes}}
        result = ratecard.report(saved(jsonl(record)), table=table, **modes)
        total = None if result.unpriced.count else result.to_json()["total"]
        assert total == call.get("total"), call["name"]
