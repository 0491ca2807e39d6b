"""When two amounts count as the same, for the pipeline and for readers alike."""

from decimal import Decimal

PAIR = ("input", "output")
SAME_WITHIN = Decimal("0.001")  # converted prices, such as 2.99999, agree with 3
# No seller moves a price this many times over; a source that does has confused its units.
UNIT_SLIP = 20


def close(one: Decimal, other: Decimal) -> bool:
    return one == other or abs(one - other) <= SAME_WITHIN * max(one, other)


def times_apart(one: Decimal, other: Decimal) -> Decimal:
    low, high = sorted((one, other))
    return high / low if low else Decimal("Infinity" if high else 1)
