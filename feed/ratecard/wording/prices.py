"""Prices, and counts of things, as text."""

from collections.abc import Sequence
from decimal import Decimal

from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, Rates, When, pair_text, price_from_json
from ratecard.model.rates import UNIT_RATES
from ratecard.model.row import Priced

UNITS_NOTE = "Rates are USD per million tokens, unless they name another unit"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(names: Sequence[str]) -> str:
    """Write `a, b and c`."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def rate_text(name: str, amount: str) -> str:
    """Write `input 3` or `0.04 per image`."""
    return f"{amount} {name.replace('_', ' ')}" if name in UNIT_RATES else f"{name} {amount}"


def rates_text(rates: Rates) -> str:
    return ", ".join(rate_text(name, plain(amount)) for name, amount in rates.items())


def price_text(price: Price) -> str:
    """Write every rate of a price."""
    return "; ".join(
        rates_text(rates) if when == BASE else f"{when}: {rates_text(rates)}"
        for when, rates in price.items()
        if rates
    )


def whole_price(holder: Priced) -> str:
    return price_text(price_from_json(holder))


def condition_text(when: When) -> str:
    """Write a condition with its hours in full."""
    hours = "; ".join(
        f"{', '.join(window.hours)} UTC on days {','.join(map(str, window.days))}"
        for window in when.windows
    )
    return f"{when} ({hours})" if hours else str(when)


def brief_price(holder: Priced) -> str:
    return short_price(price_from_json(holder))


def short_price(price: Price) -> str:
    """Write `3/15` for tokens, and `0.04 to 0.12 per image` for a price that options decide."""
    if "input" in price.get(BASE, ()):
        return pair_text(price[BASE])
    return ", ".join(
        rate_text(name, plain(low) if low == high else f"{plain(low)} to {plain(high)}")
        for name, (low, high) in rate_ranges(price).items()
    )


def rate_ranges(price: Price) -> dict[str, tuple[Decimal, Decimal]]:
    """Give each rate's lowest and highest amount over the options, on the standard tier."""
    standard = [rates for when, rates in price.items() if rates and not (when.tier or when.region)]
    amounts: dict[str, list[Decimal]] = {}
    for rates in standard or price.values():
        for name, amount in rates.items():
            amounts.setdefault(name, []).append(amount)
    return {name: (min(found), max(found)) for name, found in amounts.items()}
