"""Azure's Retail Prices API: what Microsoft bills for Foundry models in one region."""

from ratecard.model.observation import SourceInfo
from ratecard_sources.azure.catalog import parse
from ratecard_sources.azure.pages import fetch
from ratecard_sources.azure.regions import DEFAULT_REGION
from ratecard_sources.common.source import NO_LICENSE, Source

SOURCE = Source(
    SourceInfo(
        name="azure",
        kind="catalog",
        url="https://prices.azure.com/api/retail/prices",
        license=NO_LICENSE,
        sellers=("azure",),
    ),
    parse,
    fetch,
    region=DEFAULT_REGION,
)
