"""The real clients load each export over loopback, and charge what `ratecard.cost` does."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path

import pytest

from ratecard import PriceTable, RatecardError, Usage
from ratecard.billing.effective import EffectivePrices
from ratecard.feedfile.feed import Feed
from ratecard.identity.sellers import is_established
from ratecard.model.times import days_after
from ratecard_pipeline.publish.exports import export_files
from support import peer_client
from support.node import run_node
from support.optional import skip_unless_required

SAMPLE = 200
SHORT = {"input": 9000, "output": 700, "read": 4000, "write": 2000}
LONG = SHORT | {"input": 600_000}
# No bundled table has this model, so a client that prices it has loaded the export.
MARKER = {
    "seller": "openai",
    "model": "gpt-only-in-the-export",
    "resale": False,
    "rates": {"input": "7", "output": "11"},
    "source": "litellm",
    "status": "single",
}


@pytest.fixture(scope="module")
def feed(table):
    return {"models": {**dict(table.rows.items()), MARKER["model"]: MARKER}}


@pytest.fixture(scope="module")
def own_map():
    """The cost map that the installed LiteLLM comes with."""
    if not (found := find_spec("litellm")):
        return b""
    return Path(found.origin).with_name("model_prices_and_context_window_backup.json").read_bytes()


@pytest.fixture(scope="module")
def exports(feed, table, own_map):
    marked = Feed(table.header, feed["models"], table.feed.companion)
    return export_files(EffectivePrices(marked), own_map)


@pytest.fixture(scope="module")
def table():
    return PriceTable()


@pytest.fixture
def peer(server, exports):
    def run(client, calls):
        if not find_spec(client):
            skip_unless_required("PEERS", f"needs {client}: pip install -e '.[peers]'")
        url = server.serve("/export.json", exports[f"compat/{client.replace('_', '-')}.json"])
        marker = SHORT | {"model": MARKER["model"], "provider": "openai"}
        done = subprocess.run(
            [sys.executable, "-I", peer_client.__file__, client, url],
            input=json.dumps([marker, *calls]),
            env={name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        answer = json.loads(done.stdout.splitlines()[-1])
        first, *costs = (cost if cost is None else Decimal(str(cost)) for cost in answer["costs"])
        assert answer["loaded"], done.stderr
        assert server.requests == ["/export.json"]
        assert round(first, 12) == Decimal("0.0847")
        return costs

    return run


def spread(items):
    items = list(items)
    assert len(items) >= SAMPLE
    return [items[place * len(items) // SAMPLE] for place in range(SAMPLE)]


def ours(table, call):
    usage = Usage(call["input"], call["output"], call["read"], call["write"])
    return table.cost(
        call["ours"], usage, **{name: call.get(name) for name in ("tier", "region", "at")}
    ).total


def differences(table, calls, costs, places=40):
    assert len(calls) == len(costs)
    return "\n".join(
        [
            f"{call['model']} {call['input']}: {cost}, not {ours(table, call)}"
            for call, cost in zip(calls, costs, strict=True)
            if cost is None or abs(cost - ours(table, call)) > Decimal(10) ** -places
        ]
    )


def chat_rows(feed, seller=None):
    return {
        row_id: row
        for row_id, row in feed["models"].items()
        if row is not MARKER and "kind" not in row and seller in (None, row["seller"])
        if not any("windows" in variant for variant in row.get("variants", ()))
    }


def flagship_calls(provider_of):
    calls = [
        counts | {"model": model, "provider": provider_of[seller], "ours": model, **tier}
        for seller, model in [("openai", "gpt-5.6-sol"), ("anthropic", "claude-sonnet-4-5")]
        for counts in (SHORT, LONG)
        for tier in (
            [{}, *({"tier": name} for name in ("flex", "priority", "fast"))]
            if seller == "openai"
            else [{}]
        )
    ]
    for profile in ("global", "us", "eu"):
        model = f"{profile}.anthropic.claude-sonnet-4-5-20250929-v1:0"
        calls.append(SHORT | {"model": model, "provider": provider_of["bedrock"], "ours": model})
    return calls


PROVIDERS = {"openai": "openai", "anthropic": "anthropic", "bedrock": "bedrock"}


def test_cendor(peer, feed, exports, table):
    models = json.loads(exports["compat/cendor.json"])["models"]
    rows = chat_rows(feed)
    calls = [SHORT | {"model": found, "ours": found} for found in spread(filter(models.get, rows))]
    calls += [c for c in flagship_calls(PROVIDERS) if "tier" not in c and models.get(c["model"])]
    assert not models["claude-sonnet-4-5"]  # Its long prompts would be undercharged.
    left_out = [SHORT | {"model": found} for found in rows if not models.get(found)]
    costs = peer("cendor", calls + left_out)
    assert not differences(table, calls, costs[: len(calls)])
    assert set(costs[len(calls) :]) == {None}


def test_litellm(peer, feed, exports, table):
    if "compat/litellm.json" not in exports:
        skip_unless_required("PEERS", "needs litellm: pip install -e '.[peers]'")
    models = json.loads(exports["compat/litellm.json"])
    keyed = ((row.get("keys", {}).get("litellm"), found) for found, row in chat_rows(feed).items())
    calls = [
        SHORT | {"model": key, "provider": models[key.lower()]["litellm_provider"], "ours": found}
        for key, found in spread(
            (key, found)
            for key, found in keyed
            if key and models.get(key.lower(), {}).get("source", "").startswith("ratecard")
            if "off_peak_pricing" not in models[key.lower()]  # It would follow the clock.
            if not found.startswith(("azure/", "bedrock/"))
        )
    ]
    calls += flagship_calls(PROVIDERS)
    calls += [
        SHORT | {"model": key, "provider": "perplexity", "ours": key}
        for key, entry in models.items()
        if key.startswith("perplexity/anthropic/") and "ratecard" in entry.get("source", "")
    ]
    for model in ("azure/gpt-5", "azure/eu/gpt-4o"):
        calls.append(SHORT | {"model": model, "provider": "azure", "ours": model})
    calls.append(
        SHORT | {"model": "gpt-5.5", "provider": "openai", "ours": "gpt-5.5", "region": "eu"}
    )
    mantle = "bedrock_mantle/openai.gpt-5.6-sol"
    calls.append(SHORT | {"model": mantle, "provider": "bedrock_mantle", "ours": mantle})
    assert not differences(table, calls, peer("litellm", calls), places=12)


def test_litellm_loses_no_route_mode_or_capability(peer, own_map, exports, table):
    # The first is prose, and loading takes the second out of the table.
    keys = sorted(json.loads(own_map or "{}").keys() - {"sample_spec", "fallback_generalizations"})
    kept = json.loads(exports.get("compat/litellm.json", "{}"))
    (changed,) = peer("litellm", [{"compare": [key for key in keys if key in kept]}])
    assert changed == 0
    # Only the keys of prices that are held back are gone.
    assert sum(key not in kept for key in keys) < len(keys) / 100
    assert not kept.keys() & table.header["withheld"].keys()


def test_genai_prices(peer, feed, exports, table):
    listed = {
        (provider["name"], model["id"]): model
        for provider in json.loads(exports["compat/genai-prices.json"])
        for model in provider["models"]
    }
    rows = {i: row for i, row in chat_rows(feed).items() if (row["seller"], row["model"]) in listed}
    # The client checks how a row's rates overlap only when it prices that row.
    keys = re.compile(r"\w+_(?:mtok|kcount)").findall
    shapes = {frozenset(keys(str(listed[r["seller"], r["model"]]))): i for i, r in rows.items()}
    calls = [
        SHORT | {"model": rows[found]["model"], "provider": rows[found]["seller"], "ours": found}
        for found in (*spread(rows), *shapes.values())
    ]
    calls += flagship_calls(PROVIDERS | {"bedrock": "aws"})
    calls.append(SHORT | {"model": "gpt-4o-2024-08-06", "provider": None, "ours": "gpt-4o"})
    responses = [
        {"url": url, "flavor": flavor, "response": response} for url, flavor, response in RESPONSES
    ]
    costs = peer("genai_prices", calls + responses)
    assert not differences(table, calls, costs[: len(calls)])
    assert costs[len(calls) :] == [
        table.cost(body.get("model") or body["modelVersion"], body).total for *_, body in RESPONSES
    ]


def test_genai_prices_has_past_and_announced_prices(peer, feed, table):
    dated = [
        found
        for found, row in chat_rows(feed).items()
        if is_established(row) and ("scheduled" in row or len(table.periods(found)) > 1)
        if "windows" not in str(table.periods(found))
    ]
    calls = []
    for found in dict.fromkeys(("o3", "gemini-3.8-flash", *dated[:: len(dated) // 100])):
        row = table.rows[found]
        starts = [one["from"] for one in (*table.periods(found)[1:], *row.get("scheduled", ()))]
        for day in (days_after(start, by) for start in starts for by in (-1, 0)):
            call = {"model": row["model"], "provider": row["seller"], "ours": found}
            for tier in ({}, {"tier": "batch"}):
                with suppress(RatecardError):
                    dated_call = SHORT | call | tier | {"at": f"{day}T12:00:00Z"}
                    ours(table, dated_call)
                    calls.append(dated_call)
    for at in ("2026-07-01T12:00:00Z", f"{table.date}T12:00:00Z", "2027-01-04T02:00:00Z"):
        model = "deepseek-v4-pro"
        calls.append(SHORT | {"model": model, "provider": "deepseek", "ours": model, "at": at})
    assert len(calls) > SAMPLE
    assert not differences(table, calls, peer("genai_prices", calls))


def test_genai_prices_on_npm(table, exports):
    usage = {"input_tokens": 9000, "cache_read_tokens": 4000, "output_tokens": 700}
    offers = [("gpt-4o", "openai"), ("claude-sonnet-4-5", "anthropic"), (MARKER["model"], "openai")]
    given = {
        "providers": json.loads(exports["compat/genai-prices.json"]),
        "calls": [(*offer, usage) for offer in offers],
    }
    expected = [float(table.cost(model, usage).total) for model, _ in offers[:-1]]
    assert run_node("genai-prices.js", given) == pytest.approx([*expected, 0.0707])


# The URLs only select a provider's entry. Nothing is sent to them.
RESPONSES = [
    (
        "https://api.anthropic.com",
        "default",
        {
            "model": "claude-sonnet-4-5-20250929",
            "usage": {
                "input_tokens": 10,
                "output_tokens": 100,
                "cache_read_input_tokens": 500,
                "cache_creation_input_tokens": 4000,
                "cache_creation": {
                    "ephemeral_5m_input_tokens": 1000,
                    "ephemeral_1h_input_tokens": 3000,
                },
            },
        },
    ),
    (
        "https://api.openai.com/v1",
        "chat",
        {
            "model": "gpt-4o-2024-08-06",
            "usage": {
                "prompt_tokens": 3000,
                "completion_tokens": 50,
                "prompt_tokens_details": {"cached_tokens": 2048},
            },
        },
    ),
    (
        "https://generativelanguage.googleapis.com/v1beta",
        "default",
        {
            "modelVersion": "gemini-2.5-flash",
            "usageMetadata": {
                "promptTokenCount": 10_000,
                "cachedContentTokenCount": 8000,
                "candidatesTokenCount": 100,
                "thoughtsTokenCount": 900,
                "promptTokensDetails": [{"modality": "AUDIO", "tokenCount": 500}],
            },
        },
    ),
]
