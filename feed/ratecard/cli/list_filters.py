"""Which rows `ratecard list` shows, and in which order."""

import re
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple, cast

import typer

from ratecard.model.facts import FactRow
from ratecard.model.price import Json, base_and_variants, price_from_json
from ratecard.model.row import Day, Row
from ratecard.wording.prices import rate_ranges

_UNKNOWN = Decimal("Infinity")


class ListedRow(NamedTuple):
    id: str
    row: Row
    facts: FactRow

    @property
    def per_token(self) -> bool:
        return "input" in self.row["rates"]

    @property
    def context(self) -> int | None:
        return self.facts.get("context_tokens") or self.facts.get("max_input_tokens")

    def has_ended(self, by: Day) -> bool:
        return "shutdown_on" in self.facts and self.facts["shutdown_on"] <= by

    def is_live(self, day: Day) -> bool:
        return self.row["status"] != "retired" and not self.has_ended(day)

    def has_all(self, fact: str, names: Sequence[str]) -> bool:
        """A row passes a filter on a fact only if that fact is known."""
        known = cast(Json, self.facts).get(fact, ())
        return all(name in known and (fact != "capabilities" or known[name]) for name in names)

    @property
    def is_free(self) -> bool:
        rates = [holder["rates"] for holder in base_and_variants(self.row)]
        amounts = [rates[0][name] for name in ("input", "output") if name in rates[0]]
        return not any(map(Decimal, amounts or (one for held in rates for one in held.values())))

    def matches(self, word: str) -> bool:
        names = (self.id, *self.row.get("aliases", ()))
        if "*" in word or "?" in word:
            return any(fnmatchcase(name.lower(), word) for name in names)
        return any(word in name.lower() for name in names)


def token_count(text: str) -> int:
    """Read `200000`, `200,000`, `200k` or `1.5M`."""
    found = re.fullmatch(r"(\d{1,12}|\d{1,3}([,_]\d{3})+)|(\d{1,9}(\.\d+)?)([km])", text.lower())
    if not found:
        raise typer.BadParameter(f"{text!r} is no number of tokens; write 200000, 200k or 1M")
    if found[1]:
        return int(found[1].replace(",", ""))
    return int(Decimal(found[3]) * (1000 if found[5] == "k" else 1_000_000))


class Order(StrEnum):
    id = "id"
    price = "price"
    input = "input"
    output = "output"
    context = "context"
    shutdown = "shutdown"

    def key(self, listed: ListedRow) -> tuple[object, ...]:
        """What is unknown comes last, and among equals a lab's own row comes first."""
        return (*self._measure(listed), "/" in listed.id, listed.id)

    def _measure(self, listed: ListedRow) -> tuple[object, ...]:
        if self is Order.id:
            return ()
        if self is Order.context:
            return (-(listed.context or 0),)
        if self is Order.shutdown:
            return "shutdown_on" not in listed.facts, listed.facts.get("shutdown_on", "")
        if not listed.per_token:  # Only prices in one unit compare.
            return min(rate_ranges(price_from_json(listed.row)).items(), default=("", ()))
        names = ("input", "output") if self is Order.price else (self.value,)
        return "", (sum(Decimal(listed.row["rates"].get(name, _UNKNOWN)) for name in names),)
