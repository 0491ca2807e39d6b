"""Reading one product of an offer, with its term, as a meter."""

import re
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from ratecard.model.money import ONE, THOUSAND, scaled
from ratecard_sources.aws.grammar import Decoded, decode
from ratecard_sources.common.json_rows import Amount, text_field
from ratecard_sources.common.meters import Undecoded

_PER_MILLION = {"1k tokens": THOUSAND, "1m tokens": ONE}
_CUSTOM = re.compile(r"custom-?model|customization", re.IGNORECASE)
_CAPACITY = re.compile(r"reserved|provisioned", re.IGNORECASE)


class TokenProduct(NamedTuple):
    display_name: str
    usage: Decoded
    amount: Decimal  # per million tokens


class _Dollars(BaseModel):
    usd: Amount = Field(alias="USD")


class _Dimension(BaseModel):
    unit: str
    description: str = ""
    begin: Literal["0"] = Field("0", alias="beginRange")
    end: Literal["Inf"] = Field("Inf", alias="endRange")
    price: _Dollars = Field(alias="pricePerUnit")


class _Term(BaseModel):
    dimensions: dict[str, _Dimension] = Field(alias="priceDimensions")


_TERMS = TypeAdapter(dict[str, _Term])


def attribute(product: Any, name: str) -> str:
    return text_field(product.get("attributes") if isinstance(product, dict) else None, name)


def out_of_scope(product: Any, region: str) -> str:
    """Give the reason for which a product is no model's token price, if there is one."""
    usagetype = attribute(product, "usagetype")
    if attribute(product, "regionCode") not in (region, ""):
        return "another region"
    if _CUSTOM.search(usagetype):
        return "fine-tuning"
    if _CAPACITY.search(usagetype) or (usagetype and "token" not in usagetype.lower()):
        return "not priced by the token"
    return ""


def read_product(product: Any, terms: Any) -> TokenProduct:
    usage = decode(attribute(product, "usagetype"))
    dimensions = [
        dimension
        for term in _TERMS.validate_python(terms).values()
        for dimension in term.dimensions.values()
    ]
    if len(dimensions) != 1:
        raise Undecoded(f"ambiguous: {len(dimensions)} prices where one is expected")
    service = attribute(product, "servicename")
    marketplace_name = service if service.endswith("Edition)") else ""
    return TokenProduct(
        marketplace_name or attribute(product, "model") or attribute(product, "titanModel"),
        usage,
        _per_million(dimensions[0]),
    )


def _per_million(dimension: _Dimension) -> Decimal:
    unit = dimension.unit.lower()
    # Marketplace files call every unit `Units`, and only the description tells which.
    if unit == "units" and "million" in dimension.description.lower():
        unit = "1m tokens"
    if unit not in _PER_MILLION:
        raise Undecoded(f"unknown unit {dimension.unit!r}")
    return scaled(dimension.price.usd, _PER_MILLION[unit])
