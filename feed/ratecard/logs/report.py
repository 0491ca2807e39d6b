"""Pricing every record of a log.

A bill is linear in its counts, so counts that share their rates are summed and priced once.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ratecard.billing.offer import Offer
from ratecard.billing.quote import Quote
from ratecard.errors import RatecardError, UnknownModel, UnknownRate
from ratecard.logs.records import Problem, Record
from ratecard.logs.totals import Totals, totals_of
from ratecard.logs.unpriced import Unpriced
from ratecard.model.price import Json
from ratecard.table import PriceTable
from ratecard.usage.counts import Counts, meters

Group = tuple[str | None, ...]
_BUILT_IN = ("model", "seller", "tier", "day", "month")
_OPEN_SUMS = 20_000
_UNDATED = "calls with no timestamp are priced at the feed's present rates"


class Defaults(NamedTuple):
    """What to assume for a record that does not say."""

    model: str | None = None
    seller: str | None = None
    tier: str | None = None
    region: str | None = None

    def applied_to(self, record: Record) -> "Defaults":
        given = (record.model, record.seller, record.tier, record.region)
        pairs = zip(given, self, strict=True)
        return Defaults(*(default if value in (None, "") else value for value, default in pairs))


@dataclass(slots=True)
class _Tally:
    """Counts of one group under one quote, by rate name."""

    standard: Quote
    calls: int = 0
    split: Counter[str] = field(default_factory=Counter)


@dataclass(slots=True)
class _Run:
    """Calls alike in all but their counts. Most need only the five sums."""

    offer: Offer
    group: Group
    tally: _Tally
    up_to: int
    calls: int = 0
    prompt: int = 0
    output: int = 0
    read: int = 0
    written: int = 0
    reasoning: int = 0


class Report:
    def __init__(
        self, table: PriceTable, by: Sequence[str], defaults: Defaults, strict: bool = False
    ) -> None:
        self.by = tuple(by)
        self.groups: dict[Group, Totals] = {}
        self.overall = Totals()
        self.unpriced = Unpriced()
        self.notes: dict[str, None] = {}
        self._table = table
        self._defaults = defaults
        self._strict = strict
        self._runs: dict[tuple[Any, ...], _Run] = {}
        self._tallies: dict[tuple[Group, Quote], _Tally] = {}

    def add(self, log: str, records: Iterable[Record | Problem]) -> None:
        runs = self._runs
        own_fields = [name for name in self.by if name not in _BUILT_IN]
        for record in records:
            if type(record) is not Record:
                self.unpriced.add(log, record)  # type: ignore[arg-type]
                continue
            line, model, counts, day, _, seller, tier, region, _ = record
            prompt, output, read, written, reasoning, its_tier, its_region, rare = counts
            key: tuple[Any, ...] = (model, seller, tier, region, its_tier, its_region, day)
            if own_fields:
                key += tuple(map(record.field, own_fields))
            try:
                try:
                    run = runs[key]
                except (KeyError, TypeError):
                    run = runs[key] = self._start_run(record)
                if rare is None and prompt + written <= run.up_to:
                    run.calls += 1
                    run.prompt += prompt
                    run.output += output
                    run.read += read
                    run.written += written
                    run.reasoning += reasoning
                else:
                    self._add_itemized(run, record)
            except RatecardError as error:
                self.unpriced.add_error(log, line, error)
        self._settle()

    def _start_run(self, record: Record) -> _Run:
        if len(self._runs) >= _OPEN_SUMS:
            self._settle()
        asked = self._defaults.applied_to(record)
        if asked.model is None:
            raise UnknownModel("the record names no model; --model gives one")
        offer = self._table._offer(*asked, *record.counts[5:7], record.day)
        quote = offer.usual
        if record.day is None:
            self.notes[_UNDATED] = None
        month = record.day and record.day[:7]
        built_in = (quote.row_id, quote.provenance.seller, quote.tier, record.day, month)
        values = dict(zip(_BUILT_IN, built_in, strict=True))
        group = tuple(values[name] if name in values else record.field(name) for name in self.by)
        doubtful = self._strict and quote.assumptions_for(quote.rates)
        up_to = offer.usual_up_to if quote._whole and not doubtful else -1
        return _Run(offer, group, self._tally(group, quote, 0, record.day), up_to)

    def _tally(self, group: Group, quote: Quote, prompt_tokens: int, at: Any) -> _Tally:
        if not (tally := self._tallies.get((group, quote))):
            standard = quote
            if quote.tier == "batch":
                standard = self._table.quote(
                    quote.row_id, region=quote.region, prompt_tokens=prompt_tokens, at=at
                )
            tally = self._tallies[group, quote] = _Tally(standard)
        return tally

    def _add_itemized(self, run: _Run, record: Record) -> None:
        counts = record.counts
        rare = counts[7] or {}
        if "passes" in rare:
            model, seller, tier, region = self._defaults.applied_to(record)
            options: Json = {"seller": seller, "tier": tier, "region": region, "at": record.at}
            cost = self._table.cost(str(model), record.usage, strict=self._strict, **options)
            for part in cost.parts:
                tally = self._add_split(run, record, part.quote, part._counts)
        else:
            quote = run.offer.quote(counts[0] + counts[3], record.moment)
            tally = self._add_split(run, record, quote, counts)
        tally.calls += 1

    def _add_split(self, run: _Run, record: Record, quote: Quote, counts: Counts) -> _Tally:
        split = meters(counts)
        tally = run.tally
        if quote is not run.offer.usual:
            tally = self._tally(run.group, quote, counts[0] + counts[3], record.at)
        sums = tally.split
        for name in split.keys() - sums.keys():
            quote.rate(name)  # Raises now, while the line is known.
        notes = counts[7].get("notes", ()) if counts[7] else ()
        if self._strict and (assumed := (*notes, *quote.assumptions_for(split))):
            raise UnknownRate(f"strict pricing of {quote.row_id}: {'. '.join(assumed)}")
        for note in notes:
            self.notes[note] = None
        for name, count in split.items():
            sums[name] += count
        return tally

    def _settle(self) -> None:
        for run in self._runs.values():
            sums = (run.prompt, run.output, run.read, run.written, run.reasoning, None, None, None)
            run.tally.calls += run.calls
            run.tally.split.update(meters(sums))
        for (group, quote), tally in self._tallies.items():
            if tally.calls or tally.split:
                totals = totals_of(tally.split, tally.calls, quote, tally.standard)
                self.groups.setdefault(group, Totals()).add(totals)
                self.overall.add(totals)
                for note in (*quote.assumptions_for(tally.split), *quote.notes):
                    self.notes[note if quote.row_id in note else f"{quote.row_id}: {note}"] = None
        self._runs.clear()
        self._tallies.clear()

    def sorted_groups(self) -> list[tuple[Group, Totals]]:
        """In order of time when grouped by it first; otherwise the dearest first."""
        groups = sorted(self.groups.items(), key=lambda item: [name or "" for name in item[0]])
        if self.by[0] not in ("day", "month"):
            groups.sort(key=lambda item: item[1].total, reverse=True)
        return groups

    def to_json(self) -> Json:
        return {
            "currency": "USD",
            "feed_date": self._table.date,
            **self.overall.to_json(),
            "groups": [
                {"by": dict(zip(self.by, group, strict=True)), **totals.to_json()}
                for group, totals in self.sorted_groups()
            ],
            **self.unpriced.to_json(),
            "notes": list(self.notes),
        }
