"""Exact amounts: scaling a source's number to a rate, and printing one."""

from collections.abc import Mapping
from decimal import Context, Decimal
from functools import lru_cache
from typing import Any

# No price list has twelve significant digits; what lies beyond them is binary-float noise.
_RATE_CONTEXT = Context(prec=12, Emin=-24)

ONE = Decimal(1)
THOUSAND = Decimal(1000)
MILLION = Decimal(1_000_000)
THOUSANDTH = Decimal("0.001")


@lru_cache(maxsize=1 << 16)
def scaled(amount: Decimal, factor: Decimal = ONE) -> Decimal:
    """Return `amount * factor` without float noise, whatever the caller's decimal context."""
    return _RATE_CONTEXT.multiply(amount, factor)


@lru_cache(maxsize=1 << 16)
def plain(amount: Decimal) -> str:
    """Spell an amount in full: no exponent, no trailing zeros, no rounding."""
    if not amount:
        return "0"
    digits = format(amount, "f")
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def spelled(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Give a record's fields for JSON, where an amount is text."""
    return {name: plain(v) if isinstance(v, Decimal) else v for name, v in fields.items()}
