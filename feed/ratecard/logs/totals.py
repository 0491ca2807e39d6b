"""What a set of calls cost, and what caching and batch saved."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from ratecard.billing.cost import lines_of
from ratecard.billing.quote import EXACT, exact_sum
from ratecard.errors import UnknownRate
from ratecard.logs.terms import Rated, Terms
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.rates import RATES, TOKEN_RATES

Split = Mapping[str, Any]  # counts, by the name of the rate that bills each


@dataclass
class Totals:
    calls: int = 0
    input_tokens: int = 0  # with the cache reads
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    total: Decimal = Decimal(0)  # after discounts
    saved_by_caching: Decimal = Decimal(0)
    saved_by_batch: Decimal = Decimal(0)
    # Each is None unless it was asked for, or the log has it.
    list_total: Decimal | None = None
    what_if_total: Decimal | None = None
    stated_total: Decimal | None = None  # of the calls for which the log states a charge

    def add(self, other: "Totals") -> None:
        for name, theirs in vars(other).items():
            if type(theirs) is int:
                setattr(self, name, getattr(self, name) + theirs)
            elif theirs is not None:
                setattr(self, name, exact_sum((getattr(self, name) or Decimal(0), theirs)))

    def to_json(self) -> Json:
        return {
            name: v if type(v) is int else plain(v)
            for name, v in vars(self).items()
            if v is not None
        }


def amounts(split: Split, calls: int, rated: Rated) -> dict[str, Decimal]:
    quote, discount, base = rated
    lines = lines_of(quote, dict(split))
    return {
        name: discount.net(name, amount, base or quote) if discount else amount
        for name, _, _, amount in lines
    }


def on_another_model(split: Split, rated: Rated) -> Split:
    """Writes at a lifetime that the other model lacks become its ordinary writes."""
    moved = dict(split)
    for name in split:
        if name.startswith("cache_write_") and rated.quote.get(name) is None:
            moved["cache_write"] = moved.get("cache_write", 0) + moved.pop(name)
    return moved


def totals_of(split: Split, calls: int, terms: Terms) -> Totals:
    """Price summed counts."""

    def price(counts: Split, rated: Rated) -> Decimal:
        return exact_sum(amounts(counts, calls, rated).values())

    def saved(counts: Split, rated: Rated) -> Decimal:
        try:
            return EXACT.subtract(price(counts, rated), total)
        except UnknownRate:  # With nothing to compare, no saving is claimed.
            return Decimal(0)

    def tokens(*prefixes: str) -> int:
        return sum(count for name, count in split.items() if name.startswith(prefixes))

    actual, standard, instead = terms
    total = price(split, actual)
    uncached: dict[str, int] = {}
    for name, count in split.items():
        if name.startswith("cache_write"):
            name = "input"
        if not name.startswith("cache_storage"):
            name = name.replace("cache_read", "input")
            uncached[name] = uncached.get(name, 0) + count
    return Totals(
        calls,
        tokens("input", "cache_read"),
        tokens("cache_read"),
        tokens("cache_write"),
        tokens(*(name for name in TOKEN_RATES if RATES[name].side == "output")),
        total,
        saved(uncached, actual),
        saved(split, standard),
        price(split, Rated(actual.quote)) if actual.discount else total,
        price(on_another_model(split, instead), instead) if instead else total,
    )
