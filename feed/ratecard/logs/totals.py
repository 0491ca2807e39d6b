"""What a set of calls cost, and what caching and batch saved."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from decimal import Decimal

from ratecard.billing.cost import lines_of
from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.errors import UnknownRate
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.rates import RATES, TOKEN_RATES


@dataclass
class Totals:
    calls: int = 0
    input_tokens: int = 0  # with the cache reads
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    total: Decimal = Decimal(0)
    saved_by_caching: Decimal = Decimal(0)
    saved_by_batch: Decimal = Decimal(0)

    def add(self, other: "Totals") -> None:
        for name in COLUMNS:
            mine, theirs = getattr(self, name), getattr(other, name)
            setattr(self, name, mine + theirs if type(mine) is int else EXACT.add(mine, theirs))

    def to_json(self) -> Json:
        return {name: v if type(v) is int else plain(v) for name, v in vars(self).items()}


COLUMNS = tuple(column.name for column in fields(Totals))


def totals_of(split: Mapping[str, int], calls: int, quote: Quote, standard: Quote) -> Totals:
    """Price summed counts. `standard` is what they would have paid outside a batch."""

    def price(counts: Mapping[str, int], rates: Quote) -> Decimal:
        return exact_sum(line.amount for line in lines_of(rates, dict(counts), calls))

    def saved(counts: Mapping[str, int], rates: Quote) -> Decimal:
        try:
            return EXACT.subtract(price(counts, rates), total)
        except UnknownRate:  # With nothing to compare, no saving is claimed.
            return Decimal(0)

    def tokens(*prefixes: str) -> int:
        return sum(count for name, count in split.items() if name.startswith(prefixes))

    total = price(split, quote)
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
        saved(uncached, quote),
        saved(split, standard),
    )
