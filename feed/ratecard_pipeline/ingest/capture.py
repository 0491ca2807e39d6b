"""Take one capture's findings into a source's state, through the source gates."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ratecard.identity import identify, row_id
from ratecard.model.holds import SHRUNK
from ratecard.model.observation import Finding, Problem, SourceError
from ratecard.model.row import Day, Row
from ratecard.text import printable
from ratecard_pipeline import thresholds
from ratecard_pipeline.compare import (
    differing,
    has_stood_on,
    headline,
    overlaid,
    same_headline,
    without,
)
from ratecard_pipeline.facts.statements import restated
from ratecard_pipeline.gates.plausible import PLACEHOLDER, stray_rates
from ratecard_pipeline.gates.source import Claims, SourceGates
from ratecard_pipeline.ingest.claims import Claim, Fault, Move, SourceState
from ratecard_pipeline.ingest.merge_listings import merge_listings
from ratecard_pipeline.ingest.screening import Screened, screen

UNREADABLE = "unreadable"


def ingest(
    state: SourceState,
    parse: Callable[[], Iterable[Finding]],
    day: Day,
    accepted: Iterable[str] = (),
    published: Mapping[str, Row] | None = None,
) -> SourceState:
    """Give the state after a capture. If a source gate fails, the old claims stand.

    `accepted` is what a reviewer let pass for this source. A first reading is compared with the
    `published` rows.
    """
    try:
        screened = screen(parse(), state)
    except SourceError as error:
        return failed(state, error, UNREADABLE)
    except Exception as error:  # a shape that an adapter did not foresee must not stop the others
        return failed(state, f"the adapter failed: {error!r:.200}", UNREADABLE)
    gates = SourceGates(state, accepted, day)
    unread = screened.remarks.keys() - state.remarks.keys()
    (tokens, twice), (units, units_twice) = (
        merge_listings(found, day) for found in (screened.tokens, screened.units)
    )
    screened.faults += [(problem, "ambiguous") for problem in {*twice, *units_twice}]
    if not (screened.facts if state.info.facts_only else tokens):
        return failed(
            state, f"no readable {'facts' if state.info.facts_only else 'prices'}", UNREADABLE
        )
    claims, unit_claims = (
        _renewed(old, fresh, state, screened, gates, unread, day)
        for old, fresh in ((state.claims, tokens), (state.unit_claims, units))
    )

    size = sum(not claim.dropped for claim in claims.values())
    if len(tokens) < thresholds.SOURCE_READABLE_AT_LEAST * size:
        return failed(state, f"only {len(tokens):,} of {size:,} models are readable", UNREADABLE)
    if size < thresholds.SOURCE_KEEPS_AT_LEAST * (state.accepted_size or state.size):
        cause = f"table shrunk from {state.size:,} to {size:,} models"
        return replace(failed(state, cause, SHRUNK), refused_size=size)
    if published and state.info.kind != "aggregator" and not (state.checked and state.is_heard):
        gates.doubt_first_read(tokens, published)

    facts, refused = restated(state.facts, screened.facts, day)
    reported = defaultdict(list)
    for problem, _ in screened.faults:
        reported[problem.reason].append(problem.key)
    return SourceState(
        state.info,
        day,
        claims=claims,
        unit_claims=unit_claims,
        facts=facts,
        held=gates.held,
        mapped=screened.mapped - len({*twice, *units_twice}),
        skipped=dict(sorted(screened.skipped.items())),
        reported=_listed(reported),
        remarks=_listed({why: set(keys) for why, keys in (screened.remarks | refused).items()}),
    )


def failed(state: SourceState, cause: object, failure: str = "fetch") -> SourceState:
    return replace(state, error=printable(str(cause)), failure=failure)


def _listed(keys_by_reason: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    return {printable(why): sorted(map(printable, keys)) for why, keys in keys_by_reason.items()}


def _renewed(
    old: Claims,
    fresh: Claims,
    state: SourceState,
    screened: Screened,
    gates: SourceGates,
    unread: set[str],
    day: Day,
) -> Claims:
    """Give one table's claims: the fresh ones, and the old ones that still matter."""
    old = old if state.is_heard else {}
    gates.keep_renamed_sellers(old, fresh)
    gates.keep_lost_rates(old, fresh, unread)
    for row, claim in fresh.items():
        _drop_stray_rates(claim, old.get(row), screened)
        _remember(claim, old.get(row), day, state.checked or "")
    dropped = {
        row: replace(claim, dropped=claim.dropped or day, fault=None)
        for row, claim in old.items()
        if claim.moves and row not in fresh and state.info.kind != "witness"
    }
    return dropped | fresh | _last_good(screened.faults, old, fresh, day)


def _drop_stray_rates(claim: Claim, old: Claim | None, screened: Screened) -> None:
    """Leave out a rate that never was plausible. One that moved there is for the row's gate."""
    for when, name, reason in list(stray_rates(claim.price)):
        stray = {when: {name: claim.price[when][name]}}
        has_moved = old and (
            differing(stray, old.price) or any(name in m.left.get(when, ()) for m in old.moves)
        )
        if reason == PLACEHOLDER or not has_moved:
            claim.price = without(claim.price, stray)
        screened.remarks[f"implausible rate not taken: {reason}"].append(claim.keys[0])


def _remember(claim: Claim, old: Claim | None, day: Day, read_before: Day) -> None:
    """Carry over since when the source has said this, and note what it moved away from."""
    if not old:
        return
    left = {} if old.price == claim.price else differing(old.price, claim.price)
    if not left or same_headline(old.price, claim.price):
        # A start date after our first sight means that the price left and came back unseen.
        if not old.dropped and (claim.effective or "") <= old.seen:
            claim.seen = old.seen
    elif old.base_region == claim.base_region:
        left = overlaid(left, headline(old.price))
    else:
        left = {}  # A global price that replaces a regional stand-in is no move.
    after = "" if old.dropped or read_before == day else read_before
    moves = (*old.moves, Move(day, left, after)) if left else old.moves
    claim.moves = moves[-thresholds.MOVES_REMEMBERED :]


def _last_good(faults: list[tuple[Problem, str]], old: Claims, fresh: Claims, day: Day) -> Claims:
    """Keep the last good claim of each faulty row, until the fault has stood for a week."""
    row_of = {key: row for row, claim in old.items() for key in claim.keys} if faults else {}
    kept = {}
    for problem, gate in sorted(faults):
        row = row_of.get(problem.key)
        if row is None:
            row = row_id(problem.seller, identify(problem.seller, problem.name).model)
            if row in fresh:
                continue
        claim = old.get(row)
        if claim and not claim.dropped:
            since = claim.fault.since if claim.fault else day
            if day < has_stood_on(since):
                kept[row] = replace(claim, fault=Fault(gate, printable(problem.reason), since))
    return kept
