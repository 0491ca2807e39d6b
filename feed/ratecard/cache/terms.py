"""The terms of a model's cache: lifetimes from the billing rules, the minimum from the facts."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from ratecard.billing.quote import Quote
from ratecard.feeds.bundled import bundled_feed
from ratecard.table import PriceTable


class Lifetime(NamedTuple):
    name: str
    seconds: int | None  # of idleness, since a hit renews an entry; None if none is promised
    write_rate: str
    is_stored: bool  # made by a request of its own, and paid for by the hour


class CacheTerms(NamedTuple):
    lifetimes: tuple[Lifetime, ...]
    minimum: int | None  # tokens; None if not known
    block: int  # reads come in multiples of this many tokens
    storage: Decimal | None  # USD per million tokens per hour, for a row that lists none
    notes: tuple[str, ...]


# Minimums in the sellers' own guides that the facts lack or contradict; docs/caching.md dates them.
_GUIDE_MINIMUMS = {
    "claude-mythos-preview": 2048,
    "bedrock/claude-sonnet-4-5": 4096,
    r"gpt-(?:5\.[6-9]|[6-9]).*": 1024,
    r"gemini-2\.5-.*": 2048,
}
_bundled_feed = cache(bundled_feed)


def cache_terms(table: PriceTable, quote: Quote) -> CacheTerms:
    terms = quote.rules.cache_terms
    lifetimes = [Lifetime(**one) for one in terms["lifetimes"]]
    if quote.provenance.seller not in ("anthropic", "openai"):
        lifetimes = [one for one in lifetimes if _host_offers(quote, one.write_rate)]
    return CacheTerms(
        tuple(lifetimes),
        _minimum(table, quote.row_id),
        terms["block"],
        Decimal(terms["storage"]) if "storage" in terms else None,
        tuple(terms["notes"]),
    )


def _host_offers(quote: Quote, write_rate: str) -> bool:
    """A host has a longer lifetime only if it prices it."""
    is_longer = write_rate.startswith("cache_write_")
    return not is_longer or (write_rate in quote.rates and write_rate not in quote.derived)


def _minimum(table: PriceTable, row_id: str) -> int | None:
    for pattern, tokens in _GUIDE_MINIMUMS.items():
        if re.fullmatch(pattern, row_id):
            return tokens
    facts = table.facts(row_id)
    if facts.sources:
        return facts.cache_min_tokens
    # An older pin or saved table has no facts.
    return _bundled_feed().fact_rows.get(row_id, {}).get("cache_min_tokens")
