"""Adding up a log's calls. A bill is linear in its counts, so counts that share their rates are
summed, and priced once."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ratecard.billing.bill import bill
from ratecard.billing.cost import Cost
from ratecard.billing.quote import EXACT
from ratecard.errors import InvalidUsage, RatecardError, UnknownRate
from ratecard.logs.formats.calls import NO_OUTPUT_COLUMN
from ratecard.logs.records import FREE, Entry, Problem, Record, Skip
from ratecard.logs.terms import Contract, Defaults, Terms
from ratecard.logs.totals import Split, on_another_model
from ratecard.logs.unpriced import problem_of
from ratecard.model.note import Note, as_note
from ratecard.model.row import Day
from ratecard.table import PriceTable

Group = tuple[str | None, ...]
BUILT_IN = ("model", "seller", "tier", "day", "month")
OUTSIDE = Skip("outside the dates")

_OPEN_SUMS = 20_000
_UNDATED = Note("undated", "calls with no timestamp are priced at the feed's present rates")
_ONE_PROMPT = Note(
    "long_prompt_assumed",
    "a row with a day and no time is billed as one long prompt; if it is a sum, give `requests`",
)


@dataclass(slots=True)
class Tally:
    """Counts of one group on one day under one set of terms, by rate name."""

    group: Group
    day: Day | None
    terms: Terms
    calls: int = 0
    split: Counter[str] = field(default_factory=Counter)
    stated: Decimal | None = None  # set if the log states a charge for these calls
    notes: dict[Note, None] = field(default_factory=dict)


class Tallies:
    def __init__(
        self,
        table: PriceTable,
        contract: Contract,
        by: Sequence[str],
        defaults: Defaults,
        strict: bool,
        is_wanted: Callable[[Day | None], bool],
        settle: Callable[[Tally], None],
    ) -> None:
        self._table, self._contract, self._by, self._defaults = table, contract, by, defaults
        self._strict, self._is_wanted, self._settle = strict, is_wanted, settle
        self._tallies: dict[tuple[Any, ...], Tally] = {}

    def add(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Take in the records, and give back whatever could not be added."""
        for record in entries:
            if type(record) is not Record:
                yield record
            elif other := self._instead_of_a_run(record):
                yield other
            else:
                try:
                    self._add(record)
                except RatecardError as error:
                    is_empty = not any(record.counts[:5]) and not any(record.counts[7:-2])
                    yield FREE if is_empty else problem_of(record.line, error)

    def _instead_of_a_run(self, record: Record) -> Entry | None:
        if self._is_wanted(record.day):
            return None
        undated = Problem(
            record.line, "invalid time", "it has no time, so --since and --until cannot place it"
        )
        return OUTSIDE if record.day else undated

    def _add(self, record: Record) -> None:
        if len(self._tallies) >= _OPEN_SUMS:
            self.settle()
        usage, day, size = record.counts, record.day, record.prompt_size
        pricer, key = self._table._current(), self._defaults.key_of(record)
        if NO_OUTPUT_COLUMN in usage.notes:
            if pricer.offer(key).usual.get("output"):
                raise InvalidUsage(NO_OUTPUT_COLUMN)
            usage = usage._replace(notes=tuple(n for n in usage.notes if n != NO_OUTPUT_COLUMN))
        cost = bill(pricer, key, usage, record.moment, None, size and max(size, 0))
        quote = cost.checked(self._strict, estimate=True).quote
        built_in = (quote.row_id, quote.provenance.seller, quote.tier, day, day and day[:7])
        values = dict(zip(BUILT_IN, built_in, strict=True))
        group = tuple(values[name] if name in values else record.field(name) for name in self._by)
        # Nothing is added until every part is known to have its rates.
        ready = [(self._tally(group, record, part), part) for part in cost.parts]
        for tally, part in ready:
            tally.split.update({name: count for name, count in part.split.items() if count})
            tally.notes.update(dict.fromkeys(map(as_note, part.usage.notes)))
        tally = next((tally for tally, part in ready if part.row_id == quote.row_id), tally)
        tally.calls += usage.requests or 1
        tally.notes.update(dict.fromkeys(map(as_note, (*usage.notes, *usage.remarks))))
        if quote.above_tokens and day and not (record.moment or size or usage.requests):
            tally.notes[_ONE_PROMPT] = None
        if usage.charge is not None:
            tally.stated = EXACT.add(tally.stated or 0, usage.charge)

    def _tally(self, group: Group, record: Record, part: Cost) -> Tally:
        quote, size = part.quote, record.prompt_size
        if size is None:
            size = part.usage.prompt_tokens // (part.usage.requests or 1)
            size = 0 if self._table._current().is_too_long(quote.row_id, size) else size
        other = self._contract.other_offer(quote, record.day) if self._contract.what_if else None
        instead = other and other.quote(size, record.moment)
        key = (group, record.day, quote, instead, record.counts.charge is not None)
        if not (tally := self._tallies.get(key)):
            terms = self._contract.terms(quote, size, record.day, record.moment)
            tally = self._tallies[key] = Tally(group, record.day, terms)
        _check_rates(
            {n: c for n, c in part.split.items() if c and n not in tally.split}, tally.terms
        )
        return tally

    def settle(self) -> None:
        for tally in self._tallies.values():
            if tally.calls or tally.split:
                tally.notes.update({} if tally.day else {_UNDATED: None})
                self._settle(tally)
        self._tallies.clear()


def _check_rates(split: Split, terms: Terms) -> None:
    """Raise now, while the line is known, for a rate that pricing the sums would lack."""
    checks = [(terms.actual, split, "")]
    if terms.instead:
        checks.append((terms.instead, on_another_model(split, terms.instead), "--what-if: "))
    for (quote, discount, base), counts, context in checks:
        for name in counts:
            try:
                quote.rate(name)
                if discount:
                    discount.factor(name, base or quote)
            except UnknownRate as error:
                raise UnknownRate(f"{context}{error}") from None
