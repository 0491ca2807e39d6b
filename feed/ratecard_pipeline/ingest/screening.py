"""Sort one capture's findings: token prices, unit prices, facts, and what could not be used."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ratecard.model.holds import TURNED_FREE
from ratecard.model.observation import Dated, Finding, ModelFacts, Observation, Problem, Skipped
from ratecard.model.price import BASE, Price
from ratecard.model.rates import UNIT_RATES
from ratecard_pipeline.gates.observation import fault_of, without_placeholders
from ratecard_pipeline.ingest.claims import Claim, SourceState

_UNIT_RATES = frozenset(UNIT_RATES)


@dataclass
class Screened:
    tokens: list[Observation] = field(default_factory=list)
    units: list[Observation] = field(default_factory=list)
    facts: list[ModelFacts] = field(default_factory=list)
    faults: list[tuple[Problem, str]] = field(default_factory=list)  # each with its gate
    mapped: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def screen(findings: Iterable[Finding], state: SourceState) -> Screened:
    screened, info = Screened(), state.info
    known = {key: claim for claim in state.claims.values() for key in claim.keys}
    for found in findings:
        if isinstance(found, Observation):
            if info.kind == "aggregator" or info.speaks_for(found.seller):
                _screen_observation(found, known.get(found.key), state, screened)
            else:
                screened.skipped["another seller's row"] += found.rows
        elif isinstance(found, ModelFacts):
            screened.facts.append(found)
        elif isinstance(found, Skipped):
            screened.skipped[found.reason] += 1
        elif isinstance(found, Problem):
            screened.faults.append((found, "malformed"))
        else:
            screened.remarks[found.reason].append(found.key)
    return screened


def _screen_observation(
    found: Observation, known: Claim | None, state: SourceState, screened: Screened
) -> None:
    if known and not known.price[BASE]["input"]:
        found.free = True  # a reviewer accepted that it is
    parts = [(found, screened.tokens)]
    if any(not _UNIT_RATES.isdisjoint(rates) for rates in found.price.values()):
        by_token = _part(found, units=False)
        parts = [(by_token, screened.tokens)] if by_token.price.get(BASE, {}).get("input") else []
        parts.append((_part(found, units=True), screened.units))
    elif state.info.kind == "witness" and "input" not in found.price.get(BASE, ()):
        screened.skipped["no input rate"] += found.rows
        return
    for part, _ in parts:
        if fault := fault_of(part):
            gate, reason = fault
            if gate == TURNED_FREE and (not known or known.dropped):
                screened.skipped["a zero placeholder"] += found.rows
            else:
                screened.faults.append((Problem(found.key, reason, found.seller, found.name), gate))
            return
    screened.mapped += found.rows
    for part, good in parts:
        part.price = without_placeholders(part.price, state.info, free=part.free)
        if part.past or part.scheduled:
            part.past, part.scheduled = (
                tuple(
                    Dated(start, without_placeholders(price, state.info, free=part.free))
                    for start, price in periods
                    if not fault_of(replace(part, price=price))
                )
                for periods in (part.past, part.scheduled)
            )
        good.append(part)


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
