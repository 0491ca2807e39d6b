"""Ratecard: dated, sourced prices for LLM APIs.

The functions here act on one `PriceTable` that the process shares. A library can hold its own.
"""

from typing import TYPE_CHECKING

from ratecard.billing.cost import Cost, Line
from ratecard.billing.quote import Provenance, Quote
from ratecard.errors import (
    FeedError,
    IncompleteCost,
    InvalidPrice,
    InvalidUsage,
    LogError,
    RatecardError,
    StalePriceTableWarning,
    UnknownModel,
    UnknownRate,
    UnknownTier,
)
from ratecard.model.note import Note
from ratecard.table import MAX_BYTES, TIMEOUT, Location, PriceTable
from ratecard.usage.counts import Usage
from ratecard.usage.normalize import normalize_usage

if TYPE_CHECKING:
    from ratecard.billing.explain import Explanation
    from ratecard.cache import plan_cache
    from ratecard.guard import Budget, instrument
    from ratecard.logs.api import report
    from ratecard.model.facts import Facts

__all__ = [
    "Budget",
    "Cost",
    "Explanation",
    "Facts",
    "FeedError",
    "IncompleteCost",
    "InvalidPrice",
    "InvalidUsage",
    "Line",
    "LogError",
    "Note",
    "PriceTable",
    "Provenance",
    "Quote",
    "RatecardError",
    "StalePriceTableWarning",
    "UnknownModel",
    "UnknownRate",
    "UnknownTier",
    "Usage",
    "cost",
    "default_table",
    "explain",
    "facts",
    "instrument",
    "load",
    "normalize_usage",
    "plan_cache",
    "quote",
    "refresh",
    "register_alias",
    "register_model_price",
    "report",
    "save",
]

# Loaded on first use, to keep the first price quick.
_LAZY = {
    "Budget": "guard",
    "instrument": "guard",
    "plan_cache": "cache",
    "Explanation": "billing.explain",
    "Facts": "model.facts",
    "report": "logs.api",
}

_table = PriceTable()

cost = _table.cost
quote = _table.quote
explain = _table.explain
facts = _table.facts
refresh = _table.refresh
save = _table.save
register_model_price = _table.register_model_price
register_alias = _table.register_alias


def default_table() -> PriceTable:
    """Give the table that this module's functions use."""
    return _table


def load(source: Location, *, timeout: float = TIMEOUT, max_bytes: int = MAX_BYTES) -> PriceTable:
    """Switch the shared table to a feed, however old or small. Registered prices stay."""
    _table._load(source, timeout, max_bytes)
    return _table


if not TYPE_CHECKING:  # a type checker would take any misspelt name for one of these

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'ratecard' has no attribute {name!r}")
        from importlib import import_module

        from ratecard.extras import needs_full_install

        with needs_full_install(name):
            return getattr(import_module(f"ratecard.{_LAZY[name]}"), name)
