"""A vendor's cost export beside the computed cost, by day and model."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.quote import EXACT, exact_sum
from ratecard.errors import UnknownModel
from ratecard.logs.records import Charge
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard.table import PriceTable

# Vendors bill these apart from the model that made them.
_TOOLS = {"web_search": "web search", "file_search": "file search"}
_UNSPLIT = "(not split by model)"


class Compared(NamedTuple):
    day: Day | None
    item: str  # a row's id, or what else the vendor billed
    computed: Decimal
    billed: Decimal

    @property
    def difference(self) -> Decimal:
        return exact_sum((self.billed, self.computed.copy_negate()))

    def to_json(self) -> Json:
        amounts = {
            name: plain(getattr(self, name)) for name in ("computed", "billed", "difference")
        }
        return {"day": self.day, "model": self.item, **amounts}


def item_of(charge: Charge, table: PriceTable) -> str:
    if not charge.model:
        return next(
            (tool for tool in _TOOLS.values() if tool in charge.item.lower()),
            charge.item or _UNSPLIT,
        )
    try:
        return table.resolve(charge.model, seller=charge.seller)
    except UnknownModel:
        return charge.model


class Comparison:
    def __init__(self) -> None:
        self._computed: dict[tuple[Day | None, str], Decimal] = defaultdict(Decimal)
        self._billed: dict[tuple[Day | None, str], Decimal] = defaultdict(Decimal)

    def add_computed(self, day: Day | None, row_id: str, amounts: Mapping[str, Decimal]) -> None:
        for name, amount in amounts.items():
            item = next((tool for rate, tool in _TOOLS.items() if name.startswith(rate)), row_id)
            self._computed[day, item] = EXACT.add(self._computed[day, item], amount)

    def add_billed(self, day: Day, item: str, amount: Decimal) -> None:
        self._billed[day, item] = EXACT.add(self._billed[day, item], amount)

    def lines(self) -> list[Compared]:
        """Where the export gives a day's total alone, so does the comparison."""
        sides: dict[tuple[Day | None, str], list[Decimal]] = defaultdict(
            lambda: [Decimal(0), Decimal(0)]
        )
        for side, amounts in enumerate((self._computed, self._billed)):
            for (day, item), amount in amounts.items():
                pair = sides[day, _UNSPLIT if (day, _UNSPLIT) in self._billed else item]
                pair[side] = exact_sum((pair[side], amount))
        return [
            Compared(*key, *sides[key])
            for key in sorted(sides, key=lambda key: (key[0] or "", key[1]))
        ]
