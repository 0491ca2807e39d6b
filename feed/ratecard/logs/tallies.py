"""Adding up a log's calls. A bill is linear in its counts, so counts that share their rates are
summed, and priced once."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ratecard.billing.calls import cost_of, summed
from ratecard.billing.cost import split_of
from ratecard.billing.offer import Offer
from ratecard.billing.pricer import OfferKey
from ratecard.billing.quote import EXACT, Quote
from ratecard.errors import InvalidUsage, RatecardError, UnknownRate
from ratecard.logs.formats.calls import NO_OUTPUT_COLUMN
from ratecard.logs.records import FREE, SUMMED, Entry, Problem, Record, Skip
from ratecard.logs.terms import Contract, Defaults, Terms
from ratecard.logs.totals import Split, on_another_model
from ratecard.logs.unpriced import problem_of
from ratecard.model.note import Note
from ratecard.model.row import Day
from ratecard.table import PriceTable
from ratecard.usage.counts import Counts, meters

Group = tuple[str | None, ...]
BUILT_IN = ("model", "seller", "tier", "day", "month")
OUTSIDE = Skip("outside the dates")

_OPEN_SUMS = 20_000
# No model is taken to hold less, since the facts may leave out a longer window that is in beta.
_LONGEST_USUAL = 1_050_000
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


@dataclass(slots=True)
class _Run:
    """Calls alike in all but their counts. Most need only the sums."""

    key: OfferKey
    offer: Offer
    group: Group
    up_to: int
    has_hour_writes: bool
    calls: int = 0
    prompt: int = 0
    output: int = 0
    read: int = 0
    written: int = 0
    reasoning: int = 0
    for_an_hour: int = 0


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
        self._runs: dict[tuple[Any, ...], _Run] = {}
        self._tallies: dict[tuple[Any, ...], Tally] = {}

    def add(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Take in the records, and give back whatever could not be added."""
        runs = self._runs
        own_fields = [name for name in self._by if name not in BUILT_IN]
        for record in entries:
            if type(record) is not Record:
                yield record
                continue
            line, model, counts, day, _, seller, tier, region, _, _, size = record
            prompt, output, read, written, reasoning, its_tier, its_region, rare = counts
            key: tuple[Any, ...] = (model, seller, tier, region, its_tier, its_region, day)
            if own_fields:
                key += tuple(map(record.field, own_fields))
            try:
                try:
                    run = runs[key]
                except (KeyError, TypeError):
                    if other := self._instead_of_a_run(record):
                        yield other
                        continue
                    run = runs[key] = self._start_run(record)
                if size is not None or prompt + written > run.up_to:
                    self._add_itemized(run, record)
                    continue
                if rare is not None:
                    if not (
                        run.has_hour_writes and len(rare) == 1 and "cache_write_1h_tokens" in rare
                    ):
                        self._add_itemized(run, record)
                        continue
                    run.for_an_hour += rare["cache_write_1h_tokens"]
                run.calls += 1
                run.prompt += prompt
                run.output += output
                run.read += read
                run.written += written
                run.reasoning += reasoning
            except RatecardError as error:
                yield (
                    FREE if counts[:5] == (0, 0, 0, 0, 0) and not rare else problem_of(line, error)
                )

    def _instead_of_a_run(self, record: Record) -> Entry | None:
        if self._is_wanted(record.day):
            return None
        undated = Problem(
            record.line, "invalid time", "it has no time, so --since and --until cannot place it"
        )
        return OUTSIDE if record.day else undated

    def _start_run(self, record: Record) -> _Run:
        if len(self._runs) >= _OPEN_SUMS:
            self.settle()
        key = self._defaults.key_of(record)
        offer = self._table._current().offer(key)
        quote, day = offer.usual, record.day
        built_in = (quote.row_id, quote.provenance.seller, quote.tier, day, day and day[:7])
        values = dict(zip(BUILT_IN, built_in, strict=True))
        group = tuple(values[name] if name in values else record.field(name) for name in self._by)
        terms = self._contract.terms(quote, 0, day, None)
        is_plain = quote._whole and not (
            terms.instead or (terms.actual.discount and terms.actual.discount.rates)
        )
        is_doubtful = self._strict and quote.assumptions_for(quote.rates)
        up_to = offer.usual_up_to if is_plain and not is_doubtful else -1
        return _Run(key, offer, group, up_to, quote.get("cache_write_1h") is not None)

    def _add_itemized(self, run: _Run, record: Record) -> None:
        rare = record.counts[7] or {}
        notes = [*rare.get("notes", ()), *rare.get("remarks", ())]
        if NO_OUTPUT_COLUMN in notes:
            if run.offer.usual.get("output"):
                raise InvalidUsage(NO_OUTPUT_COLUMN)
            notes.remove(NO_OUTPUT_COLUMN)
        if "passes" in rare or "units" in rare:
            cost = cost_of(self._table._current(), run.key, record.counts, record.moment, None)
            parts = [
                (part.quote, part._counts, part._counts[0] + part._counts[3]) for part in cost.parts
            ]
            notes += (note for part in cost.parts for note in part.usage.notes)
        else:
            size = self._prompt_size(run.offer, record, notes)
            parts = [(run.offer.quote(size, record.moment), record.counts, size)]
        # Nothing is added until every part is known to have its rates.
        ready = [self._checked(run, record, *part, notes) for part in parts]
        for tally, split in ready:
            tally.split.update(split)
        tally = next(
            (
                tally
                for tally, _ in ready
                if tally.terms.actual.quote.row_id == run.offer.usual.row_id
            ),
            tally,
        )
        tally.calls += rare.get("requests") or 1
        tally.notes.update(dict.fromkeys(notes))
        if "charge" in rare:
            tally.stated = EXACT.add(tally.stated or 0, rare["charge"])

    def _prompt_size(self, offer: Offer, record: Record, notes: list[Note]) -> int:
        """A sum of calls is never one long prompt."""
        counts, size = record.counts, record.prompt_size
        whole, requests = counts[0] + counts[3], (counts[7] or {}).get("requests") or 1
        if size is None:
            size = -(-whole // requests)
            if size > _LONGEST_USUAL and size > self._longest_prompt(offer.usual):
                size = SUMMED
        elif size != SUMMED:
            return size
        if offer.has_threshold_under(whole):
            if size == SUMMED or requests > 1:
                notes.append(summed(offer.quote(size, None).above_tokens))
            elif record.day and not record.moment:
                notes.append(_ONE_PROMPT)
        return max(size, 0)

    def _longest_prompt(self, quote: Quote) -> int:
        longest: int = self._table.fact_rows.get(quote.row_id, {}).get("context_tokens", 0)
        return longest

    def _checked(
        self, run: _Run, record: Record, quote: Quote, counts: Counts, size: int, notes: list[Note]
    ) -> tuple[Tally, Split]:
        split, rare = split_of(quote, counts), record.counts[7] or {}
        other = self._contract.other_offer(quote, record.day) if self._contract.what_if else None
        key = (
            run.group,
            record.day,
            quote,
            other and other.quote(size, record.moment),
            "charge" in rare,
        )
        if not (tally := self._tallies.get(key)):
            terms = self._contract.terms(quote, size, record.day, record.moment)
            tally = self._tallies[key] = Tally(run.group, record.day, terms)
        if fresh := {name: split[name] for name in split.keys() - tally.split.keys()}:
            _check_rates(fresh, tally.terms)
        assumed = (
            [note for note in notes if note not in rare.get("remarks", ())] if self._strict else []
        )
        if self._strict and (assumed := [*assumed, *quote.assumptions_for(split)]):
            raise UnknownRate(f"strict pricing of {quote.row_id}: {'. '.join(assumed)}")
        return tally, split

    def settle(self) -> None:
        for run in (run for run in self._runs.values() if run.calls):
            rare = {"cache_write_1h_tokens": run.for_an_hour}
            sums = (run.prompt, run.output, run.read, run.written, run.reasoning, None, None, rare)
            day = run.key[6]
            terms = self._contract.terms(run.offer.usual, 0, day, None)
            self._tallies[run.key, run.group] = Tally(
                run.group, day, terms, run.calls, Counter(meters(sums))
            )
        for tally in self._tallies.values():
            if tally.calls or tally.split:
                tally.notes.update({} if tally.day else {_UNDATED: None})
                self._settle(tally)
        self._runs.clear()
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
