"""Which wider regions stand in for one that has no price of its own."""

import re

_GEOGRAPHIES = (
    (r"us-gov.*|usgov.*", ("us-gov",)),
    (r"us-.*|(east|west|central|northcentral|southcentral|westcentral)us\d?", ("us",)),
    (
        r"eu-.*|europe.*|(north|west)europe|(sweden|france|germany|poland|spain|italy|norway"
        r"|switzerland)[a-z]+",
        ("eu",),
    ),
    (r"ap-northeast-[13]|asia-northeast[12]|japan[a-z]+|jp", ("jp", "apac")),
    (r"ap-southeast-[24]|australia.+|au", ("au", "apac")),
    (r"ap-south-\d|asia-south\d|[a-z]+india|in", ("in", "apac")),
    (r"ap-.*|asia.*|[a-z]+asia|korea[a-z]+", ("apac",)),
    (r"ca-.*|canada[a-z]+|northamerica-northeast\d", ("ca",)),
)
_KNOWN = r"us|eu|apac|ca|regional|[a-z]+(-[a-z]+)+-?\d+|[a-z]+(north|south|east|west|central)\d?"


def widening(region: str) -> list[str]:
    """List a region, its geographies and `regional`, narrowest first."""
    wider = next((wider for names, wider in _GEOGRAPHIES if re.fullmatch(names, region)), ())
    # GovCloud is dearer than other regional endpoints.
    return list(dict.fromkeys((region, *wider, *(() if "us-gov" in wider else ("regional",)))))


def is_region(name: str) -> bool:
    return name == "global" or bool(re.fullmatch(_KNOWN, name)) or len(widening(name)) != 2
