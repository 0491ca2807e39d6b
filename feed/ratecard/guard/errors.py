"""Why the guard stopped a call."""

from typing import Any

from ratecard.errors import RatecardError


class CallRefused(RatecardError):
    """The call was not sent, and cost nothing."""

    def __reduce__(self) -> tuple[Any, ...]:
        # What is raised is a subclass made for one SDK, which pickle could not find again.
        return next(kind for kind in type(self).__mro__ if kind.__module__ == __name__), self.args


class BudgetExceeded(CallRefused):
    """The call's projected cost is more than the budget has left."""


class UnpricedCall(CallRefused):
    """The table has no price for the model, or for the tier that the call asks for."""


class UnmeteredCall(CallRefused):
    """The response would not show what the call costs."""


class CallBlocked(CallRefused):
    """A check objected to the call, or failed."""


class ReceiptError(RatecardError):
    """A receipts file cannot be used or does not verify. `entry` is the first one at fault."""

    def __init__(self, message: str, entry: int | None = None) -> None:
        super().__init__(message)
        self.entry = entry
