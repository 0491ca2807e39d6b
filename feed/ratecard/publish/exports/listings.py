"""Rows as the exports see them: one price for each set of names, with no regions left in it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from ratecard.billing.vendor_rules import Vendor
from ratecard.identity.regions import widening
from ratecard.model.price import Json
from ratecard.model.rates import CACHE_RATES
from ratecard.model.row import Row, Variant
from ratecard.publish.exports.names import PROFILES, bedrock_ids, names_by_row
from ratecard.publish.exports.spelling import ratio, times

TextRates = dict[str, str]

# The rates that each lab's guide gives a rule for.
_RULED = {
    "anthropic": ("cache_read", "cache_write", "cache_write_1h"),
    "openai": ("cache_write", "cache_write_12h"),
    "google": ("cache_read",),
}
_widening = cache(widening)


class Listing(NamedTuple):
    row: Row
    names: Sequence[str]
    rates: TextRates
    variants: Sequence[Json]
    scope: str = ""  # a cloud's region, where the names do not hold it


def listings(rows: Mapping[str, Row]) -> list[Listing]:
    names = names_by_row(rows)
    found = []
    for row_id in sorted(rows):
        row = rows[row_id]
        variants = row.get("variants", ())
        everywhere = variants and [
            _completed(v, row["rates"]) for v in variants if "region" not in v
        ]
        found.append(Listing(row, names[row_id], row["rates"], everywhere))
        if row["seller"] in ("azure", "bedrock"):
            found += _regional(found[-1])
    return [
        _with_cache_rules(listing) if listing.row.get("lab") in _RULED else listing
        for listing in found
    ]


def is_whole(listing: Listing) -> bool:
    """The formats would bill a missing output rate at $0, and a variant's at the base rate."""
    if "output" not in listing.rates:
        return listing.row.get("kind") == "embedding"
    return not listing.variants or all(
        "tier" in variant or variant["rates"].keys() >= {"input", "output"}
        for variant in listing.variants
    )


def off_peak(listing: Listing) -> list[Json]:
    return [variant for variant in listing.variants if "windows" in variant]


def _completed(variant: Variant, base: TextRates) -> Json:
    """Move a cache rate that a region or threshold omits by as much as input, as `cost` does."""
    rates = variant["rates"]
    missing = [name for name in CACHE_RATES if name in base and name not in rates]
    if not missing or "tier" in variant or "input" not in rates or base["input"] == "0":
        return variant
    factor = ratio(rates["input"], base["input"])
    return variant | {"rates": rates | {name: times(base[name], factor) for name in missing}}


def _regional(base: Listing) -> Iterator[Listing]:
    by_region: dict[str, list[Json]] = {}
    for variant in base.row.get("variants", ()):
        if "region" in variant:
            by_region.setdefault(variant["region"], []).append(_completed(variant, base.rates))
    priced = {}
    for region, variants in by_region.items():
        standard = [v for v in variants if v.keys() <= {"region", "rates", "filled_from"}]
        if standard and "input" in standard[0]["rates"]:
            others = [variant for variant in variants if variant is not standard[0]]
            priced[region] = base._replace(rates=standard[0]["rates"], variants=others)
    if base.row["seller"] == "azure":
        yield from (priced[zone]._replace(scope=zone) for zone in ("eu", "us") if zone in priced)
        return
    wire_ids = bedrock_ids(base.names)
    for profile in PROFILES if wire_ids else ():
        if listing := base if profile == "global" else _in_geography(profile, priced):
            yield listing._replace(names=[f"{profile}.{name}" for name in wire_ids])
    yield from (
        listing._replace(scope=region, names=wire_ids)
        for region, listing in priced.items()
        if region[-1].isdigit()
    )


def _in_geography(profile: str, priced: dict[str, Listing]) -> Listing | None:
    if stated := next((priced[name] for name in _widening(profile) if name in priced), None):
        return stated
    inside = [listing for region, listing in priced.items() if profile in _widening(region)]
    return inside[0] if inside and all(one.rates == inside[0].rates for one in inside) else None


def _with_cache_rules(listing: Listing) -> Listing:
    """Add the cache rates that `ratecard.cost` derives, where other clients would bill input."""
    vendor = Vendor(listing.row["seller"], listing.row["model"])
    rules = (
        (name, vendor.cache_multiple(name))
        for name in _RULED[listing.row["lab"]]
        if name not in listing.rates
    )
    factors = {name: rule[0] for name, rule in rules if rule and rule[0] != 1}
    if not factors:
        return listing

    def filled(rates: TextRates) -> TextRates:
        if "input" not in rates:
            return rates
        return {name: times(rates["input"], factor) for name, factor in factors.items()} | rates

    return listing._replace(
        rates=filled(listing.rates),
        variants=[
            v if "tier" in v else v | {"rates": filled(v["rates"])} for v in listing.variants
        ],
    )
