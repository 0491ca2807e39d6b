"""From every source's claims and the last feed to the next feed, its history and its facts."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ratecard.model.holds import SHRUNK
from ratecard.model.row import Day, FeedDocument, SourceEntry
from ratecard_pipeline.compare import has_stood_on
from ratecard_pipeline.facts.merge import merged_facts
from ratecard_pipeline.ingest.claims import Claim, SourceState
from ratecard_pipeline.reconcile import corrections
from ratecard_pipeline.reconcile.corrections import Correction
from ratecard_pipeline.reconcile.table import Inputs, Periods, Table
from ratecard_pipeline.reconcile.word import SourcedClaim, fixed_order
from ratecard_pipeline.store.state import State


class NothingRead(Exception):
    """No source has ever been read, so there is nothing to publish."""


@dataclass
class Outcome:
    state: State
    unneeded: list[Correction] = field(default_factory=list)


def reconcile(state: State) -> Outcome:
    """Give the next state. The same claims give the same feed, and a second run changes nothing."""
    day = max((source.checked or "" for source in state.sources.values()), default="")
    if not day:
        raise NothingRead("no source could be read, and the store holds no earlier observations")
    heard = {name: source for name, source in state.sources.items() if source.is_heard}
    gateways = {name: source.checked for name, source in heard.items() if source.info.gateway}

    def table(old: FeedDocument, periods: Periods, *, units: bool) -> Table:
        claims = _claims(heard, day, lambda source: source.unit_claims if units else source.claims)
        own = [one for one in state.corrections if one.is_for_units == units]
        return Table(Inputs(day, claims, gateways, old, periods, state.accepted, own))

    tokens = table(state.feed, state.periods, units=False)
    units = table(state.unit_feed, state.unit_periods, units=True)
    credited = {row["source"] for table in (tokens, units) for row in table.rows.values()}
    sources = {name: _entry(state.sources[name], credited) for name in sorted(state.sources)}
    if corrections.SOURCE_NAME in credited:
        info = corrections.INFO
        sources[info.name] = _entry(SourceState(info, day), credited)
    facts = merged_facts(heard, units.rows | tokens.rows, state.facts["models"], day)
    new = replace(
        state,
        feed=_document(state.feed, tokens, sources, day),
        periods=_periods(tokens),
        unit_feed=_document(state.unit_feed, units, sources, day),
        unit_periods=_periods(units),
        facts=facts,
    )
    return Outcome(new, tokens.unneeded + units.unneeded)


def _claims(
    sources: dict[str, SourceState], day: Day, claims_of: Callable[[SourceState], dict[str, Claim]]
) -> dict[str, list[SourcedClaim]]:
    by_row: dict[str, list[SourcedClaim]] = defaultdict(list)
    for source in sorted(sources.values(), key=lambda source: fixed_order(source.info)):
        for row, claim in claims_of(source).items():
            # Once the last good price has waited long enough, the row retires at it.
            if not (claim.fault and has_stood_on(claim.fault.since) <= day):
                by_row[row].append(SourcedClaim(source.info, source.checked or "", claim))
    return by_row


def _document(
    old: FeedDocument, table: Table, sources: dict[str, SourceEntry], day: Day
) -> FeedDocument:
    document: FeedDocument = {
        "schema": old["schema"],
        "date": day,
        "currency": old["currency"],
        "unit": old["unit"],
        "rows": len(table.rows),
        "sources": sources,
        "models": dict(sorted(table.rows.items())),
    }
    if table.withheld:
        document["withheld"] = table.withheld
    return document


def _periods(table: Table) -> Periods:
    return {row: periods for row, periods in sorted(table.periods.items()) if periods}


def _entry(source: SourceState, credited: set[str]) -> SourceEntry:
    info = source.info
    # The first release's `validate` refuses a row that is credited to a witness.
    kind = "catalog" if info.kind == "witness" and info.name in credited else info.kind
    entry: SourceEntry = {
        "kind": kind,
        "url": info.url,
        "license": info.license,
        "checked": source.checked,
        "status": "ok",
    }
    if info.gateway:
        entry["gateway"] = True
    if info.kind == "witness":
        entry["page"] = True
    if not source.checked and source.failure in ("", "fetch"):
        entry["unread"] = source.error or "no build has tried it yet"
    elif source.error:
        # A store of the first release has no code.
        failure = source.failure or (SHRUNK if source.refused_size else "fetch")
        entry |= {"status": "failed", "error": source.error, "failure": failure}
    if source.failing_since:
        entry["failing_since"] = source.failing_since
    if source.held:
        entry["held"] = source.held
    entry["rows"] = source.size
    return entry
