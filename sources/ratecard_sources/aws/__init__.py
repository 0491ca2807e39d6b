"""The AWS Price List: what Amazon bills for Bedrock's models in one region."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ratecard.identity import identify
from ratecard.model.observation import Finding, Problem, Skipped, SourceError, SourceInfo
from ratecard.model.price import BASE, When
from ratecard.model.row import Day
from ratecard_sources.aws.grammar import model_called
from ratecard_sources.aws.offers import Offer, fetch, read_offer
from ratecard_sources.aws.products import Product, attribute, out_of_scope, read_product
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.kinds import kind_by_name
from ratecard_sources.common.meters import (
    Meter,
    MeterSet,
    long_context_threshold,
    region_to_read,
    reporting,
)
from ratecard_sources.common.source import NO_LICENSE, Capture, Entry, Source
from ratecard_sources.common.units import unit_kind

SELLER = "bedrock"
DEFAULT_REGION = "us-east-1"
_Row = tuple[str, Day, Product]  # a key, the day of its offer, and what it bills


def parse(capture: Capture) -> list[Finding]:
    listings, region = _listings(capture)
    found: list[Finding] = []
    rows = []
    for offer, sku, product in listings:
        key = _key(sku, product)
        if reason := out_of_scope(product, region):
            found.append(Skipped(key, reason))
            continue
        with reporting(found, key):
            rows.append((key, offer.published, read_product(product, offer.terms.get(sku, {}))))
    by_model = _by_model(rows, region, found)
    return found + [each for m in sorted(by_model) for each in _findings(m, by_model[m])]


def _by_model(rows: Sequence[_Row], region: str, found: list[Finding]) -> dict[str, list[Meter]]:
    mantle_ids = defaultdict(set)
    for _, _, (display_name, usage, _) in rows:
        if usage.mantle_id and display_name:
            mantle_ids[display_name].add(usage.mantle_id)
    # The `us.` profiles pay a US region's own rate.
    unmarked = "us" if re.fullmatch(r"us-(east|west)-\d+", region) else region
    by_model: dict[str, list[Meter]] = defaultdict(list)
    for key, day, (display_name, usage, amount) in rows:
        with reporting(found, key):
            called = usage.mantle_id or model_called(display_name, mantle_ids[display_name])
            name = identify(SELLER, called)
            threshold = long_context_threshold(name.model) if usage.long_context else 0
            place = "" if usage.is_global else unmarked
            when = When(place, usage.tier, threshold, options=usage.choices[0].options)
            meter = Meter(key, when, usage.rate, amount, day, usage.choices, usage.mantle_id)
            by_model[name.spelling].append(meter)
    return by_model


def entries(capture: Capture) -> list[Entry]:
    """Give each product, and then its term, which holds the price."""
    listings, region = _listings(capture)
    keys = {sku: _key(sku, one) for _, sku, one in listings if not out_of_scope(one, region)}
    found = (*json_entries("products/*", capture), *json_entries("terms/OnDemand/*", capture))
    return [entry._replace(key=keys[entry.key]) for entry in found if entry.key in keys]


def _listings(capture: Capture) -> tuple[list[tuple[Offer, str, object]], str]:
    """Give each product with its offer and its SKU, and the region to read."""
    offers = [read_offer(name, body) for name, body in sorted(capture.documents.items())]
    if not offers:
        raise SourceError("no offer file")
    listings = [(offer, sku, one) for offer in offers for sku, one in offer.products.items()]
    regions = (attribute(product, "regionCode") for _, _, product in listings)
    return listings, region_to_read(regions, DEFAULT_REGION)


def _key(sku: str, product: object) -> str:
    key = attribute(product, "usagetype") or f"product {sku}"
    # Every Marketplace model has the same usagetypes.
    service = attribute(product, "servicename").partition(" (")[0]
    return f"{service}: {key}" if "-MP:" in key else key


def _findings(model: str, meters: Sequence[Meter]) -> Iterator[Finding]:
    """Only the mantle endpoint's meters have an id."""
    mantle = [meter for meter in meters if meter.id]
    classic = {(meter.when, meter.rate): meter.amount for meter in meters if not meter.id}
    differing = {m.when for m in mantle if classic.get((m.when, m.rate), m.amount) != m.amount}
    refused = [meter for meter in mantle if meter.when in differing]
    for meter in refused:
        yield Problem(meter.key, "the mantle endpoint's price differs from the classic one")
    kept = [meter for meter in meters if meter not in refused]
    kind = unit_kind({BASE: {m.rate: m.amount for m in kept}}) or kind_by_name(model)
    meter_set = MeterSet(kept, kind)
    yield from meter_set.problems()
    if meter_set.used:
        observation = meter_set.observation(SELLER, model, "published")
        observation.region = "global" if BASE in observation.price else ""
        yield observation


_URL = "https://pricing.us-east-1.amazonaws.com"
_INFO = SourceInfo("aws", "catalog", _URL, NO_LICENSE, sellers=("bedrock",))
SOURCE = Source(_INFO, parse, fetch, entries, DEFAULT_REGION)
