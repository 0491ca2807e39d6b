"""When two prices count as the same."""

from datetime import date, timedelta
from decimal import Decimal

from ratecard.model.compare import PAIR, close
from ratecard.model.price import Price, Rates
from ratecard.model.row import Day
from ratecard.pipeline.thresholds import DAYS_TO_STAND, PAGE_ROUNDING_AT_MOST


def printed_as(rate: Decimal, printed: Decimal) -> bool:
    """Tell whether a page that rounds to cents, or finer, would print `rate` this way."""
    places = max(2, -int(printed.normalize().as_tuple().exponent))
    allowed = min(Decimal(5).scaleb(-places - 1), PAGE_ROUNDING_AT_MOST * rate)
    return close(rate, printed) or abs(rate - printed) <= allowed


def same_pair(one: Rates, other: Rates, *, other_is_page: bool = False) -> bool:
    """Compare input, and output where both have one."""
    if "input" not in one or "input" not in other:
        return False
    same = printed_as if other_is_page else close
    return same(one["input"], other["input"]) and (
        "output" not in one or "output" not in other or same(one["output"], other["output"])
    )


def states_all(price: Price, part: Price) -> bool:
    """Tell whether `price` has every rate of `part`, at the same amount."""
    return all(
        name in price.get(when, ()) and close(rate, price[when][name])
        for when, rates in part.items()
        for name, rate in rates.items()
    )


def pair_of(rates: Rates) -> Rates:
    return {name: rates[name] for name in PAIR if name in rates}


def has_stood_on(since: Day) -> Day:
    """Give the day on which something first seen on `since` has stood long enough."""
    return (date.fromisoformat(since) + timedelta(days=DAYS_TO_STAND)).isoformat()
