"""Building a model's price from a billing catalog, which lists each rate as a meter of its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, AwareDatetime

from ratecard.model.compare import PAIR
from ratecard.model.observation import AsOf, Basis, ModelKind, Observation, Problem, SourceError
from ratecard.model.price import BASE, Price, When
from ratecard.model.rates import UNIT_RATES
from ratecard.model.row import Day
from ratecard_sources.common.entries import JOINED

NOT_A_MODELS_USE = "capacity, a tool or another service"


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC)
    except OverflowError as error:
        raise ValueError("out of range") from error


UtcMoment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


class Undecoded(Exception):
    """A meter that the grammar cannot read with certainty. The message says why."""


class Meter(NamedTuple):
    key: str
    when: When
    rate: str
    amount: Decimal  # in the feed's unit for the rate
    day: Day  # the catalog's own date for it
    also: tuple[When, ...] = ()  # other sets of options that it bills


@dataclass(frozen=True)
class MeterSet:
    """One model's meters: those that make up its price, and those left out with the reason."""

    used: Sequence[Meter]
    refused: Sequence[tuple[Meter, str]]

    @property
    def price(self) -> Price:
        price: Price = {}
        for meter in self.used:
            for when in (meter.when, *meter.also):
                price.setdefault(when, {})[meter.rate] = meter.amount
        return price

    @property
    def headline(self) -> When:
        """The variant that stands for the model: the global one, else a region's."""
        return min(meter.when for meter in self.used if _is_standard(meter))

    def observation(self, seller: str, name: str, kind: ModelKind, basis: Basis) -> Observation:
        headline = self.headline
        # Of two meters for one rate, the older says since when the price holds.
        oldest_last = sorted(self.used, key=lambda meter: (meter.day, meter.key), reverse=True)
        by_rate = {meter.rate: meter for meter in oldest_last if meter.when == headline}
        pair = [by_rate[rate] for rate in PAIR if rate in by_rate] or [*by_rate.values()]
        return Observation(
            seller,
            name,
            key=JOINED.join(meter.key for meter in pair),
            price=self.price,
            kind=kind,
            as_of=AsOf(max(meter.day for meter in pair), basis),
            rows=len(self.used),
        )

    def problems(self, seller: str, name: str) -> list[Problem]:
        """Report what was left out, naming a model that lost its price so that its last stands."""
        lost = not self.used and any(_is_standard(meter) for meter, _ in self.refused)
        owner = (seller, name) if lost else ("", "")
        return [Problem(meter.key, reason, *owner) for meter, reason in self.refused]


def assemble(meters: Iterable[Meter], kind: ModelKind) -> MeterSet:
    """Keep each variant that is whole and has one price for each of its rates."""
    variants: dict[When, list[Meter]] = defaultdict(list)
    for meter in meters:
        variants[meter.when].append(meter)
    used: list[Meter] = []
    refused: list[tuple[Meter, str]] = []
    for variant in variants.values():
        if flaw := _flaw(variant, kind):
            refused += [(meter, flaw) for meter in variant]
        else:
            used += variant
    # Without this, a region's price would pass for the base price.
    if any(meter.when == BASE for meter, _ in refused):
        return MeterSet([], refused + [(meter, "its global price is unreadable") for meter in used])
    if not any(map(_is_standard, used)):
        return MeterSet(
            [], refused + [(meter, "its model has no standard price") for meter in used]
        )
    return MeterSet(used, refused)


def meter_for(
    key: str, when: When, choices: Sequence[When], rate: str, amount: Decimal, day: Day
) -> Meter:
    """Make a meter that bills each of `choices`, the sets of options, in one region and tier."""
    first, *also = (when._replace(options=choice.options) for choice in choices)
    return Meter(key, first, rate, amount, day, tuple(also))


def one_of_each(marks: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Gather what a meter's words mark, such as its scope and its tier."""
    found: dict[str, str] = {}
    for role, value in marks:
        if found.setdefault(role, value) != value:
            raise Undecoded(f"ambiguous: two words for its {role}")
    return found


def model_by_rule(rules: Mapping[str, str], words: str) -> str | None:
    """Name a model by the first pattern that fits all of its words."""
    for pattern, model in rules.items():
        if found := re.fullmatch(pattern, words):
            return found.expand(model)
    return None


def region_to_read(regions: Iterable[str], default: str) -> str:
    """Give a capture's only region or, where it covers several, the source's default."""
    found = set(regions) - {""}
    if len(found) == 1:
        return found.pop()
    if default not in found:
        raise SourceError(f"expected the prices of one region, found {len(found)} regions")
    return default


def _flaw(variant: Sequence[Meter], kind: ModelKind) -> str:
    rates = {meter.rate for meter in variant}
    if len({(meter.rate, meter.amount) for meter in variant}) > len(rates):
        return "ambiguous: two meters give one rate different prices"
    if rates.issubset(UNIT_RATES):
        return ""
    needed = PAIR if kind == "chat" else PAIR[:1]
    missing = [rate for rate in needed if rate not in rates]
    return f"half a pair: no {' or '.join(missing)} meter beside it" if missing else ""


def _is_standard(meter: Meter) -> bool:
    return not meter.when.tier and not meter.when.above_tokens
