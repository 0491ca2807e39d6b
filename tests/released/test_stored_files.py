"""What users stored with releases ca61c18 and 826712c opens whole. Each wrote its own files."""

import json
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from ratecard import PriceTable
from ratecard.guard import verify_receipts
from released.guarded_call import KEY, guarded_call
from support.provider import running_provider

HERE = Path(__file__).parent
MILLION_IN = {"input_tokens": 1_000_000, "output_tokens": 0}

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(HERE / "ca61c18", tmp_path, dirs_exist_ok=True)
    shutil.copytree(HERE / "826712c", tmp_path / "826712c")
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


@pytest.mark.parametrize("release", [".", "826712c"])
@pytest.mark.parametrize("name", ["pin.json", "table.json"])
def test_saving_a_table_again_loses_nothing(release, name):
    before = PriceTable.load(f"{release}/{name}")
    before.save("again.json")
    after = PriceTable.load("again.json")
    assert read(f"{release}/{name}").keys() <= read("again.json").keys()
    for part in ("rows", "history", "unit_rows", "unit_history", "fact_rows"):
        assert getattr(after, part) == getattr(before, part)


@pytest.mark.parametrize("release", [".", "826712c"])
def test_a_pin_is_valid_and_has_not_drifted(cli, monkeypatch, release):
    monkeypatch.chdir(release)
    assert cli("validate", "pin.json").exit_code == 0
    assert cli("pin", "--check", "--to", "pin.json", "--feed", "table.json").exit_code == 0


@pytest.mark.parametrize(("release", "later"), [(".", "table.json"), ("826712c", "later.json")])
def test_the_same_feeds_give_the_same_moves(cli, release, later):
    def moves(report):
        return [(one["id"], one["type"], one.get("moves")) for one in report["changes"]]

    old = read(f"{release}/drift.json")
    result = cli("diff", f"{release}/earlier.json", f"{release}/{later}", "--json")
    new = json.loads(result.stdout)
    assert moves(new) == moves(old)
    assert [hold["id"] for hold in new["held"]] == [hold["id"] for hold in old["held"]]
    assert [h["acceptable"] for h in new["held"]] == [h["acceptable"] for h in old["held"]]


@pytest.mark.parametrize(
    ("name", "row", "cause"),
    [
        ("table.json", "gpt-4o", "reported"),  # `change` said `seller`, with no evidence
        ("826712c/later.json", "gpt-4o", "reported"),
        ("826712c/pin.json", "o3", "seller"),
    ],
)
def test_a_change_gets_its_cause(name, row, cause):
    table = PriceTable.load(name)
    last = table.periods(row)[-1]
    assert last["changed"]["cause"] == cause
    assert "change" not in last | table.rows[row]


def test_a_source_gets_its_kind_and_failure():
    document = read("826712c/table.json")
    document["sources"]["poe"] |= {"status": "failed", "error": "table shrunk from 9 rows to 1"}
    Path("failed.json").write_text(json.dumps(document))
    sources = PriceTable.load("failed.json").header["sources"]
    assert sources["anthropic-docs"]["kind"] == sources["openai-docs"]["kind"] == "page"
    assert "page" not in sources["openai-docs"]
    assert sources["poe"]["failure"] == "shrunk"


@pytest.mark.parametrize("name", ["826712c/pin.json", "826712c/table.json"])
def test_unit_prices_facts_and_rules_are_kept(name):
    table = PriceTable.load(name)
    assert table.cost("whisper-1", {"type": "duration", "seconds": 60}).total == Decimal("0.006")
    assert table.facts("o3").context_tokens == 200_000
    assert table.cost("o3", MILLION_IN, at="2025-05-01").total == 10
    assert table.feed.companion("billing_rules") == read(name)["billing_rules"]


def test_discounts_give_the_same_report(cli, monkeypatch):
    monkeypatch.chdir("826712c")
    result = cli("report", "calls.csv", "--discounts=discounts.toml", "--feed=table.json", "--json")
    report = json.loads(result.stdout)
    assert (report["list_total"], report["total"]) == ("1.375", "1.206")


def test_a_cassette_replays_and_a_chain_of_receipts_goes_on(tmp_path):
    stored = verify_receipts("receipts.jsonl", key=KEY)
    assert (stored.entries, stored.cost) == (1, Decimal("0.00213"))
    with running_provider() as provider:
        (event,) = guarded_call(provider.url, PriceTable.load("table.json"), tmp_path)
    assert (event.outcome, provider.requests) == ("replayed", [])
    assert verify_receipts("receipts.jsonl", key=KEY, head=stored.head).entries == 2
