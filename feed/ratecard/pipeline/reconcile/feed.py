"""From every source's claims and the last feed to the next feed and its history."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ratecard.feeds.checks import SCHEMA
from ratecard.identity import row_id
from ratecard.model.price import BASE, Json, Price, price_from_json, rates_from_json
from ratecard.model.row import Day, FeedDocument, Row
from ratecard.pipeline.compare import has_stood_on, states_all
from ratecard.pipeline.gates.row import Market, objection
from ratecard.pipeline.ingest.claims import SourceState
from ratecard.pipeline.reconcile import corrections, history
from ratecard.pipeline.reconcile.corrections import Correction
from ratecard.pipeline.reconcile.dating import date_row
from ratecard.pipeline.reconcile.rows import held_row, make_row, price_mark, retired_row
from ratecard.pipeline.reconcile.rules import Decision, decide
from ratecard.pipeline.reconcile.secondary_rates import fill
from ratecard.pipeline.reconcile.sourced_claim import Voice, fixed_order
from ratecard.pipeline.store.state import State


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
    voices = _voices(state.sources, day)
    decisions = _decisions(state, voices)
    corrected = corrections.in_force(state.corrections, day)
    unneeded = [c for c in state.corrections if c.until and c.until <= day]
    for row, correction in corrected.items():
        if row in decisions and _needless(correction, decisions[row]):
            unneeded.append(correction)
        decisions[row] = corrections.correction_outranks(correction, decisions.get(row), day)

    build = _Build(state, day, decisions, voices)
    for row in sorted(decisions):
        build.add(row, corrected.get(row))
    build.retire_the_rest()

    sources = {name: _source_entry(source) for name, source in sorted(state.sources.items())}
    if any(row["source"] == corrections.SOURCE_NAME for row in build.rows.values()):
        entry = {"kind": "correction", "url": "corrections.toml", "license": "MIT"}
        sources[corrections.SOURCE_NAME] = {**entry, "checked": day, "status": "ok"}
    feed: FeedDocument = {
        "schema": SCHEMA,
        "date": day,
        "currency": "USD",
        "unit": "per million tokens",
        "rows": len(build.rows),
        "sources": sources,
        **({"withheld": build.withheld} if build.withheld else {}),
        "models": dict(sorted(build.rows.items())),
    }
    periods = {row: build.periods[row] for row in feed["models"] if row in build.periods}
    return Outcome(replace(state, feed=feed, periods=periods), unneeded)


def _voices(sources: dict[str, SourceState], day: Day) -> dict[str, list[Voice]]:
    voices: dict[str, list[Voice]] = defaultdict(list)
    for source in sorted(sources.values(), key=lambda s: fixed_order(s.info.name, s.info.kind)):
        for row, claim in source.claims.items():
            if claim.fault and has_stood_on(claim.fault.since) <= day:
                continue  # the last good price has waited long enough; the row retires at it
            voices[row].append(
                Voice(source.info.name, source.info.kind, source.checked or "", claim)
            )
    return voices


def _decisions(state: State, voices: dict[str, list[Voice]]) -> dict[str, Decision]:
    gateways = {name: s.checked for name, s in state.sources.items() if s.info.gateway}
    rows, decisions = state.rows, {}
    for row, heard in voices.items():
        published = rates_from_json(rows[row]["rates"]) if row in rows else None
        if decision := decide(heard, published, gateways.get(heard[0].claim.seller)):
            decisions[row] = decision
    return decisions


def _needless(correction: Correction, decision: Decision) -> bool:
    price = fill(decision.agreeing[0], decision.agreeing, [], {}).price
    return states_all(price, correction.price)


def _source_entry(source: SourceState) -> Json:
    info = source.info
    return {
        "kind": info.kind,
        "url": info.url,
        "license": info.license,
        **({"gateway": True} if info.gateway else {}),
        "checked": source.checked,
        "status": "failed" if source.error else "ok",
        **({"error": source.error} if source.error else {}),
        "rows": source.size,
    }


class _Build:
    """The rows, holds and periods of one run, as they are gathered."""

    def __init__(
        self, state: State, day: Day, decisions: dict[str, Decision], voices: dict[str, list[Voice]]
    ) -> None:
        self._state, self._day, self._decisions, self._voices = state, day, decisions, voices
        self._market = Market(decisions[row].agreeing[0].claim for row in sorted(decisions))
        # A dated id or an upstream host that has its base model's price again is an alias again.
        self._rejoined = {
            row_id(voice.claim.seller, alias): row
            for row, decision in decisions.items()
            for voice in decision.agreeing
            for alias in voice.claim.aliases
        }
        self.rows: dict[str, Row] = {}
        self.withheld: dict[str, Json] = {}
        self.periods = dict(state.periods)

    def add(self, row: str, correction: Correction | None) -> None:
        decision, old = self._decisions[row], self._state.rows.get(row)
        periods = self.periods.get(row, [])
        dating = date_row(decision.agreeing, old, periods, self._day)
        pages = [page for page in decision.pages if page.gives(decision.rates)]
        rivals = old and (pages or len(decision.agreeing) > 1)
        filled = fill(
            dating.credited,
            decision.agreeing,
            pages,
            price_from_json(old) if old and rivals else {},
        )
        if not correction and (hold := self._hold(row, filled.price, old)):
            if old:
                self.rows[row] = held_row(old, hold)
            else:
                self.withheld[row] = hold
            return
        accepted = self._state.accepted.get(row, [])
        made = make_row(decision, filled, dating, self._aliases(row, old), accepted)
        if correction:
            made["correction"] = {"reason": correction.reason, "evidence": correction.evidence}
        self.rows[row] = made
        vouchers = [voice for voice in decision.agreeing if voice.kind == "catalog"] + pages
        self.periods[row] = history.updated(periods, made, filled.price, dating, vouchers)

    def retire_the_rest(self) -> None:
        for row, old in self._state.rows.items():
            joined = self.rows.get(self._rejoined.get(row, ""), {})
            if row not in self.rows and old["model"] not in joined.get("aliases", ()):
                self.rows[row] = retired_row(old, self._day)

    def _hold(self, row: str, price: Price, old: Row | None) -> Json | None:
        decision = self._decisions[row]
        lead = decision.agreeing[0]
        if old and lead.claim.fault and all(voice.claim.fault for voice in decision.agreeing):
            return {**lead.claim.fault._asdict(), "source": lead.source}
        was = rates_from_json(old["rates"]) if old else None
        found = objection(decision, price[BASE], was, self._market)
        if not found:
            return None
        proposal = price_mark(price[BASE])
        if proposal in self._state.accepted.get(row, ()):
            return None
        before = (old.get("held") if old else self._state.feed.get("withheld", {}).get(row)) or {}
        since = before["since"] if before.get("proposal") == proposal else self._day
        hold = {"gate": found.gate, "reason": found.reason, "since": since, "source": lead.source}
        hold["proposal"] = proposal
        if not found.passes_with_time:
            return hold
        releases = has_stood_on(since)
        return {**hold, "releases": releases} if self._day < releases else None

    def _aliases(self, row: str, old: Row | None) -> list[str]:
        """Names stay once known, since old logs use them, unless one gets a row of its own."""
        names = {name for voice in self._voices.get(row, ()) for name in voice.claim.aliases}
        names.update(old.get("aliases", ()) if old else ())
        seller = self._decisions[row].agreeing[0].claim.seller
        return sorted(name for name in names if not self._has_own_row(row_id(seller, name)))

    def _has_own_row(self, row: str) -> bool:
        return row in self._decisions or (row in self._state.rows and row not in self._rejoined)
