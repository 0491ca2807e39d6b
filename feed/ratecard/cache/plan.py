"""The cost of one workload under each way to run it."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from math import ceil

from ratecard import default_table
from ratecard.billing.cost import Line
from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.cache.options import Option, Plan
from ratecard.cache.terms import CacheTerms, Lifetime, cache_terms
from ratecard.cache.workload import ROUGH, Workload, amount
from ratecard.errors import InvalidUsage, UnknownRate
from ratecard.model.money import plain, scaled
from ratecard.model.price import Rates
from ratecard.model.rates import FEES, RATES
from ratecard.model.times import Moment
from ratecard.table import Amount, PriceTable

_STORAGE = "cache_storage_per_mtok_hour"


def plan_cache(
    model: str,
    *,
    prefix: int,
    calls: int,
    output: int,
    fresh: int = 0,
    variants: int = 1,
    calls_per_hour: Amount | None = None,
    evenly: bool = False,
    min_reads: Amount = 0,
    input_rate: Amount | None = None,
    output_rate: Amount | None = None,
    storage_rate: Amount | None = None,
    seller: str | None = None,
    region: str | None = None,
    at: Moment | None = None,
    table: PriceTable | None = None,
) -> Plan:
    """Compare no cache, each cache lifetime, batch, and both. Counts are tokens per call."""
    pace = amount(calls_per_hour, "calls per hour", may_be_zero=False)
    workload = Workload(prefix, calls, output, fresh, variants, pace, evenly)
    prices = table or default_table()

    def quote(tier: str, size: int = prefix + fresh) -> Quote:
        return prices.quote(
            model, seller=seller, tier=tier, region=region, prompt_tokens=size, at=at
        )

    listed, standard = quote("standard", 0), quote("standard")
    if standard.missing:
        raise UnknownRate(f"no plan for {standard.row_id}: {'. '.join(standard.missing)}")
    what_if = {
        "input": amount(input_rate, "the input rate"),
        "output": amount(output_rate, "the output rate"),
    }
    storage, terms = amount(storage_rate, "the storage rate"), cache_terms(prices, listed)
    factors, notes = _what_if(listed, what_if)
    planner = partial(_Planner, workload, terms, factors, storage, notes)
    options = list(planner(standard).options())
    try:
        options += list(planner(quote("batch")).options())
    except UnknownRate:  # It may also have one in some other region only.
        options.append(Option("batch", True, problem="no batch price is listed"))
    baseline = options[0].total or Decimal(0)
    options = [
        o if o.total is None else o._replace(saving=exact_sum((baseline, o.total.copy_negate())))
        for o in options
    ]
    margin = amount(min_reads, "the minimum of reads") or Decimal(0)
    return Plan(standard.provenance, tuple(options), margin, tuple(dict.fromkeys(notes)))


def _what_if(listed: Quote, rates: dict[str, Decimal | None]) -> tuple[Rates, list[str]]:
    """Give the factor by which input's and output's rates move, and a note on each."""
    factors, notes = {}, []
    for side, rate in rates.items():
        if rate is None:
            continue
        if not (own := listed.rate(side)):
            raise InvalidUsage(f"the {side} of {listed.row_id} is free: it has no ratios to keep")
        factors[side] = ROUGH.divide(rate, own)
        notes.append(
            f"what if {side} cost {plain(rate)}, not {plain(own)}; the other {side} rates "
            "keep their ratios to it"
        )
    return factors, notes


@dataclass
class _Planner:
    """The options on one tier. What they assume is added to `notes`."""

    work: Workload
    terms: CacheTerms
    factors: Rates
    storage: Decimal | None
    notes: list[str]
    quote: Quote

    def options(self) -> Iterator[Option]:
        work, batch, notes = self.work, self.quote.tier == "batch", self.notes
        notes += self.quote.notes
        if above := self.quote.above_tokens:
            notes.append(f"a prompt above {above:,} tokens pays long-context rates")
        uncached = Option("batch" if batch else "no cache", batch)
        yield self._priced(uncached, [("input", work.calls * (work.prefix + work.fresh))])
        prefix = "batch + cache" if batch else "cache"
        if problem := self._why_no_cache():
            yield Option(prefix, batch, problem=problem)
            return
        notes += self.terms.notes
        if self.terms.minimum is None:
            notes.append("the minimum prefix is not known here; a shorter one is not cached")
        if batch:
            notes.append("in batch, hits are not promised: one write per variant is the best case")
        elif not work.calls_per_hour:
            notes.append("no request rate is given, so no entry expires between calls")
        for lifetime in self.terms.lifetimes:
            option = Option(f"{prefix} {lifetime.name}", batch, lifetime.name)
            if lifetime.is_stored and self._storage_rate() is None:
                yield option._replace(problem="no storage price is known; give a storage rate")
            else:
                yield self._cached(option, lifetime)

    def _why_no_cache(self) -> str | None:
        read, minimum = self.quote.get("cache_read"), self.terms.minimum
        if read is None:
            return "this seller has no caching in batch"
        if read >= self.quote.rate("input"):
            return "no cache discount is listed"
        if self.work.prefix < (minimum := minimum or self.terms.block):
            return f"a prefix under {minimum:,} tokens is billed as plain input"
        return None

    def _cached(self, option: Option, lifetime: Lifetime) -> Option:
        work = self.work
        cached = work.prefix - work.prefix % self.terms.block
        fresh, read, write = map(self._rate, ("input", "cache_read", lifetime.write_rate))
        rest = work.calls * (work.prefix - cached + work.fresh)
        if lifetime.is_stored:  # Making the cache answers no call, so every call is a read.
            pace = None if option.batch else work.calls_per_hour
            hours = ceil(ROUGH.divide(work.calls, pace)) if pace else 1
            writes, reads = work.prefixes, work.calls
            counts = [("input", rest + writes * cached), (_STORAGE, writes * cached * hours)]
            premium = EXACT.fma(hours, self._rate(_STORAGE), write)
            self.notes.append(
                f"{option.name} is made once per variant at the input rate, and stored for "
                f"{hours:,} hour{'s' * (hours > 1)}"
            )
        else:
            writes = work.writes(None if option.batch else lifetime.seconds)
            reads = work.calls - writes
            counts = [("input", rest), (lifetime.write_rate, writes * cached)]
            premium = max(Decimal(0), EXACT.subtract(write, fresh))
        option = self._priced(option, [*counts, ("cache_read", reads * cached)])
        if fresh > read:
            even = ROUGH.divide(premium, EXACT.subtract(fresh, read))
            option = option._replace(break_even=scaled(even), reads_needed=int(even) + bool(even))
        return option._replace(reads=reads, writes=writes)

    def _storage_rate(self) -> Decimal | None:
        for given in (self.storage, self.quote.get(_STORAGE)):
            if given is not None:
                return given
        if (usual := self.terms.storage) is not None:
            self.notes.append(
                f"the feed has no storage price: {plain(usual)} is the highest that Google's "
                "pricing page of 2026-11 gives for this family; a storage rate overrides it"
            )
        return usual

    def _rate(self, name: str) -> Decimal:
        if name == _STORAGE:
            return self._storage_rate() or Decimal(0)
        where = "in batch, " if self.quote.tier == "batch" else ""
        assumed = self.quote.assumptions_for([name])
        self.notes += (where + note for note in assumed if note not in self.quote.notes)
        rate, factor = self.quote.rate(name), self.factors.get(RATES[name].side)
        return rate if factor is None or name in FEES else scaled(rate, factor)

    def _line(self, name: str, count: int) -> Line:
        rate = self._rate(name)
        return Line(name, count, rate, EXACT.divide(EXACT.multiply(count, rate), RATES[name].per))

    def _priced(self, option: Option, counts: list[tuple[str, int]]) -> Option:
        counts = [*counts, ("output", self.work.calls * self.work.output)]
        if self.quote.get("request_per_call"):
            counts.append(("request_per_call", self.work.calls))
        lines = tuple(self._line(name, count) for name, count in counts if count)
        return option._replace(total=exact_sum(line.amount for line in lines), lines=lines)
