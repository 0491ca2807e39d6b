"""Which rows `ratecard list` shows, and in which order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

import typer

from ratecard.identity.sellers import is_established
from ratecard.model.facts import FactRow
from ratecard.model.price import base_and_variants, price_from_json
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


@dataclass
class Filters:
    """A row passes a filter on a fact only if that fact is known."""

    today: Day
    words: Sequence[str]
    sellers: Sequence[str]
    statuses: Sequence[str]
    labs: bool
    established: bool
    live: bool
    paid: bool
    supports: Sequence[str]
    takes: Sequence[str]
    gives: Sequence[str]
    min_context: int | None
    min_output: int | None
    ends_by: Day | None

    def passes(self, listed: ListedRow) -> bool:
        row, facts = listed.row, listed.facts
        return (
            (not self.sellers or row["seller"] in self.sellers)
            and (not self.statuses or row["status"] in self.statuses)
            and not (self.labs and row.get("resale"))
            and (not self.established or is_established(row))
            and not (self.live and (row["status"] == "retired" or listed.has_ended(self.today)))
            and not (self.paid and _is_free(row))
            and all(facts.get("capabilities", {}).get(name) for name in self.supports)
            and all(name in facts.get("input_modalities", ()) for name in self.takes)
            and all(name in facts.get("output_modalities", ()) for name in self.gives)
            and (listed.context or 0) >= (self.min_context or 0)
            and facts.get("max_output_tokens", 0) >= (self.min_output or 0)
            and (not self.ends_by or self.today < facts.get("shutdown_on", "") <= self.ends_by)
            and all(_matches(word.lower(), listed) for word in self.words)
        )


def _is_free(row: Row) -> bool:
    rates = [holder["rates"] for holder in base_and_variants(row)]
    amounts = [rates[0][name] for name in ("input", "output") if name in rates[0]]
    return not any(map(Decimal, amounts or (one for held in rates for one in held.values())))


def _matches(word: str, listed: ListedRow) -> bool:
    names = (listed.id, *listed.row.get("aliases", ()))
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
