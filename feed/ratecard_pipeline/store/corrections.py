"""Reading `corrections.toml`."""

import tomllib
from datetime import date
from decimal import Decimal
from itertools import combinations
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from ratecard.model.money import scaled
from ratecard.model.price import BASE, When
from ratecard.model.rates import RATES, TOKEN_RATES, UNIT_RATES
from ratecard.text import without_secrets
from ratecard_pipeline.compare import slots
from ratecard_pipeline.log import UNIT, Correction

_LEAST_PER_MILLION = Decimal("0.001")
TEMPLATE = """\
# Reviewed corrections. Each overrides the rates that it names;
# `from`, `until` and `variants` are optional.
#
# [[correction]]
# id = "acme/acme-1"
# reason = "The price page says 3/15; the aggregators still have the launch price."
# evidence = "https://acme.example/pricing"
# from = 2026-03-01
# until = 2026-09-01
# rates = { input = "3", output = "15" }
# variants = [{ tier = "batch", rates = { input = "1.5", output = "7.5" } }]
"""


def _rate_name(name: str) -> str:
    if name not in RATES:
        raise ValueError(f"unknown rate; use one of {', '.join(RATES)}")
    return name


_Rate = Annotated[Decimal, Field(ge=0, lt=10**9), AfterValidator(lambda rate: scaled(rate))]
_Rates = dict[Annotated[str, AfterValidator(_rate_name)], _Rate]


class _Variant(BaseModel, extra="forbid", str_strip_whitespace=True):
    tier: str = ""
    region: str = ""
    above_tokens: int = Field(0, ge=0)
    options: dict[str, str] = {}
    rates: _Rates = Field(min_length=1)


class _Entry(BaseModel, extra="forbid", str_strip_whitespace=True):
    id: str = Field(pattern=r"^([a-z0-9][a-z0-9-]*/\S+|[^/\s]+)$")
    reason: str = Field(min_length=1)
    evidence: str = Field(pattern=r"^https?://\S+$")
    start: date | None = Field(None, alias="from")
    until: date | None = None
    rates: _Rates = {}
    variants: list[_Variant] = []


class _File(BaseModel, extra="forbid"):
    correction: list[_Entry] = []


def read_corrections(content: bytes) -> list[Correction]:
    """Raise a ValueError that names the place of what is wrong."""
    try:
        document = tomllib.loads(content.decode("utf-8-sig"), parse_float=Decimal)
        entries = _File.model_validate(document).correction
    except UnicodeDecodeError as error:
        raise ValueError(f"not UTF-8 at byte {error.start}; save it as UTF-8") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1 if isinstance(p, int) else p) for p in first["loc"])
        raise ValueError(f"{place.removesuffix(' [key]')}: {first['msg']}") from error
    corrections = [_correction(entry) for entry in entries]
    for one, other in combinations(corrections, 2):
        start = max(one.start or "", other.start or "")
        if one.id == other.id and start < min(one.until or "9999", other.until or "9999"):
            raise ValueError(f"{one.id}: two corrections apply on {start or 'the same days'}")
    return corrections


def _correction(entry: _Entry) -> Correction:
    price = {BASE: entry.rates} if entry.rates else {}
    for variant in entry.variants:
        options = tuple(sorted((k.lower(), v.lower()) for k, v in variant.options.items()))
        when = When(variant.region, variant.tier, variant.above_tokens, (), options)
        if when == BASE:
            raise ValueError(f"{entry.id}: a variant needs a tier, region, above_tokens or options")
        price[when] = variant.rates
    for _, name, rate in slots(price):
        if name in TOKEN_RATES and 0 < rate < _LEAST_PER_MILLION:
            raise ValueError(
                f"{entry.id}: {name} looks like a price per token; give it per million"
            )
    by_unit = {name in UNIT_RATES for _, name, _ in slots(price)}
    if len(by_unit) > 1:
        raise ValueError(f"{entry.id}: give its unit rates in an entry of their own")
    if True not in by_unit and any(when.options for when in price):
        raise ValueError(f"{entry.id}: only unit rates can have options")
    start, until = (day.isoformat() if day else None for day in (entry.start, entry.until))
    if not price:
        raise ValueError(f"{entry.id}: it gives no rate")
    if start and until and until <= start:
        raise ValueError(f"{entry.id}: `until` must be after `from`")
    key = UNIT * (True in by_unit) + entry.id.lower()
    return Correction(key, entry.reason, without_secrets(entry.evidence), price, start, until)
