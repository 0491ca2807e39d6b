"""Building a model's price from a billing catalog, which lists each rate as a meter of its own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, NamedTuple

from pydantic import AwareDatetime, ValidateAs, ValidationError

from ratecard.model.compare import PAIR
from ratecard.model.observation import (
    JOINED,
    AsOf,
    Basis,
    Finding,
    ModelKind,
    Observation,
    Problem,
    SourceError,
)
from ratecard.model.price import BASE, Price, When
from ratecard.model.rates import UNIT_RATES
from ratecard.model.row import Day
from ratecard_sources.common.json_rows import describe
from ratecard_sources.common.tables import tables_beside

NOT_A_MODELS_USE = "capacity, a tool or another service"
_NO_BASE = "its global price is unreadable"
_PART = re.compile(r"<([a-z ]+)>")
_THRESHOLDS: dict[str, int] = tables_beside(__file__, "long_context.toml")


def _day_in_utc(moment: datetime) -> Day:
    try:
        return moment.astimezone(UTC).date().isoformat()
    except OverflowError as error:
        raise ValueError("out of range") from error


_Moment: Any = Annotated[datetime, AwareDatetime]
UtcDay = Annotated[Day, ValidateAs(_Moment, _day_in_utc)]


class Undecoded(Exception):
    """A meter that the grammar cannot read with certainty. The message says why."""


@contextmanager
def reporting(findings: list[Finding], key: str) -> Iterator[None]:
    """Add the Problem of a meter that cannot be read, and go on."""
    try:
        yield
    except ValidationError as error:
        findings.append(Problem(key, f"malformed: {describe(error)}"))
    except Undecoded as error:
        findings.append(Problem(key, str(error)))


class Vocabulary:
    """A cloud's `words.toml`: the words that mark a meter, and the rules that name its model."""

    def __init__(self, module_file: str) -> None:
        self.tables = tables_beside(module_file, "words.toml")
        parts = self.tables["parts"]
        self._compiled = cache(lambda rule: re.compile(_PART.sub(lambda p: parts[p[1]], rule)))
        self.marks: dict[str, tuple[str, str]] = {
            word: (role, value)
            for role, values in self.tables["marks"].items()
            for value, words in values.items()
            for word in words
        }

    def marks_in(self, words: Iterable[str]) -> dict[str, str]:
        """Gather what a meter's words mark, such as its scope and its tier."""
        found: dict[str, str] = {}
        for role, value in (self.marks[word] for word in words if word in self.marks):
            if found.setdefault(role, value) != value:
                raise Undecoded(f"ambiguous: two words for its {role}")
        return found

    def model(self, rules: Mapping[str, str], words: str) -> str | None:
        """Name a model by the first pattern that fits all of its words."""
        for pattern, model in rules.items():
            if found := self._compiled(pattern).fullmatch(words):
                return found.expand(model)
        return None


class Meter(NamedTuple):
    """A price from `day`, until its last day or a later listing with the same id."""

    key: str
    when: When
    rate: str
    amount: Decimal  # in the feed's unit for the rate
    day: Day  # the catalog's own date for it
    choices: tuple[When, ...]  # every set of options that it bills; `when` has the first
    id: str = ""
    last_day: Day | None = None


class MeterSet:
    """One model's price: each variant that is whole and has one price for each of its rates."""

    def __init__(self, meters: Iterable[Meter], kind: ModelKind) -> None:
        variants: dict[When, list[Meter]] = defaultdict(list)
        for meter in meters:
            variants[meter.when].append(meter)
        flaws = {when: _flaw(variant, kind) for when, variant in variants.items()}
        self.kind = kind
        self.refused = [(m, flaw) for when, flaw in flaws.items() if flaw for m in variants[when]]
        self.used = [m for when, flaw in flaws.items() if not flaw for m in variants[when]]
        # Without this, a region's price would pass for the base price.
        if flaws.get(BASE) or not any(_is_standard(meter.when) for meter in self.used):
            reason = _NO_BASE if flaws.get(BASE) else "its model has no standard price"
            self.used, self.refused = [], self.refused + [(meter, reason) for meter in self.used]
        self.price: Price = {}
        for meter in self.used:
            for choice in meter.choices:
                when = meter.when._replace(options=choice.options)
                self.price.setdefault(when, {})[meter.rate] = meter.amount

    @property
    def headline(self) -> When:
        """The variant that stands for the model: the global one, else a region's."""
        return min(meter.when for meter in self.used if _is_standard(meter.when))

    def observation(self, seller: str, name: str, basis: Basis) -> Observation:
        headline = self.headline
        # Of two meters for one rate, the older says since when the price holds.
        oldest_last = sorted(self.used, key=lambda meter: (meter.day, meter.key), reverse=True)
        by_rate = {meter.rate: meter for meter in oldest_last if meter.when == headline}
        pair = [by_rate[rate] for rate in PAIR if rate in by_rate] or [*by_rate.values()]
        key, as_of = JOINED.join(m.key for m in pair), AsOf(max(m.day for m in pair), basis)
        return Observation(seller, name, key, self.price, self.kind, as_of, rows=len(self.used))

    def problems(self) -> list[Problem]:
        return [Problem(meter.key, reason) for meter, reason in self.refused]


def long_context_threshold(model: str) -> int:
    """Give the prompt size above which `model`, as `identify` spells it, costs more."""
    for family, tokens in _THRESHOLDS.items():
        if re.fullmatch(family, model):
            return tokens
    raise Undecoded(f"no long-context threshold is known for {model}")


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


def _is_standard(when: When) -> bool:
    return not when.tier and not when.above_tokens
