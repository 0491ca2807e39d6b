"""The AWS Price List: what Amazon bills for Bedrock's models in one region."""

from ratecard.model.observation import SourceInfo
from ratecard_sources.aws.catalog import DEFAULT_REGION, entries, parse
from ratecard_sources.aws.offers import fetch
from ratecard_sources.common.source import NO_LICENSE, Source

_URL = "https://pricing.us-east-1.amazonaws.com"
_INFO = SourceInfo("aws", "catalog", _URL, NO_LICENSE, sellers=("bedrock",))

SOURCE = Source(_INFO, parse, fetch, entries, DEFAULT_REGION)
