"""OpenRouter's own catalog: a gateway's resale prices."""

from ratecard_sources.common.model_list import catalog
from ratecard_sources.common.openrouter_shape import read_price

_URL = "https://openrouter.ai/api/v1/models?output_modalities=all"
SOURCE = catalog("openrouter", _URL, read_price, gateway=True)
