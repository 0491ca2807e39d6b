"""Take one capture's findings into a source's state, through the source gate."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from ratecard.identity import identify, row_id
from ratecard.model.compare import close
from ratecard.model.holds import TURNED_FREE
from ratecard.model.observation import (
    Finding,
    Observation,
    Problem,
    Remark,
    Skipped,
    SourceError,
    SourceInfo,
)
from ratecard.model.price import BASE, Price
from ratecard.model.row import Day
from ratecard.pipeline import thresholds
from ratecard.pipeline.compare import has_stood_on, pair_of, same_pair
from ratecard.pipeline.gates.observation import fault_of, stray_rates, without_placeholders
from ratecard.pipeline.ingest.claims import Claim, Fault, Move, SourceState
from ratecard.pipeline.ingest.merge_listings import fold
from ratecard.text import printable


@dataclass
class _Tally:
    good: list[Observation] = field(default_factory=list)
    faults: list[tuple[Problem, str]] = field(default_factory=list)  # each with its gate
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def ingest(state: SourceState, parse: Callable[[], Iterable[Finding]], day: Day) -> SourceState:
    """Give the state after a capture. If the source gate fails, the old claims stand."""
    before = {key: row for row, claim in state.claims.items() for key in claim.keys}
    try:
        tally = _screen(parse(), state, before)
    except SourceError as error:
        return failed(state, error)
    except Exception as error:  # a shape that an adapter did not foresee must not stop the others
        return failed(state, f"the adapter failed: {error!r:.200}")
    fresh, ambiguous = fold(tally.good, day)
    tally.faults += [(problem, "ambiguous") for problem in ambiguous]
    for row, claim in fresh.items():
        _drop_stray_rates(claim, state.claims.get(row), tally)
        _remember(claim, state.claims.get(row), day)
    standing = _standing(tally.faults, state.claims, before, fresh, day)
    claims = _dropped(state, day) | fresh | standing

    size, expected = len(fresh | standing), state.accepted_size or state.size
    if not fresh:
        return failed(state, "no readable prices")
    if len(fresh) < thresholds.SOURCE_READABLE_AT_LEAST * size:
        return failed(state, f"only {len(fresh):,} of {size:,} models are readable")
    if size < thresholds.SOURCE_KEEPS_AT_LEAST * expected:
        cause = f"table shrunk from {state.size:,} to {size:,} models"
        return replace(failed(state, cause), refused_size=size)

    reported = defaultdict(list)
    for problem, _ in tally.faults:
        reported[problem.reason].append(problem.key)
    return SourceState(
        state.info,
        day,
        claims=claims,
        mapped=sum(observation.rows for observation in tally.good) - len(ambiguous),
        skipped=dict(sorted(tally.skipped.items())),
        reported=_listed(reported),
        remarks=_listed({reason: set(keys) for reason, keys in tally.remarks.items()}),
    )


def failed(state: SourceState, cause: object) -> SourceState:
    return replace(state, error=printable(str(cause)))


def _listed(keys_by_reason: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    return {printable(why): sorted(map(printable, keys)) for why, keys in keys_by_reason.items()}


def _screen(findings: Iterable[Finding], state: SourceState, before: dict[str, str]) -> _Tally:
    tally = _Tally()
    for found in findings:
        if isinstance(found, Observation):
            known = state.claims[before[found.key]] if found.key in before else None
            _screen_observation(found, known, state.info, tally)
        elif isinstance(found, Skipped):
            tally.skipped[found.reason] += 1
        elif isinstance(found, Problem):
            tally.faults.append((found, "malformed"))
        elif isinstance(found, Remark):
            tally.remarks[found.reason].append(found.key)
    return tally


def _screen_observation(
    found: Observation, known: Claim | None, info: SourceInfo, tally: _Tally
) -> None:
    if known and not known.rates["input"]:
        found.free = True  # a reviewer accepted that it is
    if info.kind == "witness" and "input" not in found.price.get(BASE, ()):
        tally.skipped["no input rate to compare"] += found.rows
        return
    if fault := fault_of(found):
        gate, reason = fault
        if gate == TURNED_FREE and (not known or known.dropped):
            tally.skipped["a zero placeholder"] += found.rows
        else:
            tally.faults.append((Problem(found.key, reason, found.seller, found.name), gate))
        return
    found.price = without_placeholders(found.price, info, free=found.free)
    if found.past or found.scheduled:
        found.past, found.scheduled = (
            tuple(
                period._replace(price=without_placeholders(period.price, info, free=found.free))
                for period in periods
                if not fault_of(replace(found, price=period.price))
            )
            for periods in (found.past, found.scheduled)
        )
    tally.good.append(found)


def _drop_stray_rates(claim: Claim, old: Claim | None, tally: _Tally) -> None:
    """A secondary rate in the wrong unit costs that rate only; its last good value stands."""
    for when, name, reason in list(stray_rates(claim.price)):
        rates = {other: rate for other, rate in claim.price.get(when, {}).items() if other != name}
        if old and same_pair(old.rates, claim.rates) and name in old.price.get(when, ()):
            rates[name] = old.price[when][name]
        claim.price = {w: kept for w, kept in (claim.price | {when: rates}).items() if kept}
        tally.remarks[f"implausible rate not taken: {reason}"].append(claim.keys[0])


def _remember(claim: Claim, old: Claim | None, day: Day) -> None:
    """Carry over since when the source has said this, and note what it moved away from."""
    if not old:
        return
    left: Price = {}
    if not same_pair(old.rates, claim.rates):
        # A global price that replaces a regional stand-in is better knowledge, and no move.
        left = {BASE: pair_of(old.rates)} if old.base_region == claim.base_region else {}
    else:
        # A start date after our first sight means that the price left and came back unseen.
        if not old.dropped and (claim.effective or "") <= old.seen:
            claim.seen = old.seen
        if old.price != claim.price:
            left = _changed_rates(old.price, claim.price)
    moves = (*old.moves, Move(day, left)) if left else old.moves
    claim.moves = moves[-thresholds.MOVES_REMEMBERED :]


def _changed_rates(old: Price, new: Price) -> Price:
    changed = {
        when: {n: rate for n, rate in rates.items() if not close(rate, new[when].get(n, rate))}
        for when, rates in old.items()
        if when in new
    }
    return {when: rates for when, rates in changed.items() if rates}


def _standing(
    faults: list[tuple[Problem, str]],
    old: dict[str, Claim],
    before: dict[str, str],
    fresh: dict[str, Claim],
    day: Day,
) -> dict[str, Claim]:
    """Keep the last good claim of each faulty row, until the fault has stood for a week."""
    standing = {}
    for problem, gate in sorted(faults):
        row = before.get(problem.key)
        if row is None:
            row = row_id(problem.seller, identify(problem.seller, problem.name).model)
            if row in fresh:
                continue
        claim = old.get(row)
        if claim and not claim.dropped:
            since = claim.fault.since if claim.fault else day
            if day < has_stood_on(since):
                standing[row] = replace(claim, fault=Fault(gate, printable(problem.reason), since))
    return standing


def _dropped(state: SourceState, day: Day) -> dict[str, Claim]:
    return {
        row: replace(claim, dropped=claim.dropped or day, fault=None)
        for row, claim in state.claims.items()
        if claim.moves and state.info.kind != "witness"
    }
