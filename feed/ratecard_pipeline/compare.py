"""When two prices count as the same."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache

from ratecard.model.compare import close, times_apart
from ratecard.model.observation import SourceInfo
from ratecard.model.price import BASE, Price, When
from ratecard.model.times import days_after

Slot = tuple[When, str]  # the place of one rate in a price
Same = Callable[[Decimal, Decimal], bool]
after = cache(days_after)
_ROUNDING = Decimal("0.05")  # a page prints 0.125 as 0.13


def printed_as(rate: Decimal, printed: Decimal) -> bool:
    """Tell whether a page that rounds to cents, or finer, would print `rate` this way."""
    if close(rate, printed):
        return True
    places = max(2, -int(printed.normalize().as_tuple().exponent))
    return abs(rate - printed) <= min(Decimal(5).scaleb(-places - 1), _ROUNDING * rate)


def same_for(source: SourceInfo) -> Same:
    """Give the test of whether a rate is the one that this source states. Pages round."""
    return printed_as if source.kind == "page" else close


def headline(price: Price) -> Price:
    """Give the rates that are decided as one: input and output, or a unit's standard rates."""
    base = price.get(BASE, {})
    if "input" in base:
        pair = {"input": base["input"]}
        if "output" in base:
            pair["output"] = base["output"]
        return {BASE: pair}
    return {w: rates for w, rates in price.items() if rates and not (w.tier or w.region)}


def agree(one: Price, other: Price, same: Same = close) -> bool:
    """Tell whether two prices have a rate in common, and differ on none that both have."""
    shared = False
    for when, rates in one.items():
        if theirs := other.get(when):
            for name, rate in rates.items():
                if name in theirs:
                    if rate != theirs[name] and not same(rate, theirs[name]):
                        return False
                    shared = True
    return shared


def same_headline(one: Price, other: Price) -> bool:
    return agree(headline(one), other)


def slots(price: Price) -> Iterator[tuple[When, str, Decimal]]:
    return ((when, name, rate) for when, rates in price.items() for name, rate in rates.items())


def overlap(one: Price, other: Price) -> bool:
    return any(not rates.keys().isdisjoint(other.get(when, ())) for when, rates in one.items())


def differing(one: Price, other: Price, same: Same = close) -> Price:
    """Give the rates of `one` that `other` has at another amount."""
    found: Price = {}
    for when, rates in one.items():
        if (theirs := other.get(when)) and theirs != rates:
            for name, rate in rates.items():
                if name in theirs and rate != theirs[name] and not same(rate, theirs[name]):
                    found.setdefault(when, {})[name] = rate
    return found


def states_all(price: Price, part: Price) -> bool:
    """Tell whether `price` has every rate of `part`, at the same amount."""
    return price == part or all(
        n in price.get(w, ()) and close(rate, price[w][n]) for w, n, rate in slots(part)
    )


def overlaid(price: Price, part: Price) -> Price:
    return price | {when: price.get(when, {}) | rates for when, rates in part.items()}


def without(price: Price, part: Price) -> Price:
    kept = {
        when: {name: rate for name, rate in rates.items() if name not in part.get(when, ())}
        for when, rates in price.items()
    }
    return {when: rates for when, rates in kept.items() if rates or when == BASE}


def largest_move(old: Price, new: Price) -> Decimal:
    largest = Decimal(1)
    for when, rates in old.items():
        for name in rates.keys() & new.get(when, ()):
            largest = max(largest, times_apart(rates[name], new[when][name]))
    return largest
