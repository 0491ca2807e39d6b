"""Calls that share a prefix, and how many of them find it in the cache."""

from dataclasses import dataclass
from decimal import Context, Decimal

from ratecard.errors import InvalidUsage
from ratecard.table import Amount
from ratecard.usage.values import decimal_of

_HOUR = 3600
_LIMIT = 10**12
_LEAST = {"prefix": 1, "calls": 1, "output": 0, "fresh": 0, "variants": 1}
_SMALLEST = Decimal("1e-9")
ROUGH = Context(prec=28)


def amount(value: Amount | None, name: str, *, may_be_zero: bool = True) -> Decimal | None:
    if value is None:
        return None
    number = decimal_of(value)
    if number is not None and (_SMALLEST <= number <= _LIMIT or (may_be_zero and number == 0)):
        return number
    least = "of 0 or more" if may_be_zero else "above 0"
    raise InvalidUsage(f"{name} must be a plain number {least}, such as 2.5, not {value!r:.40}")


@dataclass(frozen=True)
class Workload:
    prefix: int
    calls: int
    output: int
    fresh: int
    variants: int
    calls_per_hour: Decimal | None
    evenly: bool

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if type(value) is not int or not least <= value <= _LIMIT:
                raise InvalidUsage(
                    f"{name} must be a whole number from {least} to 10^12, not {value!r:.40}"
                )
        if self.evenly and not self.calls_per_hour:
            raise InvalidUsage("evenly spaced calls need a number of calls per hour")

    @property
    def prefixes(self) -> int:
        return min(self.variants, self.calls)

    def writes(self, seconds: int | None) -> int:
        """Each prefix's first call writes, and so does one that comes after too long a gap."""
        if not (seconds and self.calls_per_hour):
            return self.prefixes
        # How many calls of one prefix fall within a lifetime, on average.
        within = ROUGH.divide(ROUGH.multiply(self.calls_per_hour, seconds), _HOUR * self.prefixes)
        expired = Decimal(within <= 1) if self.evenly else ROUGH.exp(within.copy_negate())
        return self.prefixes + round(ROUGH.multiply(expired, self.calls - self.prefixes))
