"""Settling which of the sets in `rule_sets.json` hold for each row.

A set there has `models`, a pattern for the whole name, and may be limited to some `sellers`.
"""

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from ratecard.billing.rules import RuleSet
from ratecard.feedfile.feed import COMPANIONS
from ratecard.model.price import Json
from ratecard.model.row import Day, Row

_SOURCE: dict[str, Json] = json.loads(Path(__file__).with_name("rule_sets.json").read_bytes())
_DEFAULT = [name for name, one in _SOURCE.items() if one["models"] == ".*" and "sellers" not in one]
_NAMED_SELLERS = {seller for one in _SOURCE.values() for seller in one.get("sellers", ())}


def rules_document(rows: Mapping[str, Row], day: Day) -> Json:
    """Give `billing-rules.json`. A row that it does not list has the default sets alone."""
    settled = ((row_id, _names(row["seller"], row["model"])) for row_id, row in rows.items())
    return {
        "schema": COMPANIONS["billing_rules"].schema,
        "date": day,
        "default": _DEFAULT,
        "sets": {name: _published(name) for name in _SOURCE},
        "models": {row_id: list(names) for row_id, names in settled if names},
    }


def rule_patterns() -> Mapping[str, Json]:
    return _SOURCE


def bundled_sets(seller: str, model: str) -> dict[str, RuleSet]:
    return {name: _published(name) for name in (*_names(seller, model), *_DEFAULT)}


@cache
def _published(name: str) -> RuleSet:
    one = _SOURCE[name]
    return (
        {"rules": one["rules"], "cache": one["cache"]}
        if "cache" in one
        else {"rules": one["rules"]}
    )


def _names(seller: str, model: str) -> tuple[str, ...]:
    return _matching(seller if seller in _NAMED_SELLERS else "", model)


@lru_cache(maxsize=1 << 15)
def _matching(seller: str, model: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in _patterns(seller) if pattern.fullmatch(model))


@cache
def _patterns(seller: str) -> list[tuple[str, re.Pattern[str]]]:
    return [
        (name, re.compile(one["models"]))
        for name, one in _SOURCE.items()
        if seller in one.get("sellers", (seller,)) and name not in _DEFAULT
    ]
