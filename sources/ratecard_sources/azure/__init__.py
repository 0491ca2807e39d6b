"""Azure's Retail Prices API: what Microsoft bills for Foundry models in one region."""

from ratecard.model.observation import SourceInfo
from ratecard_sources.azure.catalog import parse
from ratecard_sources.azure.pages import fetch
from ratecard_sources.azure.regions import DEFAULT_REGION
from ratecard_sources.common.source import Source

SOURCE = Source(
    SourceInfo(
        name="azure",
        kind="catalog",
        url="https://prices.azure.com/api/retail/prices",
        license="none stated",
        sellers=("azure",),
    ),
    parse,
    fetch,
    region=DEFAULT_REGION,
)
