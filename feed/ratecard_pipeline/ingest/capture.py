"""Sort one capture's findings into claims, facts and faults."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ratecard.model.observation import (
    Dated,
    Finding,
    ModelFacts,
    Observation,
    Problem,
    Skipped,
    SourceError,
)
from ratecard.model.price import BASE, Price
from ratecard.model.rates import UNIT_RATES
from ratecard.text import printable, without_secrets
from ratecard_pipeline.facts.statements import statements_in
from ratecard_pipeline.ingest.faults import fault_of, without_placeholders
from ratecard_pipeline.ingest.merge_listings import merge_listings
from ratecard_pipeline.log import TURNED_FREE, UNIT, Content, Fault
from ratecard_sources.common.source import Capture, Source

_UNIT_RATES = frozenset(UNIT_RATES)


class Parsed:
    """What a capture says, and what was left unread. Raises SourceError if it is unusable."""

    def __init__(self, source: Source, capture: Capture) -> None:
        info, day = source.info, capture.day
        self.content = Content()
        self.mapped = 0
        self.skipped: Counter[str] = Counter()
        self.reported: dict[str, list[str]] = defaultdict(list)  # unread entries, by reason
        self.remarks: dict[str, list[str]] = defaultdict(list)  # partly read ones
        self._info = info
        self._observations: dict[str, list[Observation]] = {"": [], UNIT: []}
        try:
            facts = self._sort(source.parse(capture))
        except SourceError:
            raise
        except Exception as error:  # a shape that one adapter did not foresee must not stop others
            raise SourceError(f"the adapter failed: {error!r:.200}") from error
        self.content.facts = statements_in(facts, day, self.remarks)
        for prefix, observations in self._observations.items():
            claims, ambiguous = merge_listings(observations, day)
            self.content.claims |= {prefix + row: claim for row, claim in claims.items()}
            for problem in ambiguous:
                self._report(problem.key, "ambiguous", problem.reason)
            self.mapped -= len(ambiguous)
        read, unread = len(self._observations[""]), sum(map(len, self.reported.values()))
        del self._observations  # A report outlives the build's peak of memory.
        if not (facts if info.facts_only else read):
            raise SourceError(f"no readable {'facts' if info.facts_only else 'prices'}")
        if unread > read and not info.facts_only:
            raise SourceError(f"only {read:,} of {read + unread:,} models are readable")

    def _sort(self, findings: Iterable[Finding]) -> list[ModelFacts]:
        facts = []
        for found in findings:
            if isinstance(found, Observation):
                self._take(found)
            elif isinstance(found, ModelFacts):
                facts.append(found)
            elif isinstance(found, Skipped):
                self.skipped[found.reason] += 1
            elif isinstance(found, Problem):
                self._report(found.key, "malformed", found.reason)
            else:
                self.remarks[found.reason].append(found.key)
        return facts

    def _report(self, key: str, gate: str, reason: str) -> None:
        key, reason = printable(key), printable(without_secrets(reason))
        self.content.faults[key] = Fault(gate, reason)
        if gate == TURNED_FREE:
            self.skipped["a zero placeholder"] += 1
        else:
            self.reported[reason].append(key)

    def _take(self, found: Observation) -> None:
        info = self._info
        if info.kind != "aggregator" and not info.speaks_for(found.seller):
            self.skipped["another seller's row"] += found.rows
            return
        parts = {"": found}
        if any(not _UNIT_RATES.isdisjoint(rates) for rates in found.price.values()):
            parts = {"": _part(found, units=False), UNIT: _part(found, units=True)}
            if not parts[""].price.get(BASE, {}).get("input"):
                del parts[""]
        elif info.kind == "page" and "input" not in found.price.get(BASE, ()):
            self.skipped["no input rate"] += found.rows
            return
        for part in parts.values():
            if fault := fault_of(part):
                self._report(found.key, *fault)
                return
        self.mapped += found.rows
        for prefix, part in parts.items():
            part.price = without_placeholders(part.price, info, free=part.free)
            if part.past or part.scheduled:
                part.past, part.scheduled = (
                    tuple(
                        Dated(start, without_placeholders(price, info, free=part.free))
                        for start, price in periods
                        if not fault_of(replace(part, price=price))
                    )
                    for periods in (part.past, part.scheduled)
                )
            self._observations[prefix].append(part)


def _part(found: Observation, *, units: bool) -> Observation:
    def only(price: Price) -> Price:
        kept = {
            when: {name: rate for name, rate in rates.items() if (name in _UNIT_RATES) == units}
            for when, rates in price.items()
        }
        return {when: rates for when, rates in kept.items() if rates}

    past, scheduled = (
        tuple(Dated(start, only(price)) for start, price in periods)
        for periods in (found.past, found.scheduled)
    )
    return replace(found, price=only(found.price), past=past, scheduled=scheduled)
