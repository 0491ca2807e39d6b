"""Settling which of the sets in `rule_sets.json` hold for each row.

A set there has `models`, a pattern for the whole name, and may be limited to some `sellers`.
"""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from ratecard.billing.rules import Rule, RuleSet
from ratecard.feedfile.feed import COMPANIONS
from ratecard.model.price import Json
from ratecard.model.row import Day, Row

WRITTEN: dict[str, Json] = json.loads(Path(__file__).with_name("rule_sets.json").read_bytes())
_DEFAULT = [name for name, one in WRITTEN.items() if one["models"] == ".*" and "sellers" not in one]
_PATTERNS = {name: re.compile(WRITTEN[name]["models"]) for name in WRITTEN if name not in _DEFAULT}
_SETS: Json = {
    name: {key: one[key] for key in ("rules", "cache") if key in one}
    for name, one in WRITTEN.items()
}
# These list every meter that is billed, so a threshold that they omit does not exist.
_FULL_CATALOGS = ("aws", "azure")


def rules_document(rows: Mapping[str, Row], day: Day) -> Json:
    """Give `billing-rules.json`. A row that it does not list has the default sets alone."""
    sets = dict(_SETS)
    models = {row_id: _names(row["seller"], row["model"]) for row_id, row in rows.items()}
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
    sizes = (one.get("above_tokens") for one in row.get("variants", ()))
    return min(filter(None, sizes), default=0)


def bundled_sets(seller: str, model: str) -> dict[str, RuleSet]:
    return {name: _SETS[name] for name in (*_names(seller, model), *_DEFAULT)}


def _names(seller: str, model: str) -> list[str]:
    return [name for name in _for_model(model) if seller in WRITTEN[name].get("sellers", (seller,))]


@lru_cache(maxsize=1 << 15)
def _for_model(model: str) -> list[str]:
    return [name for name, pattern in _PATTERNS.items() if pattern.fullmatch(model)]
