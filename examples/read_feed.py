"""Price a call at base rates with the standard library alone.

python read_feed.py FEED_URL MODEL_ID INPUT_TOKENS OUTPUT_TOKENS
"""

import json
import sys
from decimal import Decimal
from urllib.request import urlopen

url, model, input_tokens, output_tokens = sys.argv[1:]
with urlopen(url, timeout=30) as response:
    row = json.load(response)["models"].get(model)
if row is None:
    sys.exit(f"no row has the id {model}")

total = Decimal(0)
for name, tokens in (("input", int(input_tokens)), ("output", int(output_tokens))):
    if tokens:
        # An absent rate is unknown, not free.
        rate = row["rates"].get(name) or sys.exit(f"{model} has no {name} rate")
        total += Decimal(rate) * tokens / 1_000_000
print(f"{total.normalize():f} USD at base rates ({row['status']}; {row['source']})")
