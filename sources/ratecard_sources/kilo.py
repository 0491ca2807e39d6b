"""Kilo's own catalog: a gateway's resale prices, in OpenRouter's shape."""

from functools import partial

from ratecard_sources.common.model_list import catalog
from ratecard_sources.common.openrouter_shape import read_facts, read_price

SOURCE = catalog(
    "kilo",
    "https://api.kilo.ai/api/gateway/models",
    partial(read_price, "kilo"),
    partial(read_facts, "kilo"),
)
