"""Adding up a log's calls. Every amount comes from `bill`, as `cost`'s does."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec

from ratecard.billing.bill import bill
from ratecard.billing.cost import Cost
from ratecard.billing.pricer import OfferKey
from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.errors import RatecardError, UnknownModel
from ratecard.logs.biller import Biller
from ratecard.logs.discounts import Discounts
from ratecard.logs.records import SHORT, Entry, Problem, Record
from ratecard.logs.report import Report, Tally
from ratecard.logs.totals import Rated
from ratecard.logs.unpriced import problem_of
from ratecard.model.note import Note
from ratecard.model.rates import CACHE_RATES
from ratecard.model.row import Day
from ratecard.usage.counts import COUNT_FIELDS, Usage

_OPEN_SUMS = 20_000
# A longer prompt is priced alone, since it may show that its file holds sums.
_USUAL_PROMPT = 1_000_000
_COMMON_RATES = ("input", "output", "cache_read", "cache_write", "reasoning")
_ONE_PROMPT = Note(
    "long_prompt_assumed",
    "a row with a day and no time is billed as one long prompt; if it is a sum, give `requests`",
)


class Options(NamedTuple):
    discounts: Discounts | None
    what_if: Mapping[str, str]  # by the rows' ids
    strict: bool
    estimate: bool
    since: Day
    until: Day


@dataclass(slots=True)
class _Run:
    """Ordinary calls that pay the same rates. They are billed as one usage, with `requests`."""

    first: Record
    key: OfferKey
    up_to: tuple[int, int]  # the longest prompt that belongs here, without and with 1-hour writes
    calls: int = 0
    prompt: int = 0
    output: int = 0
    cached: int = 0
    written: int = 0
    reasoning: int = 0
    for_an_hour: int = 0


class Ledger:
    def __init__(self, biller: Biller, options: Options, report: Report) -> None:
        self.compared: set[str] = set()  # the rows of `what_if` that a call went to
        self._biller, self._options, self._report = biller, options, report
        self._pricer = biller.pricer
        self._runs: dict[tuple[Any, ...], _Run | None] = {}
        self._tallies: dict[tuple[Any, ...], Tally] = {}
        self._rated: dict[tuple[Quote, Day | None], Rated] = {}
        self._long: list[Record] = []
        self._holds_sums = False

    def add(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Take in one file's records, and give back whatever else there is."""
        runs = self._runs
        for one in entries:
            if type(one) is not Record:
                yield one
                continue
            if len(one.counts) == SHORT and one.prompt_size is None:
                prompt, output, cached, written, reasoning, tier, region, hour = one.counts
                day, labels = one.day, one.labels
                key = (one.model, one.seller, one.tier, one.region, tier, region, day, labels)
                try:
                    run = runs[key]
                except KeyError:
                    run = runs[key] = self._start_run(one)
                except TypeError:  # What cannot be hashed is refused below, by name.
                    run = None
                if run and prompt + written <= run.up_to[hour > 0]:
                    run.calls += 1
                    run.prompt += prompt
                    run.output += output
                    run.cached += cached
                    run.written += written
                    run.reasoning += reasoning
                    run.for_an_hour += hour
                    continue
            yield from self._add_one(one, may_wait=True)
        # Whether long rows are calls or sums is known only now.
        for one in self._long:
            one.prompt_size = 0 if self._holds_sums else None
            yield from self._add_one(one, may_wait=False)
        self._long, self._holds_sums = [], False

    def outside(self, line: int, day: Day | None) -> Entry | None:
        """Give what stands for a line that the dates leave out."""
        since, until = self._options.since, self._options.until
        if not (since or until):
            return None
        if not day or any(edge[:7] == day and edge[7:] != "-01" for edge in (since, until)):
            what = "it sums a month" if day else "it has no time"
            return Problem(line, "invalid time", f"{what}, so --since and --until cannot place it")
        return None if since <= f"{day}-01"[:10] < (until or "9999") else "outside the dates"

    def _start_run(self, record: Record) -> _Run | None:
        if len(self._runs) >= _OPEN_SUMS:
            self.settle()
        if self._options.strict or self.outside(record.line, record.day):
            return None
        try:
            key = self._biller.key_of(record)
            offer, empty = self._pricer.offer(key), bill(self._pricer, key, Usage(), None)
            self._rate(offer.usual, key[6])
        except RatecardError:
            return None
        quote = offer.usual
        is_special = empty.missing or key[6] != record.day or quote.row_id in self._options.what_if
        if is_special or any(quote.get(name) is None for name in _COMMON_RATES):
            return None
        up_to = min(offer.usual_up_to, _USUAL_PROMPT)
        return _Run(record, key, (up_to, -1 if quote.get("cache_write_1h") is None else up_to))

    def _add_one(self, record: Record, *, may_wait: bool) -> Iterator[Entry]:
        options, usage = self._options, record.usage
        if left_out := self.outside(record.line, record.day):
            yield left_out
            return
        try:
            key = self._biller.key_of(record)
            cost = self._biller.cost(record, key)
            if may_wait and self._waits(record, cost):
                return
            cost.checked(options.strict and (options.estimate or not cost.missing), estimate=True)
            known = self._net(cost, key[6]) if options.discounts else cost.total
        except RatecardError as error:
            # A free variant leaves the catalog when it ends, and the log says what it cost.
            was_free = isinstance(error, UnknownModel) and str(record.model).endswith(":free")
            is_empty = not (usage.units or any(getattr(usage, name) for name in COUNT_FIELDS))
            is_free = is_empty or (was_free and usage.charge == 0)
            yield "free" if is_free else problem_of(record.line, error)
            return
        if cost.missing and not options.estimate:
            self._report.incomplete_total = EXACT.add(self._report.incomplete_total, known)
            yield Problem(record.line, "incomplete", f"{cost.row_id}: {'. '.join(cost.missing)}")
            return
        tally = self._tally(record, key, cost)
        tally.calls += 1 if usage.requests is None else usage.requests
        notes = (*usage.notes, *usage.remarks, *(n for p in cost.parts for n in p.usage.notes))
        tally.notes.update(dict.fromkeys(notes))
        if cost.quote.above_tokens and record.day and not (record.moment or usage.requests):
            tally.notes.update({_ONE_PROMPT: None} if record.prompt_size is None else {})
        if usage.charge is not None:
            tally.stated = EXACT.add(tally.stated or 0, usage.charge)
        if cost.row_id in options.what_if:
            tally.what_if = EXACT.add(tally.what_if, self._change(record, key, cost))

    def _waits(self, record: Record, cost: Cost) -> bool:
        """One prompt that no model takes shows that all of a file's rows are sums."""
        usage, at = record.usage, record.moment
        if record.call_id or record.prompt_size is not None or usage.requests or usage.passes:
            return False
        if not (at and (at.minute or at.second)):
            self._holds_sums |= self._pricer.is_too_long(cost.row_id, usage.prompt_tokens)
        is_long = bool(cost.quote.above_tokens or cost.quote.missing)
        self._long += [record] * is_long
        return is_long

    def _change(self, record: Record, key: OfferKey, cost: Cost) -> Decimal:
        """Give how much more the call would cost on the other model."""
        other, usage = self._options.what_if[cost.row_id], record.usage
        self.compared.add(cost.row_id)
        key = (other, None, cost.quote.tier, cost.quote.region, None, None, key[6])
        try:
            quote = self._pricer.offer(key).usual
            # Writes at a lifetime that the other model lacks become its ordinary writes.
            gone: Any = {f"{name}_tokens": 0 for name in CACHE_RATES[2:] if not quote.get(name)}
            own = {record.model: None}
            passes = tuple((own.get(m, m), step._replace(**gone)) for m, step in usage.passes)
            counts = usage._replace(**gone, passes=passes, seller=None)
            instead = self._biller.cost(msgspec.structs.replace(record, counts=counts), key)
            instead.checked(False, self._options.estimate)
            return EXACT.subtract(self._net(instead, key[6]), self._net(cost, key[6]))
        except RatecardError as error:
            self._report.what_if_left_out += usage.requests or 1
            self._report.notes[f"--what-if: {str(error).partition('. The rest')[0]}"] = None
            return Decimal(0)

    def _rate(self, quote: Quote, day: Day | None) -> Rated:
        if (quote, day) not in self._rated:
            discount = self._options.discounts and self._options.discounts.of(quote, day)
            has_base = discount and quote.get("input") is not None
            base = self._biller.table.quote(quote.row_id, at=day) if has_base else quote
            self._rated[quote, day] = Rated(quote, discount or None, base)
        return self._rated[quote, day]

    def _net(self, cost: Cost, day: Day | None) -> Decimal:
        return exact_sum(self._rate(part.quote, day).total(part.split) for part in cost.parts)

    def _tally(self, record: Record, key: OfferKey, cost: Cost) -> Tally:
        """Add each part of a cost to its tally, and give the tally of the call itself."""
        has_stated = cost.usage.charge is not None

        def tally_of(quote: Quote) -> Tally:
            name = (record.labels, record.day, cost.quote, quote, has_stated)
            if name not in self._tallies:
                self._tallies[name] = Tally(*name[:3], self._rate(quote, key[6]), has_stated)
            return self._tallies[name]

        for part in cost.parts:
            tally = tally_of(part.quote)
            tally.listed = EXACT.add(tally.listed, part.total)
            tally.split.update(part.split)
        return tally_of(cost.quote)

    def settle(self) -> None:
        for run in self._runs.values():
            if run and run.calls:
                sums = (run.prompt, run.output, run.cached, run.written, run.reasoning)
                usage = Usage(*sums, cache_write_1h_tokens=run.for_an_hour, requests=run.calls)
                cost = bill(self._pricer, run.key, usage, None, None, prompt_tokens=0)
                self._tally(run.first, run.key, cost).calls += run.calls
        for tally in self._tallies.values():
            self._report.add_tally(tally)
        self._runs.clear()
        self._tallies.clear()
