"""The feed's name for the place that a meter's scope covers."""

import re

from ratecard_sources.common.meters import Undecoded

DEFAULT_REGION = "eastus2"

_DATA_ZONES = {
    "us-gov": r"usgov.*",
    "us": r"(north|south|east|west)?(central)?us\d?",
    "eu": r".*europe|(belgium|denmark|france|germany|italy|norway|poland|spain|sweden"
    r"|switzerland).*",
    "apac": r".*asia|.*india.*|(australia|japan|korea).*",
}


def region_of(scope: str, azure_region: str) -> str:
    if scope == "global":
        return ""
    if scope == "regional":
        return azure_region
    for zone, regions in _DATA_ZONES.items():
        if re.fullmatch(regions, azure_region):
            return zone
    raise Undecoded(f"the data zone of {azure_region} is not known")
