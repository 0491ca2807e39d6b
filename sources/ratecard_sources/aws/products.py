"""Reading one product of an offer, with its term, as a meter."""

import re
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from pydantic import AliasPath, BaseModel, Field

from ratecard.model.money import ONE, THOUSAND, scaled
from ratecard_sources.aws.grammar import Decoded, decode, decode_unit
from ratecard_sources.common.json_rows import Amount, checked, text_field
from ratecard_sources.common.meters import NOT_A_MODELS_USE, Undecoded

_PER_MILLION = {"1k tokens": THOUSAND, "1m tokens": ONE}
# The units in which each other rate is known to be listed.
_UNITS = {
    "per_image": {"image": ONE, "images processed": ONE},
    "per_video_second": {"video": ONE},
    "per_query": {"search units": ONE},
}
_CUSTOM = re.compile(r"custom-?model|customization|-custom-[ti]2i", re.IGNORECASE)
_CAPACITY = re.compile(r"reserved|provisioned", re.IGNORECASE)


class Product(NamedTuple):
    display_name: str
    usage: Decoded
    amount: Decimal  # in the feed's unit for the rate


class _Dimension(BaseModel):
    unit: str
    description: str = ""
    begin: Literal["0"] = Field("0", alias="beginRange")
    end: Literal["Inf"] = Field("Inf", alias="endRange")
    usd: Amount = Field(validation_alias=AliasPath("pricePerUnit", "USD"))


class _Term(BaseModel):
    dimensions: dict[str, _Dimension] = Field(alias="priceDimensions")


def attribute(product: Any, name: str) -> str:
    return text_field(product, "attributes", name)


def out_of_scope(product: Any, region: str) -> str:
    """Give the reason for which a product is no price for using a model, if there is one."""
    usagetype = attribute(product, "usagetype")
    if attribute(product, "regionCode") not in (region, ""):
        return "another region"
    if _CUSTOM.search(usagetype):
        return "fine-tuning"
    by_use = not usagetype or "token" in usagetype.lower() or decode_unit(usagetype)
    return "" if by_use and not _CAPACITY.search(usagetype) else NOT_A_MODELS_USE


def read_product(product: Any, terms: Any) -> Product:
    usagetype = attribute(product, "usagetype")
    usage = decode_unit(usagetype) or decode(usagetype)
    listed = checked(terms, dict[str, _Term]).values()
    dimensions = [dimension for term in listed for dimension in term.dimensions.values()]
    if len(dimensions) != 1:
        raise Undecoded(f"ambiguous: {len(dimensions)} prices where one is expected")
    service = attribute(product, "servicename")
    marketplace_name = service if service.endswith("Edition)") else ""
    name = marketplace_name or attribute(product, "model") or attribute(product, "titanModel")
    if not name and "-AmazonRerank-v1-" in usagetype:  # it has no display name
        name = "Rerank"
    (dimension,) = dimensions
    unit, factors = dimension.unit.lower(), _UNITS.get(usage.rate, _PER_MILLION)
    # Marketplace files call every unit `Units`, and only the description tells which.
    if unit == "units" and "million" in dimension.description.lower():
        unit = "1m tokens"
    if unit not in factors:
        raise Undecoded(f"unknown unit {dimension.unit!r}")
    return Product(name, usage, scaled(dimension.usd, factors[unit]))
