"""The terms of a model's cache: lifetimes from the billing rules, the minimum from the facts."""

from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.quote import Quote
from ratecard.feedfile.upgrade import cache_facts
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


def cache_terms(table: PriceTable, quote: Quote) -> CacheTerms:
    terms = quote.rules.cache_terms
    lifetimes = [Lifetime(**one) for one in terms["lifetimes"]]
    if quote.provenance.seller not in ("anthropic", "openai"):
        lifetimes = [one for one in lifetimes if _host_offers(quote, one.write_rate)]
    # A rule stands where the seller's own guide differs from the facts, or they lack it.
    rule = quote.rules.value("minimum", "cache_min_tokens")
    facts = cache_facts(table.feed).get(quote.row_id, {})
    minimum = int(rule[0]) if rule else facts.get("cache_min_tokens")
    storage, _ = quote.rules.value("storage", "cache_storage_per_mtok_hour") or (None, "")
    return CacheTerms(tuple(lifetimes), minimum, terms["block"], storage, tuple(terms["notes"]))


def _host_offers(quote: Quote, write_rate: str) -> bool:
    """A host has a longer lifetime only if it prices it."""
    is_longer = write_rate.startswith("cache_write_")
    return not is_longer or (write_rate in quote.rates and write_rate not in quote.derived)
