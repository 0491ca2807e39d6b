"""A price in the fields of LiteLLM's cost map, which spells each condition into a field's name."""

from collections.abc import Iterator
from decimal import Decimal

from ratecard.model.money import scaled
from ratecard.model.price import Json, Rates
from ratecard_pipeline.publish.exports.listings import Listing
from ratecard_pipeline.publish.exports.spelling import per_token, ratio
from ratecard_sources.common.litellm_fields import NAMES

_FIELDS = {rate: field for field, rate in reversed(NAMES["per_token"].items())}
_TIERS = {"": "", "batch": "_batches"} | {t: f"_{t}" for t in ("flex", "priority", "ultrafast")}
_PERPLEXITY = ("perplexity", "perplexity-agent")
# The fields that hold a region's price as a multiple, by seller and region.
_UPLIFTS = {
    "openai": {
        "us": "regional_processing_uplift_multiplier_us",
        "eu": "regional_processing_uplift_multiplier_eu",
    },
    "vertex": {"regional": "regional_endpoint_uplift_multiplier"},
}


def can_carry(listing: Listing) -> bool:
    # Its calculator for Perplexity bills a cache write as input, whatever the map says.
    writes = listing.rates.get("cache_write") if listing.row["seller"] in _PERPLEXITY else None
    return (
        listing.is_whole
        and writes in (None, listing.rates["input"])
        and not listing.rates.get("request_per_call")
        and not any(step.above % 1000 for step in listing.variants)
        and len(listing.off_peak) <= 1
    )


def price_fields(listing: Listing) -> Json:
    rates, seller = listing.rates, listing.row["seller"]
    fields = _token_fields(rates)
    for step in listing.variants:
        if step.tier in _TIERS and not step.windows:
            above = f"_above_{step.above // 1000}k_tokens" if step.above else ""
            fields |= _token_fields(step.rates, above + _TIERS[step.tier])
    for step in listing.off_peak:
        windows = [
            {"hours_utc": [span.replace("24:00", "00:00") for span in hours], "weekdays": days}
            for days, hours in step.windows
        ]
        fields["off_peak_pricing"] = {
            **_token_fields(_cached_as_input(step.rates) | step.rates),
            "windows": windows,
        }
    if fee := rates.get("web_search_per_call"):
        fields["search_context_cost_per_query"] = {
            f"search_context_size_{size}": rates.get(f"web_search_{size}_per_call", fee)
            for size in ("low", "medium", "high")
        }
    for region, field in _UPLIFTS.get(seller, {}).items():
        fields.update((field, multiple) for _, multiple in _multiples(listing, region, ""))
    if seller == "anthropic" and (
        own := dict((*_multiples(listing, "us", ""), *_multiples(listing, "", "fast")))
    ):
        fields["provider_specific_entry"] = own
    return fields


def unstated_fields(listing: Listing) -> Json:
    """For some providers LiteLLM bills tokens at $0 unless they have a rate."""
    fields = _token_fields({"output": Decimal(0), **_cached_as_input(listing.rates)})
    for step in listing.variants:
        if step.above and not step.tier and not step.windows:
            cached = _cached_as_input(step.rates)
            missing = {name: cached[name] for name in cached if name not in listing.rates}
            fields |= _token_fields(missing, f"_above_{step.above // 1000}k_tokens")
    return fields


def _cached_as_input(rates: Rates) -> Rates:
    return dict.fromkeys(("cache_read", "cache_write"), rates["input"]) if "input" in rates else {}


def _token_fields(rates: Rates, suffix: str = "") -> Json:
    return {_FIELDS[name] + suffix: per_token(rates[name]) for name in rates if name in _FIELDS}


def _multiples(listing: Listing, region: str, tier: str) -> Iterator[tuple[str, Decimal]]:
    base = listing.rates["input"]
    line = next((line for line in listing.price.lines(region) if line.tier == tier), None)
    if base and line and (rate := line.quote.get("input")) and rate != base:
        yield region or tier, scaled(ratio(rate, base))
