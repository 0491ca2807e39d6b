"""A cap on spending, shared by any number of clients, threads and tasks of one process."""

from decimal import Decimal

from ratecard.billing.quote import EXACT, exact_sum
from ratecard.guard.errors import BudgetExceeded
from ratecard.guard.projection import Assumed, Counter, Projection
from ratecard.guard.turns import exclusive
from ratecard.model.money import plain
from ratecard.table import Amount
from ratecard.usage.values import decimal_of


class Budget:
    """Each call reserves its projected cost before it is sent, then settles at its real cost.

    A request with no output limit is projected at the model's own, or at `assumed_output_tokens`
    if that is a number; None refuses it. Calls whose cost no response shows are refused, unless
    `allow_unmetered`.
    """

    def __init__(
        self,
        usd: Amount,
        *,
        assumed_output_tokens: Assumed = "model",
        allow_unmetered: bool = False,
    ) -> None:
        if (cap := decimal_of(usd)) is None:
            raise ValueError(f"usd must be an amount of 0 or more, such as '2.50', not {usd!r:.40}")
        self.usd, assumed = cap, assumed_output_tokens
        if assumed not in (None, "model") and (type(assumed) is not int or assumed < 1):
            raise ValueError(f"assumed_output_tokens must be 1 or more, or None, not {assumed!r}")
        self.assumed_output_tokens = assumed
        self.allow_unmetered = allow_unmetered
        self._counters: dict[str, Counter] = {}
        self._spent = Decimal(0)
        self._reserved = Decimal(0)

    @property
    def spent(self) -> Decimal:
        return self._spent

    @property
    def reserved(self) -> Decimal:
        """The projected cost of the calls under way."""
        return self._reserved

    @property
    def remaining(self) -> Decimal:
        """What further calls may reserve. Below zero once calls have cost more than projected."""
        with exclusive():
            return EXACT.subtract(self.usd, EXACT.add(self._spent, self._reserved))

    def register_counter(self, model: str, counter: Counter) -> None:
        """Count this model's input tokens with `counter(request)`, in place of the estimate."""
        self._counters[model] = counter

    def _reserve(self, projection: Projection) -> None:
        with exclusive():
            if projection.cost > self.remaining:
                raise BudgetExceeded(
                    f"this call may cost ${plain(projection.cost)}, and of the "
                    f"${plain(self.usd)} budget ${plain(self._spent)} is spent and "
                    f"${plain(self._reserved)} reserved. Input: {projection.input_tokens:,} tokens "
                    f"({projection.input_method}). Output: {projection.output_tokens:,} tokens "
                    f"({projection.output_method})"
                )
            self._reserved = exact_sum((self._reserved, projection.cost))

    def _settle(self, projection: Projection, charged: Decimal) -> None:
        with exclusive():
            self._spent = exact_sum((self._spent, charged))
            self._reserved = exact_sum((self._reserved, projection.cost.copy_negate()))

    def __repr__(self) -> str:
        return f"<Budget ${plain(self._spent)} spent of ${plain(self.usd)}>"
