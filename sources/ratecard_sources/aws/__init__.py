"""The AWS Price List: what Amazon bills for Bedrock's models in one region."""

from ratecard.model.observation import SourceInfo
from ratecard_sources.aws.catalog import DEFAULT_REGION, parse
from ratecard_sources.aws.offers import fetch
from ratecard_sources.common.source import NO_LICENSE, Source

SOURCE = Source(
    SourceInfo(
        name="aws",
        kind="catalog",
        url="https://pricing.us-east-1.amazonaws.com",
        license=NO_LICENSE,
        sellers=("bedrock",),
    ),
    parse,
    fetch,
    region=DEFAULT_REGION,
)
