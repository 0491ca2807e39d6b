"""The feed's name for the place that a meter's scope covers."""

from ratecard.identity.regions import data_zone
from ratecard_sources.common.meters import Undecoded

DEFAULT_REGION = "eastus2"


def region_of(scope: str, azure_region: str) -> str:
    if scope == "global":
        return ""
    if scope == "regional":
        return azure_region
    if zone := data_zone(azure_region):
        return zone
    raise Undecoded(f"the data zone of {azure_region} is not known")
