"""The AWS Price List: what Amazon bills for Bedrock's models in one region."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pydantic import ValidationError

from ratecard.identity import identify
from ratecard.model.observation import Finding, Problem, Skipped, SourceError, SourceInfo
from ratecard.model.price import BASE, When
from ratecard.model.row import Day
from ratecard_sources.aws.models import model_of
from ratecard_sources.aws.offers import Offer, fetch, read_offer
from ratecard_sources.aws.products import Product, attribute, out_of_scope, read_product
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import describe
from ratecard_sources.common.kinds import kind_by_name
from ratecard_sources.common.long_context import long_context_threshold
from ratecard_sources.common.meters import Meter, Undecoded, assemble, meter_for, region_to_read
from ratecard_sources.common.source import NO_LICENSE, Capture, Entry, Source
from ratecard_sources.common.units import unit_kind

SELLER = "bedrock"
DEFAULT_REGION = "us-east-1"


_Row = tuple[str, Day, Product]  # a key, the day of its offer, and what it bills
_EndpointMeter = tuple[Meter, bool]  # and whether the mantle endpoint bills it


def parse(capture: Capture) -> Iterator[Finding]:
    offers, region = _offers(capture)
    rows = []
    for offer, (sku, product) in ((o, entry) for o in offers for entry in o.products.items()):
        key = _key(sku, product)
        if reason := out_of_scope(product, region):
            yield Skipped(key, reason)
            continue
        try:
            read = read_product(product, offer.terms.get(sku, {}))
        except ValidationError as error:
            yield Problem(key, f"malformed: {describe(error)}")
        except Undecoded as error:
            yield Problem(key, str(error))
        else:
            rows.append((key, offer.published.date().isoformat(), read))
    yield from _by_model(rows, region)


def entries(capture: Capture) -> Iterator[Entry]:
    """Give each product, and then its term, which holds the price."""
    offers, region = _offers(capture)
    keys = {
        sku: _key(sku, product)
        for offer in offers
        for sku, product in offer.products.items()
        if not out_of_scope(product, region)
    }
    for path in ("products/*", "terms/OnDemand/*"):
        yield from (
            e._replace(key=keys[e.key]) for e in json_entries(path, capture) if e.key in keys
        )


def _offers(capture: Capture) -> tuple[list[Offer], str]:
    offers = [read_offer(name, body) for name, body in sorted(capture.documents.items())]
    if not offers:
        raise SourceError("no offer file")
    regions = (attribute(one, "regionCode") for offer in offers for one in offer.products.values())
    return offers, region_to_read(regions, DEFAULT_REGION)


def _key(sku: str, product: object) -> str:
    key = attribute(product, "usagetype") or f"product {sku}"
    # Every Marketplace model has the same usagetypes.
    return (
        f"{attribute(product, 'servicename').partition(' (')[0]}: {key}" if "-MP:" in key else key
    )


def _by_model(rows: Sequence[_Row], region: str) -> Iterator[Finding]:
    mantle_ids = defaultdict(set)
    for _, _, product in rows:
        if product.usage.mantle_id and product.display_name:
            mantle_ids[product.display_name].add(product.usage.mantle_id)
    # The `us.` profiles pay a US region's own rate.
    unmarked = "us" if re.fullmatch(r"us-(east|west)-\d+", region) else region
    listings: dict[str, list[_EndpointMeter]] = defaultdict(list)
    for key, published, (display_name, usage, amount) in rows:
        try:
            called = usage.mantle_id or _model_called(display_name, mantle_ids[display_name])
            name = identify(SELLER, called)
            threshold = long_context_threshold(name.model) if usage.long_context else 0
        except Undecoded as error:
            yield Problem(key, str(error))
            continue
        when = When("" if usage.is_global else unmarked, usage.tier, threshold)
        meter = meter_for(key, when, usage.choices, usage.rate, amount, published)
        listings[name.spelling].append((meter, bool(usage.mantle_id)))
    for model in sorted(listings):
        yield from _findings(model, listings[model])


def _model_called(display_name: str, mantle_ids: set[str]) -> str:
    """Go by the table, else by the id that mantle rows give for the same display name."""
    if model := model_of(display_name):
        return model
    if len(mantle_ids) != 1:
        raise Undecoded(f"unknown model {display_name!r}")
    return min(mantle_ids)


def _findings(model: str, listings: Sequence[_EndpointMeter]) -> Iterator[Finding]:
    classic = {(meter.when, meter.rate): meter.amount for meter, mantle in listings if not mantle}
    differing = {
        meter.when
        for meter, mantle in listings
        if mantle and classic.get((meter.when, meter.rate), meter.amount) != meter.amount
    }
    meters = []
    for meter, mantle in listings:
        if mantle and meter.when in differing:
            yield Problem(meter.key, "the mantle endpoint's price differs from the classic one")
        else:
            meters.append(meter)
    kind = unit_kind({BASE: {m.rate: m.amount for m in meters}}) or kind_by_name(model)
    meter_set = assemble(meters, kind)
    yield from meter_set.problems(SELLER, model)
    if meter_set.used:
        observation = meter_set.observation(SELLER, model, kind, "published")
        observation.region = "global" if BASE in observation.price else ""
        yield observation


_URL = "https://pricing.us-east-1.amazonaws.com"
_INFO = SourceInfo("aws", "catalog", _URL, NO_LICENSE, sellers=("bedrock",))
SOURCE = Source(_INFO, parse, fetch, entries, DEFAULT_REGION)
