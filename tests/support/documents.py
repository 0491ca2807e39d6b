"""Small documents in each source's shape, and a way to read them."""

import json

from ratecard.model.observation import Observation
from ratecard.model.price import price_to_json
from ratecard_sources.common.source import Capture


def read(source, document, day="2026-06-01"):
    body = document if isinstance(document, bytes) else json.dumps(document).encode()
    return list(source.parse(Capture(day, {"index.json": body})))


def only_price(findings):
    (found,) = (finding for finding in findings if isinstance(finding, Observation))
    return price_to_json(found.price)


def litellm_row(input_rate=2e-06, output_rate=8e-06, provider="openai", mode="chat", **fields):
    row = {"input_cost_per_token": input_rate, "output_cost_per_token": output_rate}
    return {"litellm_provider": provider, "mode": mode, **row, **fields}


def litellm_table(**changed):
    """Twenty models at 2/8, with some rows replaced."""
    return json.dumps({f"gpt-{n}": litellm_row() for n in range(100, 120)} | changed).encode()
