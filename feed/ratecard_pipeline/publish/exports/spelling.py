"""Amounts and credits as the other libraries spell them."""

from collections.abc import Mapping
from decimal import Context, Decimal

import msgspec

from ratecard.model.row import Row

_WIDE = Context(prec=60)

# The standard library can write a number only by way of a float.
encode = msgspec.json.Encoder(decimal_format="number").encode


def per_token(per_million: Decimal) -> Decimal:
    return per_million.scaleb(-6, _WIDE).normalize(_WIDE)


def ratio(rate: Decimal, base: Decimal) -> Decimal:
    return _WIDE.divide(rate, base)


def in_lines(table: Mapping[str, object]) -> bytes:
    """Spell an object with one entry to a line."""
    return b"{\n" + b",\n".join([encode({k: v})[1:-1] for k, v in table.items()]) + b"\n}\n"


def price_date(row: Row) -> str | None:
    """The date of a catalog's entry is the model's, and a reader would take it for the price's."""
    return None if row.get("as_of_basis") == "entry" else row.get("as_of")


def credit(row: Row) -> str:
    dated = f", as of {day}" if (day := price_date(row)) else ""
    if agreed := row.get("seller_agreed"):
        dated += f", last seen at {agreed['source']} on {agreed['on']}"
    return f"{row['source']}, {row['status']}{dated}"
