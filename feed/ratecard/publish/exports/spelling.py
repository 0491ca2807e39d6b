"""Writing JSON as text, since `json` can write a number only by way of a float."""

from collections.abc import Iterable
from decimal import Context, Decimal
from functools import lru_cache
from json.encoder import encode_basestring_ascii as quoted

from ratecard.model.money import plain, scaled
from ratecard.model.row import Row

__all__ = ["credit", "per_token", "quoted", "ratio", "table", "times"]

_WIDE = Context(prec=40)


@lru_cache(maxsize=1 << 14)
def per_token(per_million: str) -> str:
    return plain(Decimal(f"{per_million}e-6"))


def ratio(rate: str, base: str) -> Decimal:
    return _WIDE.divide(Decimal(rate), Decimal(base))


def times(rate: str, factor: Decimal) -> str:
    return plain(scaled(Decimal(rate), factor))


def table(entries: Iterable[tuple[str, str]]) -> str:
    """Spell an object from keys and their values' JSON, one to a line."""
    return "{\n" + ",\n".join([f"{quoted(key)}:{value}" for key, value in entries]) + "\n}"


def credit(row: Row) -> str:
    dated = f", as of {row['as_of']}" if row.get("as_of") else ""
    return f"{row['source']}, {row['status']}{dated}"
