"""A vendor's cost export beside the computed cost, by day and model."""

from collections import defaultdict
from decimal import Decimal
from typing import Any, NamedTuple

from ratecard.billing.quote import exact_sum
from ratecard.logs.records import Charge
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard.table import PriceTable

# Vendors bill these apart from the model that made them.
_TOOLS = {"web_search": "web search", "file_search": "file search"}
_UNSPLIT = "(not split by model)"

Amounts = dict[tuple[Day | None, str], list[Decimal]]  # by day and item


class Compared(NamedTuple):
    day: Day | None
    item: str  # a row's id, or what else the vendor billed
    computed: Decimal
    billed: Decimal

    @property
    def difference(self) -> Decimal:
        return exact_sum((self.billed, self.computed.copy_negate()))

    def to_json(self) -> Json:
        amounts = {n: plain(getattr(self, n)) for n in ("computed", "billed", "difference")}
        return {"day": self.day, "model": self.item, **amounts}


def item_of(charge: Charge, table: PriceTable) -> str:
    tools = (tool for tool in _TOOLS.values() if tool in charge.item.lower())
    if not charge.model:
        return next(tools, charge.item or _UNSPLIT)
    match = table._current().either(charge.model, charge.seller)
    return match.row_id if match else charge.model


def item_for(rate: str, row_id: str) -> str:
    return next((tool for name, tool in _TOOLS.items() if rate.startswith(name)), row_id)


def side_by_side(computed: Amounts, billed: Amounts) -> list[Compared]:
    """Where the export gives a day's total alone, so does the comparison."""
    sides: dict[Any, tuple[list[Decimal], list[Decimal]]] = defaultdict(lambda: ([], []))
    for side, amounts in enumerate((computed, billed)):
        for (day, item), parts in amounts.items():
            sides[day, _UNSPLIT if (day, _UNSPLIT) in billed else item][side].extend(parts)
    keys = sorted(sides, key=lambda key: (key[0] or "", key[1]))
    return [Compared(*key, *map(exact_sum, sides[key])) for key in keys]
