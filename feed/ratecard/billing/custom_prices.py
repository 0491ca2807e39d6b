"""A user's own price, in the shape of a row."""

from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation

from ratecard.feeds.checks import check_variant
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.rates import FEES, TOKEN_RATES
from ratecard.model.row import Row


def own_row(
    model: str, rates: Mapping[str, object], variants: Sequence[Json], listed: Json | None
) -> Json:
    """`listed` is the feed's row for the model: its seller's billing rules still hold."""
    row: Row = {
        "seller": "",
        "model": model,
        **{name: listed[name] for name in ("seller", "model", "kind") if listed and name in listed},
        "rates": _spelled(rates),
        "variants": [{**variant, "rates": _spelled(variant["rates"])} for variant in variants],
        "source": "register_model_price",
        "status": "registered",
        "as_of": None,
    }
    for variant in row["variants"]:
        check_variant(dict(variant))
    return row


def _spelled(rates: Mapping[str, object]) -> dict[str, str]:
    spelled = {}
    for name, given in rates.items():
        if name not in TOKEN_RATES + FEES:
            raise ValueError(f"unknown rate {name!r}: choose from {', '.join(TOKEN_RATES + FEES)}")
        try:
            amount = Decimal(str(given))
        except InvalidOperation:
            amount = Decimal("NaN")
        if not amount.is_finite() or amount < 0 or abs(amount.adjusted()) > 20:
            raise ValueError(f"the {name} rate must be a number of 0 or more, not {given!r}")
        spelled[name] = plain(amount)
    return spelled
