"""Cendor's `prices/1`: four flat rates per token, by id."""

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Raw

from ratecard.feedfile.feed import Feed
from ratecard.model.price import Json
from ratecard_pipeline.publish.exports.listings import Listing, bedrock_ids
from ratecard_pipeline.publish.exports.spelling import in_lines, per_token, price_date


def export(feed: Feed, listings: Sequence[Listing]) -> bytes:
    models: Json = {}
    provenance: Json = {}
    for listing in listings:
        row, rates, keys = listing.row, listing.rates, _keys(listing)
        if not _is_flat(listing):
            # Cendor prices an id that it lacks as the lab's model. An empty row makes it raise.
            models |= {key: {} for key in keys}
            continue
        body = {
            "input": per_token(rates["input"]),
            "output": per_token(rates.get("output", Decimal(0))),
            "cached": per_token(rates.get("cache_read", rates["input"])),
            # If it were missing, it would be read as 1.25× input.
            "cache_write": per_token(rates.get("cache_write", rates["input"])),
        }
        origin = {"src": row["source"]} | ({"asof": day} if (day := price_date(row)) else {})
        models |= dict.fromkeys(keys, body)
        provenance |= dict.fromkeys(keys, origin)
    return in_lines(
        {
            "_schema": "prices/1",
            "_updated": feed.header["date"],
            "_provenance": Raw(in_lines(provenance)),
            "models": Raw(in_lines(models)),
        }
    )


def _keys(listing: Listing) -> list[str]:
    seller = listing.row["seller"]
    if listing.scope:
        return []
    keys = [f"{seller}/{name}" for name in listing.names]
    if not listing.row["resale"]:
        bare = [name for name in listing.names if "/" not in name]
        return bare + keys if "/" in listing.row_id else bare
    if seller == "bedrock":  # Its SDK's ids name no seller, but no one else spells ids so.
        keys += bedrock_ids(listing.names)
    return keys


def _is_flat(listing: Listing) -> bool:
    """Tell whether no call that Cendor can describe costs more than these four rates say."""
    rates = listing.rates
    return (
        listing.is_whole
        and bool(rates["input"])
        and listing.row.get("kind") not in ("audio", "image")
        and rates.get("reasoning") in (None, rates.get("output"))
        and not rates.get("request_per_call")
        and not any(line.empty_call.missing for line in listing.price.lines() if not line.tier)
        and not any(
            step.rates.get(name, 0) > rates[name]
            for step in listing.variants
            if not step.tier
            for name in ("input", "output")
            if name in rates
        )
    )
