"""Run as a script: load an export with a real client, and price the calls given on stdin.

Prints `{"loaded": bool, "costs": [...]}`, a cost being null where the client knows no price.
"""

import json
import os
import re
import sys
import time
from datetime import datetime

OVERLAID = "cost|pric|multiplier|provider_specific_entry|^source$|^alias_of$"


def loopback_only(event, args):
    if event in ("socket.connect", "socket.getaddrinfo"):
        host = args[1][0] if event == "socket.connect" else args[0]
        if host != "127.0.0.1":
            print(f"the client tried to reach {host}", file=sys.stderr, flush=True)
            os._exit(3)


def cendor(url):
    from cendor.core import prices

    prices.refresh(url=url, required=True)

    def price(call):
        try:
            counts = (call[name] for name in ("input", "output", "read", "write"))
            return prices.estimate(call["model"], *counts).amount
        except prices.UnknownModelError:
            return None

    return prices.source() == "refreshed", price


def litellm(url):
    # Importing fetches the cost map, in native code. The other three are fetched on first use.
    os.environ["LITELLM_MODEL_COST_MAP_URL"] = url
    os.environ["LITELLM_MODE"] = "PRODUCTION"  # or it reads a .env file
    for name in ("BLOG_POSTS", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS"):
        os.environ[f"LITELLM_LOCAL_{name}"] = "True"
    import litellm
    from litellm.litellm_core_utils.get_model_cost_map import GetModelCostMap
    from litellm.litellm_core_utils.get_model_cost_map import (
        get_model_cost_map_source_info as source_info,
    )

    litellm.suppress_debug_info = True
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline and not source_info()["fallback_reason"]:
        if litellm.model_cost.get("sample_spec", {}).get("feed") == "ratecard":
            break
        time.sleep(0.05)
    os.environ["LITELLM_OFFLINE_MODE"] = "true"  # Set any sooner, it stops our fetch too.

    def changed(keys):
        """Count the keys of which the client now knows anything else than before, but a price."""
        exported, own = litellm.model_cost, GetModelCostMap.load_local_model_cost_map()

        def settings(table, key):
            # Loading fills an alias in from its target.
            entry = table.get(table[key].get("alias_of"), {}) | table[key]
            return {k: v for k, v in entry.items() if not re.search(OVERLAID, k)}

        return sum(k not in exported or settings(exported, k) != settings(own, k) for k in keys)

    def price(call):
        if "compare" in call:
            return changed(call["compare"])
        usage = litellm.Usage(
            prompt_tokens=call["input"] + call["write"],
            completion_tokens=call["output"],
            prompt_tokens_details={
                "cached_tokens": call["read"],
                "cache_creation_tokens": call["write"],
            },
        )
        try:
            return sum(
                litellm.cost_per_token(
                    call["model"],
                    prompt_tokens=usage.prompt_tokens,
                    completion_tokens=usage.completion_tokens,
                    custom_llm_provider=call["provider"],
                    usage_object=usage,
                    service_tier=call.get("tier"),
                    data_residency=call.get("region"),
                )
            )
        except Exception as error:  # It has no class of its own for an unknown model.
            print(call, error, file=sys.stderr)
            return None

    return source_info()["source"] == "remote", price


def genai_prices(url):
    import genai_prices
    from genai_prices.data_snapshot import get_snapshot

    updater = genai_prices.UpdatePrices(url=url)
    updater.start()
    updater.wait()

    def price(call):
        if "response" in call:
            found = genai_prices.extract_usage(
                call["response"], provider_api_url=call["url"], api_flavor=call["flavor"]
            )
            return found.calc_price().total_price
        usage = genai_prices.Usage(
            input_tokens=call["input"] + call["write"],
            output_tokens=call["output"],
            cache_read_tokens=call["read"],
            cache_write_tokens=call["write"],
        )
        try:
            return genai_prices.calc_price(
                usage,
                call["model"],
                provider_id=call["provider"],
                price_context={"service_tier": call["tier"]} if "tier" in call else None,
                genai_request_timestamp=call.get("at") and datetime.fromisoformat(call["at"]),
            ).total_price
        except LookupError:
            return None

    return get_snapshot().from_auto_update, price


if __name__ == "__main__":
    sys.addaudithook(loopback_only)
    loaded, price = globals()[sys.argv[1]](sys.argv[2])
    costs = [price(call) for call in json.load(sys.stdin)]
    print(json.dumps({"loaded": loaded, "costs": costs}, default=str))
