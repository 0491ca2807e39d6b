"""Settling which of the sets in `rule_sets.json` hold for each row.

A set there has `models`, a pattern for the whole name, and may be limited to some `sellers`.
"""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path

from ratecard.billing.rules import Rule, RuleSet
from ratecard.feedfile.feed import COMPANIONS
from ratecard.model.price import Json
from ratecard.model.row import Day, Row

_SOURCE: dict[str, Json] = json.loads(Path(__file__).with_name("rule_sets.json").read_bytes())
_DEFAULT = [name for name, one in _SOURCE.items() if one["models"] == ".*" and "sellers" not in one]
_NAMED_SELLERS = {seller for one in _SOURCE.values() for seller in one.get("sellers", ())}
# These list every meter that is billed, so a threshold that they omit does not exist.
_FULL_CATALOGS = ("aws", "azure")


def rules_document(rows: Mapping[str, Row], day: Day) -> Json:
    """Give `billing-rules.json`. A row that it does not list has the default sets alone."""
    sets = {name: _published(name) for name in _SOURCE}
    models = {row_id: list(_names(row["seller"], row["model"])) for row_id, row in rows.items()}
    for row_id, row in rows.items():
        if size := _labs_threshold(row, rows.get(row["model"])):
            says = f"the model's lab charges more above {size:,} tokens, and this host may too"
            rule = Rule(kind="threshold", subject="long_context", value=str(size), says=says)
            sets[f"lab-threshold-{size}"] = {"rules": [{**rule, "assumed": True}]}
            models[row_id].append(f"lab-threshold-{size}")
    return {
        "schema": COMPANIONS["billing_rules"].schema,
        "date": day,
        "default": _DEFAULT,
        "sets": sets,
        "models": {row_id: names for row_id, names in models.items() if names},
    }


def _labs_threshold(row: Row, labs: Row | None) -> int:
    """Give the threshold that a host's row lacks, if its price is the lab's or a multiple of it."""
    if not labs or not row.get("resale") or row["source"] in _FULL_CATALOGS or _threshold(row):
        return 0
    ours, theirs = (
        Fraction(one["rates"].get("input", 0)) * Fraction(other["rates"].get("output", 0))
        for one, other in ((row, labs), (labs, row))
    )
    return _threshold(labs) if abs(ours - theirs) * 50 < ours else 0


def _threshold(row: Row) -> int:
    return min(
        filter(None, (one.get("above_tokens") for one in row.get("variants", ()))), default=0
    )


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
