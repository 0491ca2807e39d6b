"""Which wider regions stand in for one that has no price of its own."""

import re
from functools import lru_cache

from ratecard.identity.tables import TABLES

_REGIONS = TABLES["regions"]


@lru_cache(maxsize=1024)
def _geographies(region: str) -> list[str]:
    found = (wider for names, wider in _REGIONS["geographies"] if re.fullmatch(names, region))
    return next(found, [])


def widening(region: str) -> list[str]:
    """List a region, its geographies and `regional`, narrowest first."""
    wider = _geographies(region)
    # GovCloud is dearer than other regional endpoints.
    return list(dict.fromkeys((region, *wider, *(() if "us-gov" in wider else ("regional",)))))


def is_region(name: str) -> bool:
    return name == "global" or bool(re.fullmatch(_REGIONS["known"], name) or _geographies(name))


def data_zone(region: str) -> str | None:
    """Give the Azure data zone that a region lies in."""
    return next((zone for zone in _geographies(region) if zone in _REGIONS["data_zones"]), None)


def split_region(name: str) -> tuple[str, str]:
    """Split `eu/gpt-4o` into `eu` and the rest. Without a region, that is empty."""
    first, slash, rest = name.partition("/")
    first = _REGIONS["aliases"].get(first, first)
    return (first, rest) if slash and is_region(first) else ("", name)
