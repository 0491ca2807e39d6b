"""Negotiated prices: a multiple of the list price, or rates of one's own."""

import tomllib
from datetime import date
from decimal import Decimal
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path

import msgspec

from ratecard.billing.quote import EXACT, Quote
from ratecard.errors import LogError, UnknownModel, UnknownRate
from ratecard.identity import seller_name
from ratecard.model.rates import RATES
from ratecard.model.row import Day
from ratecard.table import PriceTable

_MAX_BYTES = 1 << 20


class Discount(msgspec.Struct, forbid_unknown_fields=True, eq=False):
    seller: str | None = None
    model: str | None = None  # an id, or a pattern with `*`
    start: date | None = msgspec.field(default=None, name="from")
    until: date | None = None
    multiplier: Decimal | None = None
    rates: dict[str, Decimal] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        if (self.multiplier is None) != bool(self.rates):
            raise ValueError("give either a multiplier or rates")
        if self.rates and not self.model:
            raise ValueError("rates need a model")
        if unknown := self.rates.keys() - RATES.keys():
            raise ValueError(f"no rate is named {min(unknown)}; the names are {', '.join(RATES)}")
        if not all(rate.is_finite() and 0 <= rate < 10**9 for rate in self.rates.values()):
            raise ValueError("a rate is an amount of 0 or more")
        if self.multiplier is not None and not (
            self.multiplier.is_finite() and 0 <= self.multiplier <= 2
        ):
            raise ValueError("a multiplier is from 0 to 2: for 20% off, write 0.8")
        if self.start and self.until and self.until <= self.start:
            raise ValueError("until is the first day after, so it must be later than from")

    def factor(self, name: str, base: Quote) -> tuple[Decimal, Decimal] | None:
        """Give a fraction of the list rate, which then holds on every tier and prompt size."""
        if self.multiplier is not None:
            return self.multiplier, Decimal(1)
        ordinary = RATES[name].same_as
        if name not in self.rates and ordinary and base.get(name) == base.get(ordinary):
            name = ordinary
        if name not in self.rates:
            return None
        if not (listed := base.get(name)):
            raise UnknownRate(f"{base.row_id} lists no {name} rate for your own to stand in for")
        return self.rates[name], listed

    def net(self, name: str, amount: Decimal, base: Quote) -> Decimal:
        if not (factor := self.factor(name, base)):
            return amount
        return EXACT.quantize(
            EXACT.divide(EXACT.multiply(amount, factor[0]), factor[1]), Decimal("1e-24")
        )


class _File(msgspec.Struct, forbid_unknown_fields=True):
    discount: list[Discount]


class Discounts:
    def __init__(self, path: str | PathLike[str], table: PriceTable) -> None:
        try:
            with Path(path).open("rb") as file:
                content = file.read(_MAX_BYTES + 1)
            if len(content) > _MAX_BYTES:
                raise ValueError("it is larger than 1 MiB")
            document = tomllib.loads(content.decode("utf-8-sig"), parse_float=Decimal)
            self._all = msgspec.convert(document, _File).discount
        except UnicodeError as error:
            raise LogError(f"{path} is not UTF-8, as TOML must be: save it so") from error
        except (OSError, ValueError) as error:
            raise LogError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
        self._rows = {one: _row_named(one, table, path) for one in self._all}
        self._used: set[Discount] = set()

    def of(self, quote: Quote, day: Day | None) -> Discount | None:
        """An id beats a pattern, a pattern a seller, and one with dates one without."""
        fitting = [one for one in self._all if self._is_for(one, quote)]
        if day is None and any(one.start or one.until for one in fitting):
            raise UnknownRate(f"a discount on {quote.row_id} has dates, and the record has no time")
        fitting = [
            one for one in fitting if str(one.start or "") <= (day or "") < str(one.until or "9999")
        ]
        found = max(
            fitting,
            key=lambda one: (
                bool(self._rows[one]),
                bool(one.model),
                bool(one.seller),
                str(one.start or ""),
                bool(one.until),
            ),
            default=None,
        )
        self._used.update([found] if found else ())
        return found

    def _is_for(self, one: Discount, quote: Quote) -> bool:
        if one.seller and seller_name(one.seller) != quote.provenance.seller:
            return False
        if row_id := self._rows[one]:
            return row_id == quote.row_id
        return any(
            fnmatchcase(name, (one.model or "*").lower())
            for name in (quote.row_id, quote.row_id.rpartition("/")[2])
        )

    def unused(self) -> list[str]:
        return [
            f"discount {number} applied to no call"
            for number, one in enumerate(self._all, 1)
            if one not in self._used
        ]


def _row_named(one: Discount, table: PriceTable, path: object) -> str | None:
    try:
        return (
            table.resolve(one.model, seller=one.seller)
            if one.model and "*" not in one.model
            else None
        )
    except UnknownModel as error:
        raise LogError(f"{path}: {error}") from error
