"""One rate under a combination of conditions: stated by a source, or worked out and said so."""

from decimal import Context, Decimal
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from ratecard.billing.rules import Rules
from ratecard.model.money import plain, scaled
from ratecard.model.price import BASE, Price, When
from ratecard.model.rates import FEES, RATES, UNIT_RATES

_RATIO = Context(prec=40)
# The rates of an announced price that the announcement does not name, without their regions.
Moved = frozenset[tuple[When, str]]


class Rate(NamedTuple):
    amount: Decimal
    how: tuple[str, ...] = ()  # empty when a source states it

    def times(self, factor: Decimal, *how: str) -> "Rate":
        amount = Decimal(plain(scaled(self.amount, factor)))
        return Rate(amount, tuple(dict.fromkeys((*self.how, *how))))


@lru_cache(maxsize=4096)
def _parts(when: When) -> list[When]:
    """List the conditions made of some of `when`'s, largest first, ending with the base."""
    held = [(field, value) for field, value in when._asdict().items() if value]
    sizes = range(len(held), -1, -1)
    return [When(**dict(chosen)) for size in sizes for chosen in combinations(held, size)]


class Deriver:
    """Works on a price whose regions have been narrowed to the call's."""

    def __init__(
        self, price: Price, rules: Rules, kind: str, multiples: dict[When, Rate], moved: Moved
    ) -> None:
        self._price = price
        self.rules = rules
        self._kind = kind
        self._moved = moved
        self._multiples = multiples  # for the tier or region that the price lacks

    def _stated(self, name: str, when: When) -> Decimal | None:
        return self._price.get(when, {}).get(name)

    def is_uncached(self, name: str, when: When) -> bool:
        is_batch_cache = when.tier == "batch" and name.startswith("cache_")
        return is_batch_cache and self.rules.holds("no_cache_in_batch")

    def rate(self, name: str, when: When) -> Rate | None:
        if self.is_uncached(name, when):
            return None
        if (amount := self._stated(name, when)) is not None:
            is_moved = self._moved and (when._replace(region=""), name) in self._moved
            return Rate(amount, ("it moves with the announced price",) if is_moved else ())
        if name not in RATES:
            return None
        known = [part for part in _parts(when) if name in self._price.get(part, ())]
        if name in FEES:
            if known:
                return Rate(self._price[known[0]][name])
            fee = self.rules.value("fee", name)
            return Rate(fee[0], (fee[1],)) if fee else None
        if (ordinary := RATES[name].same_as) and all(
            self._stated(name, part) == self._stated(ordinary, part) for part in known
        ):
            return self.rate(ordinary, when)
        if name.startswith("cache_read") and (special := self._tiered_read(name, when, known)):
            return special
        if not known:
            return self._unlisted(name, when)
        if name in ("input", "output", *UNIT_RATES):
            return self._stacked(name, when, known[0])
        return self._in_proportion(name, when, known[0])

    def _stacked(self, name: str, when: When, start: When) -> Rate | None:
        """Apply each remaining condition's own multiple to the nearest stated rate."""
        rate = Rate(self._price[start][name])
        base = self._stated(name, BASE)
        for single in _parts(when):
            if sum(map(bool, single)) != 1 or single in _parts(start):
                continue
            if rule := self._multiples.get(single):
                rate = rate.times(rule.amount, *rule.how)
            elif base and (alone := self._stated(name, single)) is not None:
                factor = _RATIO.divide(alone, base)
                says = f"{single} is {_multiple(factor)} and stacks with the rest"
                rate = rate.times(factor, says)
            elif rate.amount:
                return None
        return rate

    def _in_proportion(self, name: str, when: When, start: When) -> Rate | None:
        """Move a rate from where it is stated, by as much as input or output moves."""
        side = RATES[name].side
        there, here = self.rate(side, start), self.rate(side, when)
        rate = Rate(self._price[start][name])
        if not (there and here and there.amount):
            return None if rate.amount else rate
        factor = _RATIO.divide(here.amount, there.amount)
        return rate.times(factor, *here.how, f"{_multiple(factor)} its {start} rate, like {side}")

    def _tiered_read(self, name: str, when: When, known: list[When]) -> Rate | None:
        if when.tier not in ("batch", "flex") or any(part.tier for part in known):
            return None
        if when.tier == "batch" and self.rules.holds("batch_has_no_cache_discount"):
            rate = self.rate(name.replace("cache_read", "input"), when)
            says = "before GPT-5, batch has no cache discount"
        elif self.rules.holds("tiers_keep_read_price"):
            rate = self.rate(name, when._replace(tier=""))
            says = f"this model keeps the standard read price on {when.tier}"
        else:
            return None
        return rate and rate.times(Decimal(1), says)

    def _unlisted(self, name: str, when: When) -> Rate | None:
        """Give a rate that the row has under no condition."""
        if rule := self.rules.value("cache", name):
            rate = self.rate("input", when)
            return rate and rate.times(*rule)
        if name == "cache_read_audio" and self._stated("input_audio", BASE) is not None:
            audio, read, text = (self.rate(n, when) for n in ("input_audio", "cache_read", "input"))
            if not (audio and read and text and text.amount):
                return None
            factor = _RATIO.divide(read.amount, text.amount)
            says = "cached audio is assumed to be discounted as text"
            return audio.times(factor, *read.how, says)
        is_the_models_medium = self._kind and name.endswith(self._kind)
        is_gemini = self.rules.holds("audio_may_cost_as_text")
        is_gemini_input = is_gemini and not name.startswith("output")
        if (text_rate := RATES[name].text_rate) and (is_the_models_medium or is_gemini_input):
            rate = self.rate(text_rate, when)
            says = f"none is listed, so it is assumed to be the {text_rate} rate"
            return rate and rate.times(Decimal(1), says)
        return None


def _multiple(factor: Decimal) -> str:
    return f"{plain(Context(prec=4).plus(factor))}×"
