"""Azure's Retail Prices API: what Microsoft bills for Foundry models in one region."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from ratecard.identity.regions import data_zone
from ratecard.model.money import ONE, THOUSAND, scaled
from ratecard.model.observation import Finding, Problem, Skipped, SourceInfo
from ratecard.model.price import When
from ratecard.model.rates import TOKEN_RATES
from ratecard.model.row import Day
from ratecard_sources.azure import timeline
from ratecard_sources.azure.grammar import decode, is_fine_tuning
from ratecard_sources.azure.pages import fetch, items_of
from ratecard_sources.azure.units import decode_unit, is_unit_meter
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import Amount, describe, text_field
from ratecard_sources.common.long_context import long_context_threshold
from ratecard_sources.common.meters import (
    NOT_A_MODELS_USE,
    Meter,
    Undecoded,
    UtcMoment,
    meter_for,
    region_to_read,
)
from ratecard_sources.common.source import NO_LICENSE, Capture, Entry, Source

DEFAULT_REGION = "eastus2"
_PER_MILLION = {"1K": THOUSAND, "1M": ONE}


class _Item(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)

    product_name: str
    meter_name: str
    meter_id: str = ""
    arm_region_name: str
    type: Literal["Consumption"]
    currency_code: Literal["USD"]
    retail_price: Amount
    unit_of_measure: str
    tier_minimum_units: Amount | None = None
    effective_start_date: UtcMoment
    effective_end_date: UtcMoment | None = None


def parse(capture: Capture) -> Iterator[Finding]:
    items = items_of(capture.documents)
    region = _region(items)
    by_model: dict[str, list[timeline.DatedMeter]] = defaultdict(list)
    for number, item in enumerate(items, 1):
        key = text_field(item, "meterName") or f"item {number}"
        if reason := _out_of_scope(item, region):
            yield Skipped(key, reason)
            continue
        try:
            model, listing = _read(_Item.model_validate(item), region)
        except ValidationError as error:
            yield Problem(key, f"malformed: {describe(error)}")
        except Undecoded as error:
            yield Problem(key, str(error))
        else:
            by_model[model].append(listing)
    for model in sorted(by_model):
        yield from timeline.findings(model, by_model[model], capture.day)


def entries(capture: Capture) -> list[Entry]:
    items = {entry: json.loads(entry.text) for entry in json_entries("Items/*", capture)}
    region = _region(items.values())
    return [entry for entry, item in items.items() if not _out_of_scope(item, region)]


def _region(items: Iterable[Any]) -> str:
    return region_to_read((text_field(item, "armRegionName") for item in items), DEFAULT_REGION)


def _place(scope: str, region: str) -> str:
    """Give the feed's name for what a meter's scope covers."""
    place = {"global": "", "regional": region}.get(scope, data_zone(region))
    if place is None:
        raise Undecoded(f"the data zone of {region} is not known")
    return place


def _out_of_scope(item: Any, region: str) -> str:
    product, meter = text_field(item, "productName"), text_field(item, "meterName")
    if text_field(item, "armRegionName") not in (region, ""):
        return "another region"
    billing = text_field(item, "type")
    by_use = not meter or meter.lower().endswith("tokens") or is_unit_meter(product, meter)
    if not by_use or billing not in ("Consumption", ""):
        return NOT_A_MODELS_USE
    if product.endswith("Speech"):
        return "a service, not a model"
    return "fine-tuning" if is_fine_tuning(product, meter) else ""


def _read(item: _Item, region: str) -> tuple[str, timeline.DatedMeter]:
    if item.tier_minimum_units:
        raise Undecoded("a volume price")
    read = _unit_meter if is_unit_meter(item.product_name, item.meter_name) else _token_meter
    model, meter = read(item, region, item.effective_start_date.date().isoformat())
    last_day = item.effective_end_date.date().isoformat() if item.effective_end_date else None
    return model, timeline.DatedMeter(meter, item.meter_id or item.meter_name, last_day)


def _token_meter(item: _Item, region: str, day: Day) -> tuple[str, Meter]:
    decoded = decode(item.product_name, item.meter_name)
    if decoded.rate not in TOKEN_RATES:
        raise Undecoded(f"the feed has no rate {decoded.rate}")
    if item.unit_of_measure not in _PER_MILLION:
        raise Undecoded(f"unknown unit {item.unit_of_measure!r}")
    threshold = long_context_threshold(decoded.model) if decoded.long_context else 0
    when = When(_place(decoded.scope, region), decoded.tier, threshold)
    amount = scaled(item.retail_price, _PER_MILLION[item.unit_of_measure])
    return decoded.model, Meter(item.meter_name, when, decoded.rate, amount, day)


def _unit_meter(item: _Item, region: str, day: Day) -> tuple[str, Meter]:
    model, scope, rate, factor, choices = decode_unit(item.meter_name, item.unit_of_measure)
    when, amount = When(_place(scope, region)), scaled(item.retail_price, factor)
    return model, meter_for(item.meter_name, when, choices, rate, amount, day)


_URL = "https://prices.azure.com/api/retail/prices"
_INFO = SourceInfo("azure", "catalog", _URL, NO_LICENSE, sellers=("azure",))
SOURCE = Source(_INFO, parse, fetch, entries, DEFAULT_REGION)
