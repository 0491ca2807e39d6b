"""Reviewed corrections: reading `corrections.toml`, and letting one outrank every source."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from ratecard.identity import lab_of, row_id
from ratecard.model.money import scaled
from ratecard.model.observation import AsOf, SourceInfo
from ratecard.model.price import BASE, Price, When
from ratecard.model.rates import RATES, UNIT_RATES
from ratecard.model.row import Day
from ratecard_pipeline.compare import headline, overlaid, slots
from ratecard_pipeline.ingest.claims import Claim
from ratecard_pipeline.reconcile.headline import Decision
from ratecard_pipeline.reconcile.word import SourcedClaim

SOURCE_NAME = "corrections"
INFO = SourceInfo(SOURCE_NAME, "correction", "corrections.toml", "MIT")
TEMPLATE = """\
# Reviewed corrections. Each outranks every source; `from`, `until` and `variants` are optional.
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


class CorrectionError(Exception):
    """`corrections.toml` is wrong. The message names the place."""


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


@dataclass(frozen=True)
class Correction:
    id: str
    reason: str
    evidence: str
    price: Price
    start: Day | None = None
    until: Day | None = None  # the first day on which it no longer applies

    def in_force(self, day: Day) -> bool:
        return (self.start or "") <= day and not (self.until and self.until <= day)

    @property
    def is_for_units(self) -> bool:
        return any(name in UNIT_RATES for _, name, _ in slots(self.price))

    @property
    def is_whole(self) -> bool:
        """With input and output it is a price of its own. Otherwise it changes single rates."""
        return {"input", "output"} <= self.price.get(BASE, {}).keys()


def read_corrections(content: bytes) -> list[Correction]:
    try:
        document = tomllib.loads(content.decode("utf-8-sig"), parse_float=Decimal)
        entries = _File.model_validate(document).correction
    except UnicodeDecodeError as error:
        raise CorrectionError(f"not UTF-8 at byte {error.start}; save it as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise CorrectionError(error) from error
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(p + 1 if isinstance(p, int) else p) for p in first["loc"])
        raise CorrectionError(f"{place.removesuffix(' [key]')}: {first['msg']}") from error
    return [_correction(entry) for entry in entries]


def _correction(entry: _Entry) -> Correction:
    price = {BASE: entry.rates} if entry.rates else {}
    for variant in entry.variants:
        options = tuple(sorted((k.lower(), v.lower()) for k, v in variant.options.items()))
        when = When(variant.region, variant.tier, variant.above_tokens, (), options)
        if when == BASE:
            raise CorrectionError(
                f"{entry.id}: a variant needs a tier, region, above_tokens or options"
            )
        price[when] = variant.rates
    by_unit = {name in UNIT_RATES for _, name, _ in slots(price)}
    if len(by_unit) > 1:
        raise CorrectionError(f"{entry.id}: give its unit rates in an entry of their own")
    if True not in by_unit and any(when.options for when in price):
        raise CorrectionError(f"{entry.id}: only unit rates can have options")
    start, until = (day.isoformat() if day else None for day in (entry.start, entry.until))
    if not price:
        raise CorrectionError(f"{entry.id}: it gives no rate")
    if start and until and until <= start:
        raise CorrectionError(f"{entry.id}: `until` must be after `from`")
    return Correction(entry.id.lower(), entry.reason, entry.evidence, price, start, until)


def in_force(corrections: Iterable[Correction], day: Day) -> dict[str, Correction]:
    found: dict[str, Correction] = {}
    for correction in corrections:
        if correction.in_force(day) and found.setdefault(correction.id, correction) != correction:
            raise CorrectionError(f"{correction.id}: two corrections apply on {day}")
    return found


def correction_outranks(correction: Correction, decision: Decision | None, day: Day) -> Decision:
    """Put the correction first. After a whole price, only sources that agree may add rates."""
    as_of = AsOf(correction.start, "effective") if correction.start else None
    if not decision:
        claim = replace(_new_row(correction, day), as_of=as_of)
        return Decision("correction", [SourcedClaim(INFO, day, claim)])
    lead = decision.lead
    price = overlaid({BASE: {}} | headline(lead.price), correction.price)
    claim = Claim(lead.seller, lead.model, (), price, day, lead.kind, as_of)
    own = SourcedClaim(INFO, day, claim)
    if not correction.is_whole:
        return replace(decision, rule="correction", agreeing=[own, *decision.agreeing])
    listed = [*decision.agreeing, *decision.dissenting, *decision.outdated]
    agreeing = [one for one in listed if one.gives(headline(price))]
    return Decision(
        "correction",
        [own, *agreeing],
        [one for one in (*decision.agreeing, *decision.dissenting) if one not in agreeing],
        [one for one in decision.outdated if one not in agreeing],
    )


def _new_row(correction: Correction, day: Day) -> Claim:
    row, price = correction.id, overlaid({BASE: {}}, correction.price)
    seller, _, model = row.partition("/") if "/" in row else (lab_of(row) or "", "", row)
    if row_id(seller, model) != row:
        raise CorrectionError(
            f"{row}: no such row; write a lab's own model bare, else seller/model"
        )
    if correction.is_for_units:
        return Claim(seller, model, (), price, day, "other")
    if not (correction.is_whole or ("input" in price[BASE] and "embed" in model)):
        raise CorrectionError(f"{row}: no source lists it, so give both input and output")
    return Claim(seller, model, (), price, day, "chat" if correction.is_whole else "embedding")
