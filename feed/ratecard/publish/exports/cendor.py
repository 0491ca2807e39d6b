"""Cendor's `prices/1`: four flat rates per token, by id."""

from collections.abc import Sequence

from ratecard.model.row import FeedDocument
from ratecard.publish.exports.listings import Listing, is_whole
from ratecard.publish.exports.names import bedrock_ids
from ratecard.publish.exports.spelling import per_token, quoted, table

# The format has no thresholds. Leaving out every row with one would lose most flagship models.
_ORDINARY_PROMPT = 100_000
# Cendor prices an id that it lacks as the lab's model of that name. An empty row makes it raise.
_UNPRICED = "{}"


def export(feed: FeedDocument, listings: Sequence[Listing]) -> bytes:
    models: dict[str, str] = {}
    provenance: dict[str, str] = {}
    for listing in listings:
        row = listing.row
        keys = _keys(listing)
        if not _is_flat(listing):
            models.update(dict.fromkeys(keys, _UNPRICED))
            continue
        rates = listing.rates
        fresh = rates["input"]
        # A missing `cache_write` would be read as 1.25× input.
        body = (
            f'{{"input":{per_token(fresh)},"output":{per_token(rates.get("output", "0"))},'
            f'"cached":{per_token(rates.get("cache_read", fresh))},'
            f'"cache_write":{per_token(rates.get("cache_write", fresh))}}}'
        )
        dated = f',"asof":{quoted(row["as_of"])}' if row.get("as_of") else ""
        origin = f'{{"src":{quoted(row["source"])}{dated}}}'
        for key in keys:
            models[key] = body
            provenance[key] = origin
    document = {
        "_schema": quoted("prices/1"),
        "_updated": quoted(feed["date"]),
        "_provenance": table(provenance.items()),
        "models": table(models.items()),
    }
    return f"{table(document.items())}\n".encode("ascii")


def _keys(listing: Listing) -> list[str]:
    seller = listing.row["seller"]
    if listing.scope:
        return []
    keys = [f"{seller}/{name}" for name in listing.names]
    if not listing.row["resale"]:
        return [name for name in listing.names if "/" not in name] or keys
    if seller == "bedrock":  # Its SDK's ids name no seller, but no one else spells ids so.
        keys += bedrock_ids(listing.names)
    return keys


def _is_flat(listing: Listing) -> bool:
    rates = listing.rates
    return (
        is_whole(listing)
        and rates["input"] != "0"
        and listing.row.get("kind") not in ("audio", "image")
        and rates.get("reasoning") in (None, rates.get("output"))
        and rates.get("request_per_call", "0") == "0"
        and not any(
            "windows" in variant or variant.get("above_tokens", _ORDINARY_PROMPT) < _ORDINARY_PROMPT
            for variant in listing.variants
        )
    )
