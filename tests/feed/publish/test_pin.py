import json
from decimal import Decimal

import pytest

from ratecard import FeedError, PriceTable
from ratecard.model.price import price_from_json
from support.small_feeds import document, row, variant, write
from support.tiny_source import backfilled

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")

MILLION_IN = {"prompt_tokens": 1_000_000, "completion_tokens": 0}
TEN = (
    *("gpt-4o", "gpt-4o-mini", "gpt-4.1", "gpt-5", "o3", "gemini-2.5-flash", "gemini-2.5-pro"),
    *("claude-haiku-4-5", "claude-sonnet-4-5", "claude-sonnet-4-6"),
)


def gpt(pair="2.5/10", *variants, name="gpt-4o", **fields):
    return row(name, pair, *variants, seller="openai", **fields)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "pin.json"


@pytest.fixture
def pin(cli, tmp_path, path):
    def run(rows, *args, **header):
        return cli("pin", *args, "--feed", write(tmp_path, document(*rows, **header)), "--to", path)

    return run


def test_ten_real_models_make_a_small_valid_feed_with_every_rate(cli, path):
    assert cli("pin", *TEN, "--to", path).exit_code == 0
    assert path.stat().st_size < 25_000
    assert cli("validate", path).exit_code == 0
    pinned, whole = PriceTable.load(path), PriceTable()
    for model in TEN:
        assert price_from_json(pinned.rows[model]) == price_from_json(whole.rows[model])
        for field in ("agreed_by", "source", "as_of", "status", "filled_from"):
            assert pinned.rows[model].get(field) == whole.rows[model].get(field)


def test_a_pin_names_its_snapshot_and_can_carry_history(cli, tmp_path, path):
    days = {"2025-01-01": {}, "2025-06-01": {"gpt-4o": ("openai", "3", "10")}}
    store, out = backfilled(cli, tmp_path / "store", days), tmp_path / "public"
    cli("build", "--offline", "--store", store, "--out", out, "--url", "https://prices.example")
    snapshot = json.loads((out / "prices.json").read_bytes())["snapshot"]
    for folder in (out, store):
        cli("pin", "gpt-4o", "--history", "--feed", folder / "prices.json", "--to", path)
        assert PriceTable.load(path).header["pin"]["snapshot"] == snapshot
    assert cli("pin", "--update", "--feed", out / "prices.json", "--to", path).exit_code == 0
    assert PriceTable.load(path).cost("gpt-4o", MILLION_IN, at="2025-02-01").total == Decimal("2.5")


def test_an_edit_is_refused_and_other_line_ends_are_not(pin, path):
    pin([gpt()], "gpt-4o")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert pin([gpt()], "--check").exit_code == 0
    path.write_bytes(path.read_bytes().replace(b'"2.5"', b'"0.5"'))
    with pytest.raises(FeedError, match="edited"):
        PriceTable.load(path)
    assert pin([gpt()], "--check").exit_code == pin([gpt()], "--update").exit_code == 2


@pytest.mark.parametrize(
    ("later", "code"),
    [
        ([gpt(), row("groq/a", "9/9")], 0),
        ([gpt(source="modelsdev", status="retired")], 0),
        ([gpt(name="gpt-4", aliases=["gpt-4o"])], 0),
        ([gpt("3/10", name="gpt-4", aliases=["gpt-4o"])], 1),
        ([gpt("2.5/10", variant("1/5", tier="batch"))], 1),
        ([row("azure/gpt-4o", "2.5/10")], 1),
    ],
)
def test_check_fails_only_when_a_pinned_price_moved(pin, path, later, code):
    pin([gpt(), row("groq/a", "1/1")], "gpt-4o")
    before = path.read_bytes()
    assert pin(later, "--check").exit_code == code
    assert path.read_bytes() == before


def test_update_shows_the_drift_and_rewrites_the_pin(pin, path):
    pin([gpt()], "gpt-4o")
    later = [gpt("3/10"), row("groq/a", "1/1"), row("groq/b", "1/1")]
    checked, updated = pin(later, "--check"), pin(later, "--update", "groq/a")
    assert (checked.exit_code, updated.exit_code) == (1, 0)
    assert "2.5 → 3 (+20%)" in checked.stdout
    assert checked.stdout == updated.stdout
    assert list(PriceTable.load(path).rows) == ["gpt-4o", "groq/a"]
    assert pin(later, "--check").exit_code == 0


def test_a_whole_pin_gains_new_rows_on_update(pin, path):
    pin([gpt()])
    pin([gpt(), row("groq/a", "1/1")], "--update")
    assert list(PriceTable.load(path).rows) == ["gpt-4o", "groq/a"]


@pytest.mark.parametrize(
    ("rows", "args", "header", "message"),
    [
        ([gpt()], ["gpt-4o", "gtp-5"], {}, "gtp-5"),
        ([gpt()], ["--update"], {"date": "2025-01-01"}, "older than the pin"),
        ([row("azure/gpt-4o", "1/1")], ["--update"], {}, "no longer has gpt-4o"),
        ([gpt()], ["--check", "--update"], {}, "--check takes no"),
    ],
)
def test_a_refusal_leaves_the_pin_as_it_was(pin, path, rows, args, header, message):
    pin([gpt()], "gpt-4o")
    before = path.read_bytes()
    result = pin(rows, *args, **header)
    assert (result.exit_code, message in result.output) == (2, True)
    assert path.read_bytes() == before
