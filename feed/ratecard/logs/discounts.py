"""Negotiated prices: a multiple of the list price, or rates of one's own."""

import tomllib
from datetime import date
from decimal import Context, Decimal
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path

import msgspec

from ratecard.billing.quote import EXACT, Quote
from ratecard.errors import LogError, UnknownModel, UnknownRate
from ratecard.identity import seller_name
from ratecard.model.price import Json
from ratecard.model.rates import CACHE_RATES, RATES
from ratecard.model.row import Day
from ratecard.table import PriceTable

_MAX_BYTES = 1 << 20
_RATE_DIGITS = Context(prec=18)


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
        if not all(_is_within(rate, 10**9) for rate in self.rates.values()):
            raise ValueError("a rate is an amount of 0 or more")
        if self.multiplier is not None and not _is_within(self.multiplier, 2):
            raise ValueError("a multiplier is from 0 to 2: for 20% off, write 0.8")
        if self.start and self.until and self.until <= self.start:
            raise ValueError("until is the first day after, so it must be later than from")

    def followed(self, name: str, base: Quote) -> str | None:
        """Name the own rate that sets this one. None leaves it at list."""
        ordinary = RATES[name].same_as
        if name not in self.rates and ordinary and base.get(name) == base.get(ordinary):
            name = ordinary
        if name not in self.rates and name in CACHE_RATES:
            name = "input"
        return name if name in self.rates else None

    def net(self, name: str, listed: Decimal, base: Quote) -> Decimal:
        """Give a net rate. It keeps the ratio that `listed` has to `base`, the standard price."""
        if self.multiplier is not None:
            return EXACT.multiply(listed, self.multiplier)
        if not (own := self.followed(name, base)):
            return listed
        if not (standard := base.get(own)):
            return self.rates.get(name, listed)
        return _RATE_DIGITS.divide(EXACT.multiply(listed, self.rates[own]), standard)


def _is_within(number: Decimal, most: int) -> bool:
    return number.is_finite() and 0 <= number <= most and number.adjusted() > -30


class _File(msgspec.Struct, forbid_unknown_fields=True):
    discount: list[Discount]


class Discounts:
    def __init__(self, source: str | PathLike[str] | list[Json], table: PriceTable) -> None:
        """`source` is a file, or the entries that a pin has stored."""
        path = "the pin's discounts" if isinstance(source, list) else source
        try:
            document = {"discount": source} if isinstance(source, list) else _read(Path(source))
            self.entries = msgspec.convert(document, _File).discount
            self._rows = {one: _row_named(one, table) for one in self.entries}
        except UnicodeError as error:
            raise LogError(f"{path} is not UTF-8, as TOML must be: save it so") from error
        except RecursionError:
            raise LogError(f"{path} is nested too deeply to be a file of discounts") from None
        except (OSError, ValueError, ArithmeticError, UnknownModel) as error:
            raise LogError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
        self._used: set[Discount] = set()

    def of(self, quote: Quote, day: Day | None) -> Discount | None:
        """An id beats a pattern, a pattern a seller, and one with dates one without."""
        fitting = [one for one in self.entries if self._is_for(one, quote)]
        if day is None and any(one.start or one.until for one in fitting):
            raise UnknownRate(f"a discount on {quote.row_id} has dates, and the record has no time")
        fitting = [d for d in fitting if str(d.start or "") <= (day or "") < str(d.until or "9999")]
        found = max(fitting, key=self._rank, default=None)
        self._used.update([found] if found else ())
        return found

    def _rank(self, one: Discount) -> tuple[object, ...]:
        named = map(bool, (self._rows[one], one.model, one.seller))
        return *named, str(one.start or ""), bool(one.until)

    def _is_for(self, one: Discount, quote: Quote) -> bool:
        if one.seller and seller_name(one.seller) != quote.provenance.seller:
            return False
        if row_id := self._rows[one]:
            return row_id == quote.row_id
        return _matches(one.model or "*", quote.row_id)

    def unused(self) -> list[str]:
        numbers = (n for n, one in enumerate(self.entries, 1) if one not in self._used)
        return [f"discount {number} applied to no call" for number in numbers]


def _read(path: Path) -> Json:
    with path.open("rb") as file:
        if len(content := file.read(_MAX_BYTES + 1)) > _MAX_BYTES:
            raise ValueError("it is larger than 1 MiB")
    return tomllib.loads(content.decode("utf-8-sig"), parse_float=Decimal)


def sellers_in(table: PriceTable) -> set[str]:
    return {row["seller"] for row in table.feed.all_rows.values()}


def _matches(pattern: str, row_id: str) -> bool:
    return any(fnmatchcase(name, pattern.lower()) for name in (row_id, row_id.rpartition("/")[2]))


def _row_named(one: Discount, table: PriceTable) -> str | None:
    """A misspelt name would leave calls at list price, so it is refused."""
    if one.model and "*" not in one.model:
        return table.resolve(one.model, seller=one.seller)
    if one.seller and seller_name(one.seller) not in sellers_in(table):
        raise ValueError(f"no seller is named {one.seller!r:.60}")
    ids = (*table.rows, *table.unit_rows, *table._current().own)
    if one.model and not any(_matches(one.model, row_id) for row_id in ids):
        raise ValueError(f"no model matches {one.model!r:.60}")
    return None
