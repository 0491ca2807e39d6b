"""OpenRouter's own catalog: a gateway's resale prices."""

from functools import partial

from ratecard_sources.common.model_list import catalog
from ratecard_sources.common.openrouter_shape import read_facts, read_price

SOURCE = catalog(
    "openrouter",
    "https://openrouter.ai/api/v1/models?output_modalities=all",
    partial(read_price, "openrouter"),
    partial(read_facts, "openrouter"),
    group="",
    gateway=True,
)
