"""What the client raises and warns."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ratecard.billing.cost import Cost


class RatecardError(Exception):
    """The base of every error that the client raises on purpose."""


class UnknownModel(RatecardError, LookupError):
    """No row prices this id. `suggestions` holds ids that might be meant."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = tuple(suggestions)

    def fresh(self) -> "UnknownModel":
        """Copy an error that is remembered, since raising it ties it to one call's frames."""
        other = type(self).__new__(type(self), *self.args)
        vars(other).update(vars(self))
        return other


class UnknownRate(RatecardError, LookupError):
    """The model is known, but a rate that the call needs is not, or `strict` refuses to assume."""


class UnknownTier(UnknownRate):
    """The model has no price on this service tier."""


class IncompleteCost(UnknownRate):
    """Something billable is left out or unclear. `known` is the cost of the rest."""

    def __init__(self, message: str, known: "Cost") -> None:
        super().__init__(message)
        self.known = known

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.known)


class InvalidUsage(RatecardError, ValueError):
    """The usage or the time of a call is unreadable or impossible."""


class InvalidTime(InvalidUsage):
    """The time of a call cannot be read."""


class InvalidPrice(RatecardError, ValueError):
    """A price given to `register_model_price` is unreadable or impossible."""


class FeedError(RatecardError):
    """A feed could not be read or saved, or was refused."""


class LogError(RatecardError):
    """A usage log cannot be read at all."""


class StalePriceTableWarning(UserWarning):
    """The table's newest source was read more than 45 days ago."""
