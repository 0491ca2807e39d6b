"""A part of the feed bills exactly as the whole does, or refuses. Seeded, on the bundled feed."""

import json
import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from ratecard import PriceTable, RatecardError, Usage, report
from ratecard.feedfile.feed import Feed
from ratecard.model.price import rates_to_json
from ratecard.pins.pins import Choice, pin_document
from ratecard.pins.upkeep import write_pin
from ratecard_pipeline.publish.subsets import smaller_feeds

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")

SUFFIXES = ("", ":nitro", ":floor", ":batch", "[1m]", "-latest")
DISCOUNTS = """
[[discount]]
seller = "anthropic"
multiplier = 0.85

[[discount]]
model = "gemini-*"
from = 2026-03-01
until = 2027-02-01
multiplier = 0.5

[[discount]]
model = "gpt-5.5"
rates = { input = 3, output = 21 }

[[discount]]
model = "o3"
until = 2025-09-01
rates = { input = 1.1, cache_read = 0.2 }
"""


@pytest.fixture(scope="module")
def whole():
    return PriceTable()


@pytest.fixture(scope="module")
def rows(whole):
    return dict(whole.unit_rows.items()) | dict(whole.rows.items())


def spellings(row):
    for name in (row["model"], *row.get("aliases", ())):
        for suffix in SUFFIXES:
            yield name + suffix, None
            yield name + suffix, row["seller"]
            yield f"{row['seller']}/{name}{suffix}", None


def a_day(chance):
    return (date(2024, 6, 1) + timedelta(chance.randrange(1100))).isoformat()


def a_call(chance):
    fresh = chance.choice([10, 150_000, 250_000, 600_000])
    read, written = chance.choice([0, 4000]), chance.choice([0, 0, 3000])
    conditions = {
        "tier": chance.choice([None, None, None, "batch", "flex", "priority"]),
        "region": chance.choice([None, None, None, "us", "eu-west-1"]),
        "at": chance.choice([None, a_day(chance), f"{a_day(chance)}T18:30:00Z"]),
    }
    return Usage(fresh + read, 700, read, written), conditions


def outcome(table, name, seller, usage, conditions):
    """Give the row that a name means and the call's total, each None if it is refused."""
    found = total = None
    try:
        found = table.resolve(name, seller=seller)
        total = table.cost(name, usage, seller=seller, **conditions).total
    except RatecardError:
        pass
    return found, total


def compare(part, whole, names, chance, *, may_refuse=False):
    priced = 0
    for name, seller in names:
        call = a_call(chance)
        found, total = outcome(part, name, seller, *call)
        if found:
            right, wanted = outcome(whole, name, seller, *call)
            assert found == right, (name, seller)
            assert total == wanted or (may_refuse and total is None), (name, seller, call)
            priced += total is not None
    return priced


def pinned(tmp_path, table, ids, **choice):
    models = dict(zip(ids, ids, strict=True))
    write_pin(pin_document(table, Choice(models, **choice)), tmp_path / "pin.json")
    return PriceTable.load(tmp_path / "pin.json")


@pytest.mark.parametrize(("seed", "history"), [(1, True), (2, True), (3, False)])
def test_a_pin(tmp_path, whole, rows, seed, history):
    chance = random.Random(seed)
    # The hard names are those that begin as another row's id does.
    stems = sorted({name.rpartition(":")[0] for name in rows} & rows.keys())
    ids = {*chance.sample(sorted(rows), 60), *chance.sample(stems, 15), "o3"}
    ids.add(chance.choice(["openrouter/deepseek-v4-flash", "poe/gpt-4o-mini"]))
    pin = pinned(tmp_path, whole, sorted(ids), history=history)
    near = [name for name in rows if name.rpartition(":")[0] in ids]
    names = [one for name in (*sorted(ids), *near) for one in spellings(rows[name])]
    assert compare(pin, whole, names, chance, may_refuse=not history) > 100
    assert all(pin.resolve(name) == name for name in ids)


@pytest.mark.parametrize("path", ["sellers/openrouter.json", "sellers/groq.json", "labs.json"])
def test_a_smaller_feed(whole, rows, path):
    document = smaller_feeds({**whole.header, "models": dict(whole.rows.items())})[path]
    part, chance = PriceTable(), random.Random(path)
    models = document.pop("models")
    part._use(Feed(document, models, whole.feed.companion))
    sample = chance.sample(sorted(models), min(len(models), 80))
    sample += chance.sample(sorted(whole.unit_rows), 40)
    names = [one for name in sample for one in spellings(rows[name])]
    assert compare(part, whole, names, chance) > 30


def test_a_flat_pin_has_the_rates_of_quote(tmp_path, whole, rows):
    chance = random.Random(4)
    rich = sorted(name for name, row in rows.items() if row.keys() & {"variants", "scheduled"})
    ids = sorted({*chance.sample(rich, 40), "gemini-3.8-flash", "deepseek-v4-flash", "whisper-1"})
    pinned(tmp_path, whole, ids, flat=True)
    flat = json.loads((tmp_path / "pin.json").read_bytes())
    assert {entry["id"] for entry in flat["prices"]} == set(flat["ids"].values()) == set(ids)
    for name, row_id in flat["ids"].items():
        assert whole.resolve(name) == row_id
    for entry in (entry for entry in flat["prices"] if entry["rates"]):
        day = entry["from"] or "2020-01-01"
        if entry["until"] and chance.random() < 0.5:
            day = (date.fromisoformat(entry["until"]) - timedelta(1)).isoformat()
        size, conditions = entry["above_tokens"] + 1, {k: entry[k] for k in ("tier", "region")}
        quote = whole.quote(entry["id"], prompt_tokens=size, at=day, **conditions)
        assert entry["rates"] == rates_to_json(quote.rates), entry


def test_a_negotiated_pin_bills_as_report_does(cli, tmp_path):
    models = ("claude-sonnet-4-5", "gemini-3.8-flash", "gemini-2.5-pro", "gpt-5.5", "o3", "gpt-4o")
    (terms := tmp_path / "discounts.toml").write_text(DISCOUNTS)
    result = cli("pin", *models, "--discounts", terms, "--to", tmp_path / "pin.json")
    assert "6 rows, 5 negotiated" in result.output
    pin, chance = PriceTable.load(tmp_path / "pin.json"), random.Random(5)
    calls, total = [], Decimal(0)
    for model in models * 40:
        fresh, read, searches = (chance.choice([0, n]) for n in (300_000, 4000, 2))
        usage = {"input_tokens": fresh + 9000, "output_tokens": 700, "cache_read_tokens": read}
        usage |= {"web_searches": searches * model.startswith(("claude", "gpt-5"))}
        tier, day = chance.choice(["standard", "batch", "flex"]), a_day(chance)
        try:
            total += pin.cost(model, usage, tier=tier, at=day).total
        except RatecardError:
            continue
        calls.append({"model": model, "usage": usage, "tier": tier, "timestamp": day})
    (log := tmp_path / "calls.jsonl").write_text("\n".join(map(json.dumps, calls)))
    assert len(calls) > 150
    assert abs(report(log, discounts=terms).total - total) < Decimal("1e-15")
