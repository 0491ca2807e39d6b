"""A store of a few rows, fed by a LiteLLM table that a test writes."""

import json
from decimal import Decimal

PRICES = {
    "gpt-4o": ("openai", "2.5", "10"),
    "gpt-4o-mini": ("openai", "0.15", "0.6"),
    "gpt-4.1": ("openai", "2", "8"),
    "claude-sonnet-4-5": ("anthropic", "3", "15"),
    "claude-haiku-4-5": ("anthropic", "1", "5"),
    "groq/llama-3.3-70b": ("groq", "0.6", "0.8"),
    "groq/qwen3-32b": ("groq", "0.3", "0.6"),
}


def litellm_table(changes=None):
    """`changes` maps a key to (provider, input, output) per million tokens, or to None."""
    table = {
        key: {
            "litellm_provider": price[0],
            "mode": "chat",
            "input_cost_per_token": float(Decimal(price[1]).scaleb(-6)),
            "output_cost_per_token": float(Decimal(price[2]).scaleb(-6)),
        }
        for key, price in (PRICES | (changes or {})).items()
        if price
    }
    return json.dumps(table).encode()


def backfilled(cli, store, days):
    """Make `store` from one table a day; `days` maps each day to its changes."""
    captures = store.with_name(f"{store.name}-captures")
    (captures / "litellm").mkdir(parents=True)
    for day, changes in days.items():
        (captures / "litellm" / f"{day}.json").write_bytes(litellm_table(changes))
    result = cli("backfill", captures, "--store", store)
    assert result.exit_code == 0, result.output
    return store
