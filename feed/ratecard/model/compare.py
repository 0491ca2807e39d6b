"""When two amounts count as the same, for the pipeline and for readers alike."""

from decimal import Decimal

PAIR = ("input", "output")
_NEARLY = Decimal("0.999")  # converted prices, such as 2.99999, agree with 3
# No seller moves a price this many times over; a source that does has confused its units.
UNIT_SLIP = 20


def close(one: Decimal, other: Decimal) -> bool:
    return other >= _NEARLY * one if one > other else one >= _NEARLY * other


def times_apart(one: Decimal, other: Decimal) -> Decimal:
    low, high = sorted((one, other))
    return high / low if low else Decimal("Infinity" if high else 1)
