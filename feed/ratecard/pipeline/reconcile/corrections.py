"""Reviewed corrections: reading `corrections.toml`, and letting one outrank every source."""

import tomllib
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from ratecard.feeds.layout import compact
from ratecard.identity import lab_of, row_id
from ratecard.model.money import scaled
from ratecard.model.observation import AsOf
from ratecard.model.price import BASE, Price, When, price_to_json
from ratecard.model.rates import FEES, TOKEN_RATES
from ratecard.model.row import Day
from ratecard.pipeline.compare import pair_of
from ratecard.pipeline.ingest.claims import Claim
from ratecard.pipeline.reconcile.rules import Decision
from ratecard.pipeline.reconcile.sourced_claim import Voice

SOURCE_NAME = "corrections"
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
    if name not in TOKEN_RATES + FEES:
        raise ValueError(f"unknown rate; use one of {', '.join(TOKEN_RATES + FEES)}")
    return name


_Rate = Annotated[Decimal, Field(ge=0, lt=10**9), AfterValidator(lambda rate: scaled(rate))]
_Rates = dict[Annotated[str, AfterValidator(_rate_name)], _Rate]


class _Variant(BaseModel, extra="forbid", str_strip_whitespace=True):
    tier: str = ""
    region: str = ""
    above_tokens: int = Field(0, ge=0)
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
        price[When(variant.region, variant.tier, variant.above_tokens)] = variant.rates
    start, until = (day.isoformat() if day else None for day in (entry.start, entry.until))
    if not price:
        raise CorrectionError(f"{entry.id}: it gives no rate")
    if start and until and until <= start:
        raise CorrectionError(f"{entry.id}: `until` must be after `from`")
    return Correction(entry.id.lower(), entry.reason, entry.evidence, price, start, until)


def in_force(corrections: list[Correction], day: Day) -> dict[str, Correction]:
    found: dict[str, Correction] = {}
    for correction in corrections:
        if correction.in_force(day) and found.setdefault(correction.id, correction) != correction:
            raise CorrectionError(f"{correction.id}: two corrections apply on {day}")
    return found


def correction_outranks(correction: Correction, decision: Decision | None, day: Day) -> Decision:
    """Put the correction first. Only sources that agree with it may still add rates."""
    stated = correction.price.get(BASE, {})
    pair = pair_of(decision.rates) | pair_of(stated) if decision else pair_of(stated)
    price = correction.price | {BASE: stated | pair}
    as_of = AsOf(correction.start, "effective") if correction.start else None
    if decision:
        lead = decision.agreeing[0].claim
        claim = Claim(lead.seller, lead.model, (), price, day, lead.kind, as_of)
    else:
        claim = replace(_new_row(correction.id, price, day), as_of=as_of)
        decision = Decision("", [])
    others = [*decision.agreeing, *decision.dissenting, *decision.outdated]
    agreeing = [voice for voice in others if voice.kind != "witness" and voice.gives(pair)]
    return Decision(
        "correction",
        [Voice(SOURCE_NAME, "correction", day, claim), *agreeing],
        decision.pages,
        [v for v in (*decision.agreeing, *decision.dissenting) if v not in agreeing],
        [voice for voice in decision.outdated if not voice.gives(pair)],
    )


def _new_row(row: str, price: Price, day: Day) -> Claim:
    seller, _, model = row.partition("/") if "/" in row else (lab_of(row) or "", "", row)
    if row_id(seller, model) != row:
        raise CorrectionError(
            f"{row}: no such row; write a lab's own model bare, else seller/model"
        )
    if "input" not in price[BASE] or ("output" not in price[BASE] and "embed" not in model):
        raise CorrectionError(f"{row}: no source lists it, so give both input and output")
    return Claim(seller, model, (), price, day, "chat" if "output" in price[BASE] else "embedding")


def suggested_entry(row: str, price: Price, reason: str, evidence: str) -> str:
    """Write an entry to paste. JSON strings are TOML strings, so a page's text stays text."""

    def inline(table: dict[str, object]) -> str:
        cells = (
            f"{k} = {inline(v) if isinstance(v, dict) else compact(v)}" for k, v in table.items()
        )
        return f"{{ {', '.join(cells)} }}"

    fields = price_to_json({when: rates for when, rates in price.items() if not when.windows})
    lines = ["[[correction]]"]
    lines += [
        f"{k} = {compact(v)}" for k, v in (("id", row), ("reason", reason), ("evidence", evidence))
    ]
    if "rates" in fields:
        lines.append(f"rates = {inline(fields['rates'])}")
    if "variants" in fields:
        lines += ["variants = [", *(f"  {inline(v)}," for v in fields["variants"]), "]"]
    return "\n".join(lines)
