"""The cost of one call."""

from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.quote import Provenance, Quote, amount_of
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.rates import FEES, TOKEN_RATES
from ratecard.usage.counts import Counts, Usage, meters, to_usage


class Line(NamedTuple):
    """One addend. `rate` is per million tokens, or per call where `name` says so."""

    name: str
    count: int  # type: ignore[assignment]  # hides tuple.count
    rate: Decimal
    amount: Decimal


def lines_of(quote: Quote, split: dict[str, int], calls: int = 1) -> tuple[Line, ...]:
    if calls and quote.get("request_per_call"):
        split = {**split, "request_per_call": calls}
    rates = {name: quote.rate(name) for name in TOKEN_RATES + FEES if split.get(name)}
    return tuple(
        Line(name, split[name], rate, amount_of(name, split[name], rate))
        for name, rate in rates.items()
    )


class Cost:
    """`total` is exact, in USD. Everything else is worked out when it is asked for."""

    __slots__ = ("_counts", "_parts", "quote", "total")

    def __init__(
        self, total: Decimal, quote: Quote, counts: Counts, parts: "tuple[Cost, ...]" = ()
    ) -> None:
        self.total = total
        self.quote = quote
        self._counts = counts
        self._parts = parts

    @property
    def row_id(self) -> str:
        return self.quote.row_id

    @property
    def provenance(self) -> Provenance:
        return self.quote.provenance

    @property
    def usage(self) -> Usage:
        return to_usage(self._counts)

    @property
    def parts(self) -> "tuple[Cost, ...]":
        """The requests that were billed one by one: just this call, unless it had passes."""
        return self._parts or (self,)

    @property
    def lines(self) -> tuple[Line, ...]:
        if self._parts:
            return tuple(line for part in self._parts for line in part.lines)
        return lines_of(self.quote, meters(self._counts))

    @property
    def assumptions(self) -> tuple[str, ...]:
        """The notes that `strict=True` turns into an error."""
        notes = list(self.usage.notes)
        for part in self.parts:
            notes += part.quote.assumptions_for(line.name for line in part.lines)
        return tuple(dict.fromkeys(notes))

    @property
    def notes(self) -> tuple[str, ...]:
        remarks = (note for part in self.parts for note in part.quote.notes)
        return tuple(dict.fromkeys((*self.assumptions, *remarks)))

    def to_json(self) -> Json:
        return {
            "total": plain(self.total),
            "currency": "USD",
            **self.provenance._asdict(),
            "tier": self.quote.tier,
            "region": self.quote.region,
            "lines": [
                {"name": name, "count": count, "rate": plain(rate), "amount": plain(amount)}
                for name, count, rate, amount in self.lines
            ],
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return f"<Cost ${plain(self.total)} for {self.row_id}>"
