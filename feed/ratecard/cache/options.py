"""The ways to run a workload, each with its cost."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.cost import Line
from ratecard.billing.quote import EXACT, Provenance
from ratecard.model.money import spelled
from ratecard.model.price import Json


class Option(NamedTuple):
    """One way to run the workload. One that is not on offer has a `problem` and no `total`."""

    name: str
    batch: bool
    lifetime: str | None = None
    total: Decimal | None = None
    saving: Decimal | None = None  # against no cache and no batch
    lines: tuple[Line, ...] = ()
    reads: int = 0
    writes: int = 0
    break_even: Decimal | None = None  # the reads per write at which caching costs the same
    reads_needed: int | None = None  # the whole number of them that pays
    problem: str | None = None

    def to_json(self) -> Json:
        return {**spelled(self._asdict()), "lines": [spelled(x._asdict()) for x in self.lines]}


@dataclass(frozen=True)
class Plan:
    provenance: Provenance
    options: tuple[Option, ...]
    min_reads: Decimal
    notes: tuple[str, ...]

    def __getitem__(self, name: str) -> Option:
        return {option.name: option for option in self.options}[name]

    def has_margin(self, option: Option) -> bool:
        """A cache that costs nothing extra cannot lose, so it needs no margin."""
        needed = EXACT.multiply(self.min_reads, option.writes)
        return not option.break_even or option.reads >= needed

    def best(self, *, batch: bool = False) -> Option | None:
        """Give the cheapest option that has the safety margin; of equals, the simplest."""
        offered = [o for o in self.options if o.batch == batch and o.total is not None]
        return min(filter(self.has_margin, offered), key=lambda o: o.total or 0, default=None)

    def to_json(self) -> Json:
        best, in_batch = self.best(), self.best(batch=True)
        return {
            **self.provenance._asdict(),
            "options": [option.to_json() for option in self.options],
            "best": best and best.name,
            "best_in_batch": in_batch and in_batch.name,
            "notes": list(self.notes),
        }
