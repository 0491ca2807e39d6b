"""The published vectors, and the JavaScript client beside this one."""

import json
import random
from importlib.resources import files

import pytest

import ratecard
from ratecard import PriceTable, RatecardError
from ratecard.model.rates import RATES
from support.node import run_node
from support.small_feeds import write

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")

VECTORS = json.loads((files("ratecard.billing") / "conformance.json").read_bytes())
ERRORS = ("IncompleteCost", "UnknownTier", "UnknownRate", "UnknownModel", "InvalidUsage")
CONDITIONS = {
    "tier": ["batch", "batch", "flex", "priority", "fast", "standard"],
    "region": ["us", "eu", "eu-west-1", "us-east5", "apac", "global", "mars"],
    "at": [
        "2025-03-01",
        "2026-01-15",
        "2026-08-21T02:30:00Z",
        "2026-12-19T17:00:00+02:00",
        "2027-02-15",
    ],
    "strict": [True],
    "estimate": [True],
}
OPTIONS = {
    "size": ["1024x1024", "1280x720"],
    "quality": ["hd", "low", "standard"],
    "resolution": ["720p", "1080p", "1k"],
    "audio": [True, False],
}


def outcome(table, model, usage, conditions):
    try:
        cost = table.cost(model, usage, **conditions).to_json()
    except RatecardError as error:
        return {"error": next(n for n in ERRORS if isinstance(error, getattr(ratecard, n)))}
    return {
        "row_id": cost["row_id"],
        "total": cost["total"],
        "lines": [[str(cell) for cell in line.values()] for line in cost["lines"]],
        "notes": cost["note_codes"],
    }


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    return PriceTable.load(write(tmp_path_factory.mktemp("vectors"), VECTORS["feed"]))


@pytest.mark.parametrize("call", VECTORS["calls"], ids=lambda call: call["name"])
def test_each_vector(table, call):
    found = outcome(table, call["model"], call["usage"], call.get("conditions", {}))
    assert found == {
        k: call[k] for k in ("row_id", "total", "lines", "notes", "error") if k in call
    }


def rescaled(value, times):
    if type(value) is dict:
        return {name: rescaled(inner, times) for name, inner in value.items()}
    if type(value) is list:
        return [rescaled(inner, times) for inner in value]
    return value * times if type(value) is int else value


def random_calls(table, count):
    pick = random.Random(15)
    rows, units = dict(table.rows.items()), dict(table.unit_rows.items())
    varied = [name for name, row in rows.items() if "variants" in row or not row["resale"]]
    pools = [sorted(rows), varied, varied, sorted(units)]
    for _ in range(count):
        pool = pick.choice(pools)
        row_id = pick.choice(pool)
        row = (units if pool is pools[-1] else rows)[row_id]
        conditions = {k: pick.choice(v) for k, v in CONDITIONS.items() if pick.random() < 0.25}
        usage = rescaled(pick.choice(VECTORS["calls"])["usage"], pick.choice([1, 7, 311]))
        if pool is pools[-1]:
            rates = [name for one in (row, *row.get("variants", ())) for name in one["rates"]]
            usage = {RATES[pick.choice(rates)].usage_field: pick.randrange(1, 100)}
            chosen = {k: pick.choice(v) for k, v in OPTIONS.items() if pick.random() < 0.5}
            conditions["options"] = chosen
        model = pick.choice([row_id, row_id, *row.get("keys", {}).values()])
        if "aliases" in row and pick.random() < 0.2:
            model, conditions["seller"] = pick.choice(row["aliases"]), row["seller"]
        yield model, usage, conditions


def test_both_clients_agree_on_the_real_feed():
    table = PriceTable()
    calls = list(random_calls(table, 6000))
    theirs = run_node("price-calls.js", calls, files("ratecard") / "data/prices.json")
    ours = [outcome(table, *call) for call in calls]
    differing = [found for found in zip(calls, ours, theirs, strict=True) if found[1] != found[2]]
    assert not differing, f"{len(differing)} differ, such as {differing[:6]}"
    assert sum("total" in one for one in ours) > len(calls) / 2
