"""Azure's Retail Prices API: what Microsoft bills for Foundry models in one region."""

from ratecard.model.observation import SourceInfo
from ratecard_sources.azure.catalog import DEFAULT_REGION, entries, parse
from ratecard_sources.azure.pages import fetch
from ratecard_sources.common.source import NO_LICENSE, Source

_URL = "https://prices.azure.com/api/retail/prices"
_INFO = SourceInfo("azure", "catalog", _URL, NO_LICENSE, sellers=("azure",))

SOURCE = Source(_INFO, parse, fetch, entries, DEFAULT_REGION)
