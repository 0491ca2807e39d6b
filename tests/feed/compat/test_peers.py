"""The real clients load each export over loopback, and charge what `ratecard.cost` does."""

import json
import os
import subprocess
import sys
from decimal import Decimal
from importlib.resources import files
from importlib.util import find_spec

import pytest

from ratecard import PriceTable, Usage
from ratecard.publish.exports import export_files
from support import peer_client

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
def feed():
    document = json.loads((files("ratecard") / "data" / "prices.json").read_bytes())
    document["models"][MARKER["model"]] = MARKER
    return document


@pytest.fixture(scope="module")
def exports(feed):
    return export_files(feed)


@pytest.fixture(scope="module")
def table():
    return PriceTable()


@pytest.fixture
def peer(server, exports):
    def run(client, calls):
        if not find_spec(client):
            reason = f"needs {client}: pip install -e '.[peers]'"
            (pytest.fail if os.environ.get("RATECARD_REQUIRE_PEERS") == "1" else pytest.skip)(
                reason
            )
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
    return table.cost(call["ours"], usage, tier=call.get("tier"), at=call.get("at")).total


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
        for tier in ([{}, {"tier": "flex"}, {"tier": "priority"}] if seller == "openai" else [{}])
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
    calls += [c for c in flagship_calls(PROVIDERS) if "tier" not in c and c["input"] < 100_000]
    left_out = [SHORT | {"model": found} for found in rows if not models.get(found)]
    costs = peer("cendor", calls + left_out)
    assert not differences(table, calls, costs[: len(calls)])
    assert set(costs[len(calls) :]) == {None}


def test_litellm(peer, feed, exports, table):
    models = json.loads(exports["compat/litellm.json"])
    keyed = ((row.get("keys", {}).get("litellm"), found) for found, row in chat_rows(feed).items())
    calls = [
        SHORT | {"model": key, "provider": models[key.lower()]["litellm_provider"], "ours": found}
        for key, found in spread(
            (key, found)
            for key, found in keyed
            if key and key.lower() in models and not found.startswith(("azure/", "bedrock/"))
        )
    ]
    calls += flagship_calls(PROVIDERS)
    for model in ("azure/gpt-5", "azure/eu/gpt-4o"):
        calls.append(SHORT | {"model": model, "provider": "azure", "ours": model})
    assert not differences(table, calls, peer("litellm", calls), places=12)


def test_genai_prices(peer, feed, exports, table):
    listed = {
        (provider["name"], model["id"]): model
        for provider in json.loads(exports["compat/genai-prices.json"])
        for model in provider["models"]
    }
    rows = {i: row for i, row in chat_rows(feed).items() if (row["seller"], row["model"]) in listed}
    # The client checks how a row's rates overlap only when it prices that row.
    shapes = {tuple(listed[row["seller"], row["model"]]["prices"]): i for i, row in rows.items()}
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
