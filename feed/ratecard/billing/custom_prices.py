"""A user's own price, in the shape of a row."""

from collections.abc import Mapping, Sequence
from typing import cast

from ratecard.errors import InvalidPrice
from ratecard.feedfile.checks import CONDITIONS, UNIT_CONDITIONS, check_variant, is_known_variant
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.rates import RATES, UNIT_RATES
from ratecard.model.row import Row
from ratecard.usage.values import decimal_of


def own_row(
    model: str, rates: Mapping[str, object], variants: Sequence[Json], listed: Row | None
) -> Row:
    """`listed` is the feed's row for the model: its seller's billing rules still hold."""
    by_unit = "input" not in rates
    names = {*rates, *(name for variant in variants for name in variant.get("rates", ()))}
    if not names or any((name in UNIT_RATES) != by_unit for name in names & RATES.keys()):
        raise InvalidPrice(
            "give either `input` with other token rates, or only rates such as per_image"
        )
    known: Mapping[str, object] = listed or {}
    row = {
        "seller": "",
        "model": model,
        **{name: known[name] for name in ("seller", "model", "kind") if name in known},
        "rates": _amounts(rates),
        "variants": [_variant(variant, by_unit) for variant in variants],
        "source": "register_model_price",
        "status": "registered",
        "as_of": None,
    }
    return cast(Row, row)


def _variant(given: Json, by_unit: bool) -> Json:
    try:
        variant = {**given, "rates": _amounts(given["rates"])}
        check_variant(variant)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InvalidPrice(f"the variant {given!r:.120} is wrong: {error}") from None
    if not is_known_variant(variant, by_unit):
        conditions = ", ".join(sorted(UNIT_CONDITIONS if by_unit else CONDITIONS))
        raise InvalidPrice(
            f"the variant {given!r:.120} needs a condition, and only these: {conditions}"
        )
    return variant


def _amounts(rates: Mapping[str, object]) -> dict[str, str]:
    amounts = {}
    for name, given in rates.items():
        if name not in RATES:
            raise InvalidPrice(f"unknown rate {name!r}: choose from {', '.join(RATES)}")
        if (amount := decimal_of(given)) is None or abs(amount.adjusted()) > 20:
            raise InvalidPrice(f"the {name} rate must be a number of 0 or more, not {given!r}")
        amounts[name] = plain(amount)
    return amounts
