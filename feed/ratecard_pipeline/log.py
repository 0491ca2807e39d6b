"""What the store holds: each source's readings and claims, and what people decided."""

from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import Raw, Struct, json

from ratecard.model.observation import AsOf, ModelKind
from ratecard.model.price import BASE, Price, price_from_json, price_to_json
from ratecard.model.rates import RATES
from ratecard.model.row import Day

# Token and unit prices are one table. The key of a unit price is its row id after this.
UNIT = "unit:"
# A Bedrock id without a profile: sources give it the global price or the regional one.
UNSCOPED = "unscoped"
# Whose price stands as the base where a source gives no global one.
USUAL_REGIONS = ("us", "regional", "us-east-1", "us-west-2", "eastus2")


def encoded(price: Price) -> Raw:
    return Raw(json.encode(price_to_json(price)))


def decoded(price: Raw | bytes) -> Price:
    """Equal prices are one object, so that most comparisons end at once. Never change one."""
    return _decoded(bytes(price))


@cache
def _decoded(text: bytes) -> Price:
    price = price_from_json(json.decode(text))
    for rates in price.values():
        for name, rate in rates.items():
            if name not in RATES or not (rate.is_finite() and rate >= 0):
                raise ValueError(f"{name} {rate} is no rate")
    return {BASE: {}} | price


class Record(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    pass


class Claim(Record, frozen=True):
    """What one capture says of one row. `Observation` explains the fields."""

    seller: str
    keys: tuple[str, ...]  # the base price's first
    price: Raw
    kind: ModelKind = "chat"
    as_of: AsOf | None = None
    past: tuple[tuple[Day | None, Raw], ...] = ()
    scheduled: tuple[tuple[Day | None, Raw], ...] = ()
    aliases: tuple[str, ...] = ()
    base_region: str = ""  # the base rates are this region's, for want of global ones
    by_title: bool = False
    discounted: bool = False
    reason: str = ""
    reason_url: str = ""
    cites: str = ""

    @property
    def effective(self) -> Day:
        return self.as_of.day if self.as_of and self.as_of.basis == "effective" else ""


class Fault(NamedTuple):
    """Why one of a capture's entries gave no price."""

    gate: str
    reason: str


TURNED_FREE = "paid-turned-free"  # the gate of a zero that its source does not call free
Statement = dict[str, Any]  # a model's facts; see facts/statements.py


@dataclass(slots=True)
class Content:
    """All that a capture says or, in a reading, what it changed. None takes an entry away."""

    claims: dict[str, Claim | None] = field(default_factory=dict)  # by row
    facts: dict[str, Statement | None] = field(default_factory=dict)  # by model
    faults: dict[str, Fault | None] = field(default_factory=dict)  # by the source's own key

    def tables(self) -> tuple[dict[str, Any], ...]:
        return self.claims, self.facts, self.faults

    def fill(self, other: "Content") -> None:
        """Take the other's entries where this has none."""
        for ours, theirs in zip(self.tables(), other.tables(), strict=True):
            ours |= theirs | ours


@dataclass(slots=True)
class Reading:
    day: Day
    sha256: str = ""  # empty in a reading from a store that kept no hashes
    url: str = ""  # where the capture is kept
    failure: str = ""  # a key of FAILURES, or LEFT_OUT
    changes: Content = field(default_factory=Content)


# An error's own text may quote a URL or a page, so only these words are stored and published.
FAILURES = {
    "fetch": "it could not be fetched",
    "unreadable": "its answer could not be read",
    "shrunk": "it lists far fewer models than before",
    "doubted": "its answer contradicts much of what is published",
}
LEFT_OUT = "left-out"  # by `--without`, until the source is read again


class SourceLog:
    """One source's readings, oldest first. Each holds what differs from the one before."""

    def __init__(self, readings: list[Reading] | None = None) -> None:
        self.readings = readings or []

    @property
    def is_left_out(self) -> bool:
        return bool(self.readings) and self.readings[-1].failure == LEFT_OUT

    @property
    def date(self) -> Day:
        """The day of its newest capture, or the empty text."""
        return next((reading.day for reading in reversed(self.readings) if not reading.failure), "")

    def add(self, reading: Reading, content: Content | None = None) -> bool:
        """Put a reading in its place by day. Give False if the log already has it."""
        place = sum(other.day <= reading.day for other in self.readings)
        if content:
            before = self.content(place)
            reading.changes = _difference(before, content)
            # The next reading said what the log had there, and must go on saying it.
            if later := next((r for r in self.readings[place:] if not r.failure), None):
                later.changes.fill(_difference(content, before))
        last = self.readings[place - 1] if place else Reading("")
        if (last.day, last.sha256, last.failure) == (reading.day, reading.sha256, reading.failure):
            if not any(reading.changes.tables()):
                return False
            reading.url = last.url
        self.readings.insert(place, reading)
        return True

    def forget(self, day: Day) -> Reading | None:
        """Take out a day's readings, to parse its capture anew. Give the last good one."""
        gone = [reading for reading in self.readings if reading.day == day]
        self.readings = [reading for reading in self.readings if reading.day != day]
        if later := next((r for r in self.readings if r.day > day and not r.failure), None):
            for reading in reversed(gone):
                later.changes.fill(reading.changes)
        return next((reading for reading in reversed(gone) if not reading.failure), None)

    def content(self, readings: int | None = None) -> Content:
        """Give what the source says after its first readings, or after all."""
        content = Content()
        for reading in self.readings[:readings]:
            for table, changes in zip(content.tables(), reading.changes.tables(), strict=True):
                table.update(changes)
        return content


def _difference(old: Content, new: Content) -> Content:
    changes = Content()
    for was, now, changed in zip(old.tables(), new.tables(), changes.tables(), strict=True):
        changed.update((key, None) for key in was.keys() - now.keys() if was[key] is not None)
        changed.update((key, value) for key, value in now.items() if was.get(key) != value)
    return changes


class Decision(Record, frozen=True):
    """A person's answer to one proposal, or the day on which an undated correction came."""

    day: Day
    id: str  # a row's key, or a source's name
    answer: Literal["accept", "reject", "correct"]
    # The last reading that it answers. A proposal that begins later is another one.
    read_on: Day
    reason: str = ""
    source: str = ""  # who proposed it
    price: Raw = Raw()  # the whole proposal, for a row
    sha256: str = ""  # the doubted capture, for a source


class Opening(Record, frozen=True):
    """What an earlier store knew of a row on `day`, and no capture shows."""

    day: Day
    id: str  # a row's key
    row: dict[str, Any]  # as it was published; only `aliases` where it has no periods
    periods: list[Any] = []


class Correction(NamedTuple):
    id: str  # a row's key
    reason: str
    evidence: str
    price: Price
    start: Day | None = None
    until: Day | None = None  # the first day on which it no longer applies

    @property
    def is_whole(self) -> bool:
        """With input and output it is a price of its own. Otherwise it changes single rates."""
        return {"input", "output"} <= self.price.get(BASE, {}).keys()


class Watch(Record, frozen=True):
    """The rows that may ask a person: `watch.toml`."""

    established: bool = True
    rows: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()


@dataclass
class Store:
    logs: dict[str, SourceLog] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    watch: Watch = field(default_factory=Watch)
    documents: dict[str, bytes] = field(default_factory=dict)  # of sources that are kept whole

    @property
    def date(self) -> Day:
        return max((log.date for log in self.logs.values()), default="")
