"""What of a row's new price may be published, and the hold on the rest."""

from collections.abc import Collection
from typing import NamedTuple

from ratecard.model.price import BASE, Price, price_to_json
from ratecard.model.row import Day, Hold
from ratecard_pipeline import thresholds
from ratecard_pipeline.compare import has_stood_on, overlaid
from ratecard_pipeline.gates.moves import Objection, objection
from ratecard_pipeline.gates.plausible import Market, stray_rates
from ratecard_pipeline.reconcile.headline import Decision
from ratecard_pipeline.reconcile.repairs import mends_a_first_slip
from ratecard_pipeline.reconcile.steps import Step
from ratecard_pipeline.review.marks import price_mark


class Stop(NamedTuple):
    hold: Hold
    steps: list[Step]  # whose old values stand; none for a first price


class RowGate(NamedTuple):
    market: Market
    decision: Decision
    price: Price  # as the sources now give it
    day: Day
    earlier: Hold | None
    accepted: Collection[str]

    def on_first_price(self) -> Stop | None:
        doubt = self._doubt()
        return self._stop([(None, Objection("implausible", doubt))]) if doubt else None

    def on_steps(self, steps: list[Step]) -> Stop | None:
        found = ((step, self._objection(step)) for step in steps)
        objections = [(step, objection) for step, objection in found if objection]
        return self._stop(objections) if objections else None

    def was_slip(self, step: Step) -> bool:
        """Tell whether the value that a step leaves is the implausible one."""
        if not step.is_headline:
            # Beside its own period's rates, since others may have moved with it.
            was = step.old_spans[-1].price if step.old_spans else overlaid(self.price, step.old)
            return bool(_stray(was, step.old)) and not _stray(self.price, step.new)
        if any(word.by.first_hand and word.left(step.old) for word in step.words) or self._doubt():
            return False
        doubt = self.market.doubt(self.decision.lead, {BASE: {}} | step.old)
        return bool(doubt) or mends_a_first_slip(step, self.day)

    def _doubt(self) -> str | None:
        doubt = self.market.doubt(self.decision.lead, self.price)
        is_vouched = any(one.first_hand for one in self.decision.agreeing)
        is_ours = self.price[BASE].get("input", 0) > thresholds.FIRST_HAND_CEILING or (
            self.price[BASE].get("output", 0) > thresholds.OUTPUT_CEILING
        )
        only_a_page = self.decision.agreeing[0].is_page
        return (
            doubt
            if not is_vouched or is_ours or only_a_page or "input" not in self.price[BASE]
            else None
        )

    def _objection(self, step: Step) -> Objection | None:
        if doubt := self._doubt() if step.is_headline else _stray(self.price, step.new):
            return Objection("implausible", doubt)
        return None if self.was_slip(step) else objection(step, self.price, self.day)

    def _stop(
        self, found: list[tuple[Step, Objection]] | list[tuple[None, Objection]]
    ) -> Stop | None:
        steps = [step for step, _ in found if step]
        proposed = self.price
        if steps and not steps[0].is_headline:
            proposed = {}
            for step in steps:
                proposed = overlaid(proposed, step.new)
        proposal = price_mark(proposed)
        if proposal in self.accepted:
            return None
        worst = min((objection for _, objection in found), key=lambda one: one.passes_with_time)
        is_same = self.earlier and self.earlier.get("proposal") == proposal
        since = self.earlier["since"] if self.earlier and is_same else self.day
        backers = steps[0].backers if steps else []
        more = f", and {len(found) - 1} more" if found[1:] else ""
        hold: Hold = {
            "gate": worst.gate,
            "reason": worst.reason + more,
            "since": since,
            "source": (backers[0].by if backers else self.decision.agreeing[0]).source,
            "proposal": proposal,
            "proposed": price_to_json(self.price),
        }
        if worst.first_proposed:
            hold["first_proposed"] = worst.first_proposed
        if worst.passes_with_time:
            hold["releases"] = has_stood_on(since)
        return None if hold.get("releases", "9999") <= self.day else Stop(hold, steps)


def _stray(price: Price, part: Price) -> str | None:
    reasons = (why for when, name, why in stray_rates(price) if name in part.get(when, ()))
    return next(reasons, None)
