"""What users stored with release ca61c18 opens whole. `make_fixtures.py` wrote these files."""

import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from ratecard import PriceTable
from ratecard.guard import verify_receipts
from released.guarded_call import KEY, guarded_call
from support.provider import running_provider

FIXTURES = Path(__file__).with_name("ca61c18")
MILLION_IN = {"input_tokens": 1_000_000, "output_tokens": 0}

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def read(path):
    return json.loads(Path(path).read_bytes())


@pytest.mark.parametrize("name", ["pin.json", "table.json", "store/prices.json"])
def test_a_table_prices_today_and_the_past(name):
    table = PriceTable.load(name)
    assert table.cost("gpt-4o", MILLION_IN).total == 2
    assert table.cost("gpt-4o", MILLION_IN, at="2026-03-10").total == Decimal("2.5")
    # The row states no batch price, so this takes the vendor's rule.
    assert table.cost("claude-sonnet-4-6", MILLION_IN, tier="batch").total == Decimal("1.5")


@pytest.mark.parametrize("name", ["pin.json", "table.json"])
def test_saving_a_table_again_loses_nothing(name):
    PriceTable.load(name).save("again.json")
    before, after = read(name), read("again.json")
    kept = before.keys() - {"sha256"}
    assert {field: after[field] for field in kept} == {field: before[field] for field in kept}


def test_a_pin_is_valid_and_has_not_drifted(cli):
    assert cli("validate", "pin.json").exit_code == 0
    assert cli("pin", "--check", "--to", "pin.json", "--feed", "table.json").exit_code == 0


def test_a_store_keeps_its_prices_history_and_reviews(cli):
    def prices(holder):
        return holder["rates"], holder.get("variants")

    assert cli("build", "--offline", "--store", "store", "--out", "public").exit_code == 0
    rows, old_rows = (read(f"{f}/prices.json")["models"] for f in ("public", FIXTURES / "store"))
    assert {name: prices(rows[name]) for name in old_rows} == {
        name: prices(row) for name, row in old_rows.items()
    }
    history = read("public/history.json")["models"]
    for name, periods in read(FIXTURES / "store/history.json")["models"].items():
        assert [(p["from"], *prices(p)) for p in history[name]] == [
            (p["from"], *prices(p)) for p in periods
        ]
    assert rows["acme/acme-1"]["correction"]["reason"] == "No source lists it."
    assert rows["claude-haiku-4-5"]["status"] == "held"
    assert rows["groq/qwen3-32b"]["status"] != "held"
    assert rows["groq/llama-3.3-70b"]["status"] == "disputed"
    assert [entry.get("settled") for entry in rows["gpt-4o-mini"]["dissent"]] == [True]


def test_a_stored_hold_can_be_accepted(cli):
    assert cli("accept", "claude-haiku-4-5", "--store", "store").exit_code == 0
    assert read("store/prices.json")["models"]["claude-haiku-4-5"]["rates"]["input"] == "10"


def test_the_same_feeds_give_the_same_drift(cli):
    def holds_all(new, old):
        if isinstance(old, dict):
            return all(key in new and holds_all(new[key], old[key]) for key in old)
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds_all, new, old))
        return new == old

    result = cli("diff", "earlier.json", "table.json", "--json")
    assert holds_all(json.loads(result.stdout), read("drift.json")), result.stdout


def test_a_cassette_replays_and_a_chain_of_receipts_goes_on(tmp_path):
    stored = verify_receipts("receipts.jsonl", key=KEY)
    assert (stored.entries, stored.cost) == (1, Decimal("0.00213"))
    with running_provider() as provider:
        (event,) = guarded_call(provider.url, PriceTable.load("table.json"), tmp_path)
    assert (event.outcome, provider.requests) == ("replayed", [])
    assert verify_receipts("receipts.jsonl", key=KEY, head=stored.head).entries == 2
