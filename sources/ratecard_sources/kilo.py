"""Kilo's own catalog: a gateway's resale prices, in OpenRouter's shape."""

from ratecard_sources.common.model_list import catalog
from ratecard_sources.common.openrouter_shape import read_price

SOURCE = catalog(
    "kilo", "https://api.kilo.ai/api/gateway/models", read_price, facts_as="openrouter"
)
