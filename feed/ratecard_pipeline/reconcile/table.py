"""One table, of token prices or of unit prices, from its claims and its last published rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

from ratecard.identity import row_id
from ratecard.model.price import BASE, Price, price_from_json, price_to_json
from ratecard.model.row import Day, FeedDocument, Hold, Period, Row
from ratecard_pipeline.compare import differing, overlaid, states_all, without
from ratecard_pipeline.gates.plausible import Market, stray_rates
from ratecard_pipeline.gates.row import RowGate, Stop
from ratecard_pipeline.reconcile import history
from ratecard_pipeline.reconcile.corrections import (
    Correction,
    CorrectionError,
    correction_outranks,
    in_force,
)
from ratecard_pipeline.reconcile.dating import date_row, first_seen
from ratecard_pipeline.reconcile.headline import Decision, decide
from ratecard_pipeline.reconcile.repairs import repair_cause
from ratecard_pipeline.reconcile.rows import held_row, make_row, retired_row
from ratecard_pipeline.reconcile.secondary_rates import Filled, fill
from ratecard_pipeline.reconcile.steps import Step, steps_between
from ratecard_pipeline.reconcile.timeline import spans_of, with_ends
from ratecard_pipeline.reconcile.word import SourcedClaim

Periods = dict[str, list[Period]]


@dataclass
class Inputs:
    day: Day
    claims: Mapping[str, list[SourcedClaim]]  # by row, in fixed order
    gateways: Mapping[str, Day | None]  # the day on which each was read
    old: FeedDocument
    periods: Periods
    accepted: Mapping[str, list[str]]
    corrections: Sequence[Correction]


class Table:
    def __init__(self, inputs: Inputs) -> None:
        self._in, self._day, self._old = inputs, inputs.day, inputs.old["models"]
        self.rows: dict[str, Row] = {}
        self.withheld: dict[str, Hold] = {}
        self.periods: Periods = {}
        self.unneeded = [
            c for c in inputs.corrections if c.until and c.until <= self._day and not c.start
        ]
        self._dated: dict[str, list[Correction]] = defaultdict(list)
        for correction in inputs.corrections:
            if correction.start and correction.start <= self._day:
                self._dated[correction.id].append(correction)
        self._corrected = in_force(inputs.corrections, self._day)
        self._decisions = self._decide()
        self._market = Market(self._decisions[row].lead for row in sorted(self._decisions))
        self._was_alias_of = {
            row_id(old["seller"], alias): row
            for row, old in self._old.items()
            for alias in old.get("aliases", ())
        }
        # Rows before their snapshots, which may take over their history.
        for row in sorted(self._decisions):
            self._add(row, self._decisions[row])
        self._carry_over_the_rest()
        self._name_aliases()
        if unknown := sorted(self._dated.keys() - self.rows.keys()):
            raise CorrectionError(f"{unknown[0]}: no such row, so it has no past days to correct")

    def _decide(self) -> dict[str, Decision]:
        decisions = {}
        for row, heard in self._in.claims.items():
            old = self._old.get(row)
            published = price_from_json(old) if old and len(heard) > 1 else {}
            decision = decide(heard, published, self._in.gateways.get(heard[0].claim.seller))
            if decision and self._is_sold(decision, old):
                decisions[row] = decision
        for row, correction in self._corrected.items():
            decision = decisions.get(row)
            if decision and states_all(fill(decision.agreeing, {}).price, correction.price):
                self.unneeded.append(correction)
            decisions[row] = correction_outranks(correction, decision, self._day)
        return decisions

    def _is_sold(self, decision: Decision, old: Row | None) -> bool:
        """A page alone adds a row by its API id only, and keeps none that others dropped later."""
        page = decision.agreeing[0]
        if not page.is_page or decision.dissenting or decision.outdated or decision.excused:
            return True
        if not old:
            return not page.claim.by_title
        others_left = self._day if old.get("keys", {}).keys() - {page.source} else ""
        return page.checked >= old.get("retired_on", others_left)

    def _add(self, row: str, decision: Decision) -> None:
        old, periods = self._old.get(row), self._in.periods.get(row, [])
        if not old and (parent := self._was_alias_of.get(row)) and row not in self._corrected:
            # A snapshot that gets a price of its own moves away from the price it had as an alias.
            old = _as_row_of(self._old[parent], decision.lead.model)
            periods = self._in.periods.get(parent, [])
            now = self.rows.get(parent)
            if now and not differing(price_from_json(now), decision.lead.price):
                return
            decision = replace(
                decision, outdated=[*decision.outdated, *self._still_folded(row, parent)]
            )
        was = price_from_json(old) if old else {}
        filled = fill(decision.agreeing, was)
        steps: list[Step] = []
        stop = self._fault(decision) if old else None
        gate = RowGate(
            self._market,
            decision,
            filled.price,
            self._day,
            self._hold(row),
            self._in.accepted.get(row, ()),
        )
        if not stop and filled.price != was:
            steps = list(steps_between(was, filled.price, decision, spans_of(periods)))
            if row not in self._corrected and not (old and "correction" in old):
                stop = gate.on_steps(steps) if old else gate.on_first_price()
        if stop and not (stop.steps and not stop.steps[0].is_headline):
            if old:
                self.rows[row], self.periods[row] = (
                    held_row(old, stop.hold),
                    self._unchanged(row, periods),
                )
            else:
                self.withheld[row] = stop.hold
            return
        if stop:
            filled = fill(decision.agreeing, was, _old_values(stop.steps))
            steps = [step for step in steps if not any(step is held for held in stop.steps)]
        if row not in self._corrected and (decision.lead.moves or filled.givers):
            filled.price = _without_new_strays(filled.price, was)
        self._publish(row, decision, filled, old, was, periods, steps, gate)
        if stop:
            self.rows[row] = held_row(self.rows[row], stop.hold)

    def _publish(
        self,
        row: str,
        decision: Decision,
        filled: Filled,
        old: Row | None,
        was: Price,
        periods: list[Period],
        steps: list[Step],
        gate: RowGate,
    ) -> None:
        seen = first_seen(decision.agreeing, old, was, self._day)
        dating = date_row(decision.agreeing, periods, seen)
        if not periods and not dating.dated_by and row not in self._dated:
            first = {"from": seen, "basis": "observed", "source": dating.credited.source}
            periods = [cast(Period, {**first, **price_to_json(filled.price)})]
        elif filled.price != was or len(periods) != 1 or dating.dated_by or row in self._dated:
            causes = [
                (
                    step,
                    repair_cause(
                        step, self._day, was_slip=gate.was_slip(step), is_resale="/" in row
                    ),
                )
                if row not in self._corrected and not (old and "correction" in old)
                else (step, None)
                for step in steps
            ]
            starts = self._starts(row, old, filled.price) if periods else seen
            present = history.Present(
                decision, filled.price, dating.credited.source, starts, causes, dating.dated_by
            )
            periods = history.updated(periods, present, self._dated.get(row, ()), self._day)
            dating = date_row(decision.agreeing, periods, seen)
        accepted = self._in.accepted.get(row, ())
        made = make_row(decision, filled, dating, seen, periods, self._aliases(row, old), accepted)
        if correction := self._corrected.get(row):
            made["correction"] = {"reason": correction.reason, "evidence": correction.evidence}
        self.rows[row], self.periods[row] = made, periods

    def _starts(self, row: str, old: Row | None, price: Price) -> Day:
        """Give the first day of a new price that no source was seen to move to."""
        if old and "correction" in old and row not in self._corrected:
            ends = (c.until for c in self._in.corrections if c.id == row and c.until)
            return max((end for end in ends if end <= self._day), default=self._day)
        hold = self._hold(row)
        was_proposed = hold and "proposed" in hold and price_from_json(hold["proposed"]) == price
        return hold["since"] if hold and was_proposed else self._day

    def _hold(self, row: str) -> Hold | None:
        old = self._old.get(row)
        return old.get("held") if old else self._in.old.get("withheld", {}).get(row)

    def _fault(self, decision: Decision) -> Stop | None:
        lead = decision.agreeing[0]
        if lead.claim.fault and all(one.claim.fault for one in decision.agreeing):
            gate, reason, since = lead.claim.fault
            return Stop({"gate": gate, "reason": reason, "since": since, "source": lead.source}, [])
        return None

    def _still_folded(self, row: str, parent: str) -> list[SourcedClaim]:
        """List the sources that still give a snapshot the price of its plain name."""
        own = {one.source for one in self._in.claims[row]}
        return [
            one
            for one in self._in.claims.get(parent, ())
            if one.source not in own
            and not one.claim.dropped
            and any(row_id(one.claim.seller, alias) == row for alias in one.claim.aliases)
        ]

    def _unchanged(self, row: str, periods: list[Period]) -> list[Period]:
        if len(periods) > 1 or (periods and row in self._dated):
            return history.updated(periods, None, self._dated.get(row, ()), self._day)
        return periods

    def _carry_over_the_rest(self) -> None:
        """Retire what nobody lists. A snapshot that has its plain name's price again follows it."""
        rejoined = {
            row_id(one.claim.seller, alias): row
            for row, decision in self._decisions.items()
            for one in (*decision.agreeing, *decision.dissenting, *decision.outdated)
            for alias in one.claim.aliases
        }
        for row, old in self._old.items():
            if row in self.rows:
                continue
            parent = rejoined.get(row, "")
            if parent not in self.rows:
                self.rows[row] = retired_row(old, self._day)
                self.periods[row] = self._unchanged(row, self._in.periods.get(row, []))
                continue
            self._add(row, _for_model(self._decisions[parent], old["model"]))
            if not _ever_differed(self.periods[row], self.periods[parent]):
                del self.rows[row], self.periods[row]

    def _aliases(self, row: str, old: Row | None) -> list[str]:
        """Names stay once known, since old logs use them."""
        names = {name for one in self._in.claims.get(row, ()) for name in one.claim.aliases}
        return sorted(names.union(old.get("aliases", ())) if old else names)

    def _name_aliases(self) -> None:
        """A name is a row or an alias, never both, and none is ever lost."""
        for row in self._decisions.keys() - self.rows.keys() - self.withheld.keys():
            parent, model = self.rows[self._was_alias_of[row]], self._decisions[row].lead.model
            self.rows[self._was_alias_of[row]] = {
                **parent,
                "aliases": sorted({*parent.get("aliases", ()), model}),
            }
        for name, made in self.rows.items():
            aliases = made.get("aliases", [])
            free = [alias for alias in aliases if row_id(made["seller"], alias) not in self.rows]
            if free != aliases:
                self.rows[name] = {**made, "aliases": free}
                if not free:
                    del self.rows[name]["aliases"]


def _as_row_of(parent: Row, model: str) -> Row:
    row: Row = {**parent, "model": model, "resale": row_id(parent["seller"], model) != model}
    del row["aliases"]
    return row


def _for_model(decision: Decision, model: str) -> Decision:
    lead, *others = decision.agreeing
    renamed = replace(lead, claim=replace(lead.claim, model=model))
    return replace(decision, agreeing=[renamed, *others])


def _old_values(steps: list[Step]) -> Price:
    values: Price = {}
    for step in steps:
        values = overlaid(values, step.old)
    return values


def _without_new_strays(price: Price, was: Price) -> Price:
    """An implausible rate with no good value to stand in its place is left out."""
    for when, name, _ in list(stray_rates(price)):
        stray = {when: {name: price[when][name]}}
        if not (states_all(was, stray) and was[BASE].get("input") == price[BASE]["input"]):
            price = without(price, stray)
    return price


def _ever_differed(one: list[Period], other: list[Period]) -> bool:
    return any(
        max(ours.start, theirs.start) < min(our_end, their_end)
        and differing(ours.price, theirs.price)
        for ours, our_end in with_ends(spans_of(one))
        for theirs, their_end in with_ends(spans_of(other))
    )
