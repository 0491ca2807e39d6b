"""Whether the caching in a log paid, for each version of a prefix."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from statistics import median_low

from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.cache.diagnosis import CHANGING, LOW_REUSE, TOO_SHORT, Timeline, Use
from ratecard.cache.terms import CacheTerms, cache_terms
from ratecard.cache.workload import ROUGH
from ratecard.errors import InvalidUsage, RatecardError, UnknownRate
from ratecard.logs.biller import Biller, Defaults
from ratecard.logs.records import Entry, Problem, Record
from ratecard.logs.totals import Rated, saved_by_caching
from ratecard.logs.unpriced import Unpriced, problem_of
from ratecard.model.money import scaled, spelled
from ratecard.model.price import Json
from ratecard.table import PriceTable

# This many short-lived versions of one model's prefix, one after another, are no coincidence.
_CHURN = 3
_STORAGE_UNSEEN = "no response shows an explicit cache's storage fee, so savings are before it"


@dataclass
class Finding:
    version: tuple[str | None, ...]
    model: str
    calls: int
    hit_rate: Decimal
    reads_per_write: Decimal | None  # None if nothing was written
    cost: Decimal
    saved: Decimal  # against no caching; a loss is below zero
    lifetime: str
    verdict: str = "keep"  # or `drop`, `change the lifetime`, or `unused`
    cause: str | None = None
    evidence: str | None = None
    better_lifetime: str | None = None
    would_save: Decimal | None = None


@dataclass
class _Group:
    uses: list[Use] = field(default_factory=list)
    splits: dict[Quote, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    costs: Decimal = Decimal(0)


class Audit:
    def __init__(
        self, table: PriceTable, by: Sequence[str], defaults: Defaults, min_reads: Decimal
    ) -> None:
        self.by = tuple(by)
        self.unpriced = Unpriced()
        self.notes: dict[str, None] = {}
        self._table = table
        self._biller = Biller(table, defaults)
        self._min_reads = min_reads
        self._groups: dict[tuple[str, tuple[str | None, ...]], _Group] = defaultdict(_Group)

    def add(self, log: str, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if isinstance(entry, Problem):
                self.unpriced.add(log, entry)
            elif isinstance(entry, Record):
                try:
                    self._add(entry)
                except RatecardError as error:
                    self.unpriced.add(log, problem_of(entry.line, error))

    def _add(self, record: Record) -> None:
        if record.prompt_size is not None or record.usage.requests:
            raise InvalidUsage("it adds up several calls, and an audit needs each call")
        cost, usage = self._biller.cost(record), record.usage
        cost.checked(strict=False, estimate=False)
        # A cache belongs to one model, so each model's calls stand apart.
        group = self._groups[cost.row_id, record.labels]
        time = record.moment.timestamp() if record.moment else None
        read, written = usage.cache_read_tokens, usage.cache_write_tokens
        group.uses.append(Use(time, usage.prompt_tokens, read, written, cost.quote))
        group.costs = EXACT.add(group.costs, cost.total)
        for part in cost.parts:
            group.splits[part.quote].update(part.split)

    def findings(self) -> list[Finding]:
        """The worst first."""
        judged = [self._judge(model, version, g) for (model, version), g in self._groups.items()]
        _mark_churn(judged)
        return sorted(
            (finding for finding, _ in judged),
            key=lambda found: (found.saved, found.model, [name or "" for name in found.version]),
        )

    def _judge(
        self, model: str, version: tuple[str | None, ...], group: _Group
    ) -> tuple[Finding, Timeline]:
        uses, terms = group.uses, cache_terms(self._table, group.uses[0].quote)
        tokens = sum(group.splits.values(), Counter[str]())
        lifetime = max(terms.lifetimes, key=lambda t: tokens[t.write_rate] * (not t.is_stored))
        hits = sum(use.is_hit for use in uses)
        read, written = sum(use.read for use in uses), sum(use.written for use in uses)
        # An automatic cache reports no writes, but each miss is one.
        reads, writes = (read, written) if written else (hits, len(uses) - hits)
        finding = Finding(
            version,
            model,
            len(uses),
            scaled(ROUGH.divide(hits, len(uses))),
            scaled(ROUGH.divide(reads, writes)) if writes and (read or written) else None,
            group.costs,
            exact_sum(saved_by_caching(s, Rated(q)) for q, s in group.splits.items()),
            lifetime.name,
        )
        timeline = Timeline(uses, terms, lifetime)
        self._take_notes(model, group, terms)
        if read or written:
            self._advise(finding, timeline, has_premium=bool(written))
        else:
            _explain_no_use(finding, uses, terms)
        return finding, timeline

    def _advise(self, finding: Finding, timeline: Timeline, has_premium: bool) -> None:
        reuse = finding.reads_per_write
        is_thin = has_premium and reuse is not None and reuse < self._min_reads
        if finding.saved < 0 or is_thin:
            finding.verdict = "drop"
        if finding.verdict == "drop" or 2 * finding.hit_rate < 1:
            finding.cause, finding.evidence = timeline.cause() or (None, None)
        if is_thin and finding.saved >= 0:
            finding.cause, finding.evidence = LOW_REUSE, "it pays, but by less than --min-reads"
        if finding.saved < 0 and not finding.cause:
            finding.cause = LOW_REUSE
            finding.evidence = "the log cannot tell expiry from a changing prompt"
        with suppress(UnknownRate):  # The other lifetime has no price on some call's tier or day.
            for gain, other in timeline.other_lifetimes() if has_premium else ():
                # It must beat no cache, and the present lifetime by a twentieth.
                would_save = exact_sum((finding.saved, gain))
                if would_save > 0 and EXACT.multiply(gain, 20) > finding.saved.copy_abs():
                    finding.verdict, finding.better_lifetime = "change the lifetime", other.name
                    finding.would_save = would_save

    def _take_notes(self, model: str, group: _Group, terms: CacheTerms) -> None:
        notes: list[str] = [
            n for quote, split in group.splits.items() for n in quote.assumptions_for(split)
        ]
        if any(lifetime.is_stored for lifetime in terms.lifetimes):
            notes.append(_STORAGE_UNSEEN)
        if any(use.time is None for use in group.uses):
            notes.append("calls with no time of day say nothing about expiry or lifetimes")
        self.notes.update(dict.fromkeys(f"{model}: {note}" for note in notes))

    def to_json(self, findings: Sequence[Finding]) -> Json:
        totals = {n: exact_sum(getattr(found, n) for found in findings) for n in ("cost", "saved")}
        return {
            "currency": "USD",
            "feed_date": self._table.date,
            **spelled(totals),
            "groups": [
                {**spelled(vars(found)), "version": dict(zip(self.by, found.version, strict=True))}
                for found in findings
            ],
            **self.unpriced.to_json(),
            "notes": list(self.notes),
        }


def _explain_no_use(finding: Finding, uses: Sequence[Use], terms: CacheTerms) -> None:
    typical = median_low(use.prompt for use in uses)
    if terms.minimum and typical < terms.minimum:
        finding.verdict, finding.cause = "drop", TOO_SHORT
        finding.evidence = (
            f"the median prompt has {typical:,} tokens; the minimum is {terms.minimum:,}"
        )
    else:
        finding.verdict = "unused"
        finding.evidence = "nothing was read or written: caching is off, or the prefix too short"


def _mark_churn(judged: Sequence[tuple[Finding, Timeline]]) -> None:
    """Little reuse is a changing prompt's fault when new versions keep replacing live ones."""
    starts: dict[str, list[float]] = defaultdict(list)
    for start, model in sorted((t.span[0], found.model) for found, t in judged if t.span):
        starts[model].append(start)
    replaced = defaultdict(list)
    for finding, timeline in judged:
        if finding.cause == LOW_REUSE and timeline.span and (alive := timeline.lifetime.seconds):
            times, (start, end) = starts[finding.model], timeline.span
            place = bisect_right(times, end)
            if place < len(times) and times[place] - start <= alive:
                replaced[finding.model].append(finding)
    for findings in replaced.values():
        for finding in findings if len(findings) >= _CHURN else ():
            finding.cause = CHANGING
            finding.evidence = f"{len(findings):,} versions were replaced while still in the cache"
