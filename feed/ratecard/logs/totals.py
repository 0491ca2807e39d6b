"""What a set of calls cost, and what caching and batch saved."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.errors import UnknownRate
from ratecard.logs.discounts import Discount
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.rates import RATES, TOKEN_RATES
from ratecard.usage.counts import Split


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
        figures = ((name, value) for name, value in vars(self).items() if value is not None)
        return {name: value if type(value) is int else plain(value) for name, value in figures}


class Rated(NamedTuple):
    """A quote, under the user's discount if there is one."""

    quote: Quote
    discount: Discount | None = None
    base: Quote | None = None  # the standard list price, for which a discount's rates stand in

    def total(self, split: Split) -> Decimal:
        quote, discount, base = self
        if not discount:
            return quote.total(split)
        rates = {n: discount.net(n, quote.rate(n), base or quote) for n in split if split[n]}
        amounts = (EXACT.divide(EXACT.multiply(split[n], rates[n]), RATES[n].per) for n in rates)
        # Only seconds at an hourly rate may have no exact amount.
        return exact_sum(EXACT.quantize(amount, Decimal("1e-60")) for amount in amounts)


def saved_by_caching(split: Split, rated: Rated) -> Decimal:
    uncached: Split = {}
    for name, count in split.items():
        if not name.startswith("cache_storage"):
            is_write = name.startswith("cache_write")
            name = "input" if is_write else name.replace("cache_read", "input")
            uncached[name] = uncached.get(name, 0) + count
    return saved(rated, uncached, rated.total(split))


def saved(otherwise: Rated, split: Split, total: Decimal) -> Decimal:
    try:
        return EXACT.subtract(otherwise.total(split), total)
    except UnknownRate:  # With nothing to compare, no saving is claimed.
        return Decimal(0)


def tokens_in(split: Split) -> tuple[int, int, int, int]:
    """Give the counts in the order of Totals."""

    def tokens(*prefixes: str) -> int:
        return sum(count for name, count in split.items() if name.startswith(prefixes))

    output = tokens(*(name for name in TOKEN_RATES if RATES[name].side == "output"))
    return tokens("input", "cache_read"), tokens("cache_read"), tokens("cache_write"), output
