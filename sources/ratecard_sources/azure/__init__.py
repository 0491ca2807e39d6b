"""Azure's Retail Prices API: what Microsoft bills for Foundry models in one region."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from ratecard.identity.regions import data_zone
from ratecard.model.money import scaled
from ratecard.model.observation import Finding, Skipped, SourceInfo
from ratecard.model.price import When
from ratecard_sources.azure import timeline
from ratecard_sources.azure.grammar import decode, is_fine_tuning
from ratecard_sources.azure.pages import fetch, items_of
from ratecard_sources.azure.units import decode_unit, is_unit_meter
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import Amount, text_field
from ratecard_sources.common.meters import (
    NOT_A_MODELS_USE,
    Meter,
    Undecoded,
    UtcDay,
    long_context_threshold,
    region_to_read,
    reporting,
)
from ratecard_sources.common.source import NO_LICENSE, Capture, Entry, Source

DEFAULT_REGION = "eastus2"


class _Item(BaseModel, alias_generator=to_camel):
    product_name: str
    meter_name: str
    meter_id: str = ""
    arm_region_name: str
    type: Literal["Consumption"]
    currency_code: Literal["USD"]
    retail_price: Amount
    unit_of_measure: str
    tier_minimum_units: Amount | None = None
    effective_start_date: UtcDay
    effective_end_date: UtcDay | None = None


def parse(capture: Capture) -> list[Finding]:
    items = items_of(capture.documents)
    region = _region(items)
    found: list[Finding] = []
    by_model: dict[str, list[Meter]] = defaultdict(list)
    for number, item in enumerate(items, 1):
        key = text_field(item, "meterName") or f"item {number}"
        if reason := _out_of_scope(item, region):
            found.append(Skipped(key, reason))
            continue
        with reporting(found, key):
            model, meter = _read(_Item.model_validate(item), region)
            by_model[model].append(meter)
    for model in sorted(by_model):
        found += timeline.findings(model, by_model[model], capture.day)
    return found


def entries(capture: Capture) -> list[Entry]:
    items = {entry: json.loads(entry.text) for entry in json_entries("Items/*", capture)}
    region = _region(items.values())
    return [entry for entry, item in items.items() if not _out_of_scope(item, region)]


def _region(items: Iterable[Any]) -> str:
    return region_to_read((text_field(item, "armRegionName") for item in items), DEFAULT_REGION)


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


def _read(item: _Item, region: str) -> tuple[str, Meter]:
    if item.tier_minimum_units:
        raise Undecoded("a volume price")
    product, name = item.product_name, item.meter_name
    usage = decode_unit(name) if is_unit_meter(product, name) else decode(product, name)
    if item.unit_of_measure not in usage.factors:
        raise Undecoded(f"unknown unit {item.unit_of_measure!r}")
    threshold = long_context_threshold(usage.model) if usage.long_context else 0
    place = {"global": "", "regional": region}.get(usage.scope, data_zone(region))
    if place is None:
        raise Undecoded(f"the data zone of {region} is not known")
    when = When(place, usage.tier, threshold, options=usage.choices[0].options)
    amount = scaled(item.retail_price, usage.factors[item.unit_of_measure])
    first, last = item.effective_start_date, item.effective_end_date
    meter = Meter(name, when, usage.rate, amount, first, usage.choices, item.meter_id or name, last)
    return usage.model, meter


_URL = "https://prices.azure.com/api/retail/prices"
_INFO = SourceInfo("azure", "catalog", _URL, NO_LICENSE, sellers=("azure",))
SOURCE = Source(_INFO, parse, fetch, entries, DEFAULT_REGION)
