"""Price a call from a file that `ratecard pin --flat` wrote, with the standard library alone.

python price_call.py PIN MODEL '{"input": 200, "cache_read": 9000, "output": 50}' [TIER] [DAY]

Each token is counted under one rate only, so `input` leaves out what was cached.
"""

import json
import sys
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path


def cost(pin, model, counts, tier="standard", day=None, region="global"):
    """Raises LookupError or ValueError where the pin has no price: that never means free."""
    day = day or datetime.now(UTC).date().isoformat()
    prompt = sum(n for name, n in counts.items() if name.startswith(("input", "cache_")))
    entries = (
        entry
        for entry in pin["prices"]
        if (entry["id"], entry["tier"], entry["region"]) == (pin["ids"][model], tier, region)
        and (entry["from"] or "") <= day < (entry["until"] or "9999")
        and entry["above_tokens"] < max(prompt, 1)
    )
    entry = max(entries, key=lambda entry: entry["above_tokens"])
    tokens = sum(Decimal(entry["rates"][name]) * n for name, n in counts.items() if n)
    return tokens / Decimal(10**6) + Decimal(entry.get("per_call", 0))


if __name__ == "__main__":
    path, model, counts, *when = sys.argv[1:]
    print(f"{cost(json.loads(Path(path).read_bytes()), model, json.loads(counts), *when):f}")
