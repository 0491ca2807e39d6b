"""One call, from the decision to send it to its event."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from threading import Lock
from typing import NamedTuple

from ratecard.billing.cost import Cost
from ratecard.errors import IncompleteCost, InvalidUsage, RatecardError, UnknownModel, UnknownRate
from ratecard.guard.answer import Answer
from ratecard.guard.budget import Budget
from ratecard.guard.cassette import Cassette, Recording
from ratecard.guard.checks import Check
from ratecard.guard.errors import CallBlocked, CallRefused, UnmeteredCall, UnpricedCall
from ratecard.guard.event import Event, Outcome
from ratecard.guard.projection import Projection, project
from ratecard.guard.request import WEBSOCKET, Request, asked_tier, blind_spot, reports_usage
from ratecard.guard.turns import when_clear
from ratecard.model.price import Json
from ratecard.table import PriceTable
from ratecard.usage.counts import Usage
from ratecard.usage.normalize import normalize_usage

_log = logging.getLogger("ratecard.guard")
_FREE = Decimal(0)
_WAY_OUT = "Budget(allow_unmetered=True) lets it through"


class Policy(NamedTuple):
    table: PriceTable
    budget: Budget | None
    checks: Sequence[Check]
    listeners: Sequence[Callable[[Event], object]]
    cassette: Cassette | None


class Call:
    """Making one admits the request, or raises CallRefused. It then ends exactly once."""

    def __init__(
        self, policy: Policy, request: Request, notes: tuple[str, ...], hide_usage: bool
    ) -> None:
        self._policy = policy
        self._request = request
        self._event = Event("incomplete", request.path, request.model, notes=notes)  # so far
        self._reserved: Projection | None = None
        self._ending = Lock()
        self.answer = Answer(hide_usage=hide_usage, keep=bool(policy.cassette))
        self.is_metered = reports_usage(request)
        self._check()
        self.recording = policy.cassette._find(request) if policy.cassette else None
        if self.recording:
            return
        try:
            self._admit()
        except CallRefused as refusal:
            self.end_unbilled("refused", str(refusal))
            raise
        except Exception as error:  # Whatever went wrong, a call that was not weighed stays here.
            reason = f"projecting the call's cost raised {type(error).__name__}"
            self.end_unbilled("refused", reason)
            # A counter's own error may quote the prompt.
            ours = f": {error}" if isinstance(error, RatecardError) else ""
            raise CallRefused(reason + ours) from error

    def _check(self) -> None:
        for check in self._policy.checks:
            # A check's own words may quote the prompt, so the event has only its name.
            name = getattr(check, "__name__", type(check).__name__)
            try:
                objection = check(self._request)
            except Exception as error:
                self.end_unbilled("blocked", f"{name} raised {type(error).__name__}")
                raise CallBlocked(f"blocked, as {name} raised {type(error).__name__}") from error
            if objection:
                self.end_unbilled("blocked", name)
                raise CallBlocked(f"blocked by {name}: {objection}")

    def _admit(self) -> None:
        table, budget, request = self._policy.table, self._policy.budget, self._request
        if request.path == WEBSOCKET and self._policy.checks:
            raise UnmeteredCall("checks cannot see what is sent over a WebSocket")
        if unseen := blind_spot(request):
            if budget and not budget.allow_unmetered:
                raise UnmeteredCall(f"{unseen}; {_WAY_OUT}")
            self._event = replace(self._event, notes=(*self._event.notes, unseen))
        if not (budget and self.is_metered):
            return
        try:
            projection = project(table, request, budget)
        except IncompleteCost as error:
            raise UnpricedCall(f"{'. '.join(error.known.missing)}; {_WAY_OUT}") from error
        except (UnknownModel, UnknownRate) as error:
            raise UnpricedCall(str(error)) from error
        self._event = replace(self._event, projection=projection)
        budget._reserve(projection)
        self._reserved = projection

    def end_unbilled(self, outcome: Outcome, reason: str | None = None) -> None:
        cost = None if outcome == "unmetered" else _FREE
        self._end(lambda: replace(self._event, outcome=outcome, reason=reason, cost=cost))

    def end(self, reason: str = "the response did not report its usage") -> None:
        """End a call that the provider may have billed. `reason` is for when usage is missing."""
        self._end(lambda: self._billed(reason))

    def _end(self, make_event: Callable[[], Event]) -> None:
        if self._ending.acquire(blocking=False):
            when_clear(partial(self._settle, make_event))

    def _settle(self, make_event: Callable[[], Event]) -> None:
        event = make_event()
        if self._policy.budget and self._reserved:
            self._policy.budget._settle(self._reserved, event.charged)
        for listener in self._policy.listeners:
            try:
                listener(event)
            except Exception:  # An SDK would answer an error here by paying for the call again.
                _log.exception("could not deliver the event %s", event.to_json())

    def _billed(self, reason: str) -> Event:
        self._record()
        answer = self.answer
        reason = "the stream failed" if answer.has_failed else reason
        if answer.is_final:
            event = replace(self._event, outcome="completed")
        else:
            event = replace(self._event, reason=reason)
        charge = self._reserved.cost if self._reserved else _FREE
        if not answer.response.get("usage"):
            return replace(event, charged=charge)
        try:
            event = replace(event, usage=(usage := normalize_usage(answer.response)))
            if self._reserved and not answer.is_final:
                # The provider may have gone on to the limit after the last count that we saw.
                most = max(usage.output_tokens, self._reserved.output_tokens)
                usage = usage._replace(output_tokens=most)
            cost = self._price(usage, answer.response)
        except (UnknownModel, UnknownRate, InvalidUsage) as error:
            return replace(event, charged=charge, reason=str(error))
        if cost.missing:  # What is left out may have used up the whole reservation.
            event = replace(event, reason=". ".join(cost.missing))
        return replace(
            event,
            cost=cost.total if answer.is_final and not cost.missing else None,
            charged=max(cost.total, charge if cost.missing else _FREE) if self._reserved else _FREE,
            provenance=cost.provenance,
            notes=(*event.notes, *cost.notes),
        )

    def _price(self, usage: Usage, response: Json) -> Cost:
        """Price the model asked for, unless another row's model answered."""
        request = self._request
        price = partial(
            self._policy.table.cost,
            usage=usage,
            seller=request.seller,
            tier=asked_tier(request),
            region=request.region,
            at=self._event.time,
            estimate=True,
        )
        answered = None
        with suppress(RatecardError):
            answered = price(response.get("model") or "")
        try:
            asked = price(request.model or "")
        except UnknownModel:
            if answered:
                return answered
            raise
        if not answered or asked.provenance.status == "registered":
            return asked
        is_another = answered.row_id != asked.row_id
        same_seller = answered.provenance.seller == asked.provenance.seller
        return answered if is_another and same_seller else asked

    def _record(self) -> None:
        cassette, answer = self._policy.cassette, self.answer
        if cassette and answer.kept and answer.has_ended and not answer.has_failed:
            recording = Recording(answer.content_type, answer.kept.decode(errors="replace"))
            try:
                cassette._record(self._request, recording)
            except OSError:
                _log.exception("could not record to %s", cassette.path)
