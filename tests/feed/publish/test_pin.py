import json
from decimal import Decimal

import pytest

from ratecard import FeedError, PriceTable, UnknownModel, UnknownRate
from ratecard.feedfile.checksum import with_checksum
from ratecard.feedfile.layout import dump_lines
from ratecard.model.price import price_from_json
from support.small_feeds import TODAY, document, period, rates, row, variant, write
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
    assert path.stat().st_size < 50_000
    assert "with the prices of the snapshot" in cli("validate", path).output
    pinned, whole = PriceTable.load(path), PriceTable()
    for model in TEN:
        assert price_from_json(pinned.rows[model]) == price_from_json(whole.rows[model])
        for field in ("agreed_by", "source", "as_of", "status", "filled_from"):
            assert pinned.rows[model].get(field) == whole.rows[model].get(field)


def test_a_pin_names_its_snapshot_and_carries_history(cli, tmp_path, path):
    days = {"2025-01-01": {}, "2025-06-01": {"gpt-4o": ("openai", "3", "10")}}
    store, out = backfilled(cli, tmp_path / "store", days), tmp_path / "public"
    cli("build", "--offline", "--store", store, "--out", out, "--url", "https://prices.example")
    snapshot = json.loads((out / "prices.json").read_bytes())["snapshot"]
    for folder in (out, store):
        cli("pin", "gpt-4o", "--feed", folder / "prices.json", "--to", path)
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
        ([gpt(name="gpt-4.1", aliases=["gpt-4o"])], 0),
        ([gpt("3/10", name="gpt-4.1", aliases=["gpt-4o"])], 1),
        ([gpt(rates("2.5/10", cache_read=1), variant("1/5", tier="batch"))], 0),
        ([gpt("2.5/10", variant("5/15", above_tokens=100_000))], 1),
        ([gpt(scheduled=[{"from": "2099-01-01", "source": "x", "rates": rates("3/10")}])], 0),
        ([gpt(scheduled=[{"from": TODAY, "source": "x", "rates": rates("3/10")}])], 1),
        ([row("azure/gpt-4o", "2.5/10")], 1),
    ],
)
@pytest.mark.parametrize("form", [[], ["--flat"]])
def test_check_fails_only_when_a_pinned_price_moved(pin, path, later, code, form):
    pin([gpt(), row("groq/a", "1/1")], "gpt-4o", *form)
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
        ([gpt()], ["--remove", "gpt-4o"], {}, "empty"),
        ([gpt()], ["--remove", "gpt-5"], {}, "gpt-5"),
        ([gpt()], ["--discounts", "missing.toml"], {}, "missing.toml"),
    ],
)
def test_a_refusal_leaves_the_pin_as_it_was(pin, path, rows, args, header, message):
    pin([gpt()], "gpt-4o")
    before = path.read_bytes()
    result = pin(rows, *args, **header)
    assert (result.exit_code, message in result.output) == (2, True)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "content", [b'{"name": "my-package"}', b"notes", dump_lines(document(gpt()))]
)
def test_a_file_that_is_no_pin_is_never_replaced(pin, path, content):
    path.write_bytes(content)
    assert pin([gpt()], "gpt-4o").exit_code == pin([gpt()], "gpt-4o", "--update").exit_code == 2
    assert path.read_bytes() == content


def test_a_second_pin_adds_and_only_remove_drops(pin, path):
    pin([gpt(), row("groq/a", "1/1")], "gpt-4o", "--flat")
    pin([gpt(), row("groq/a", "1/1")], "groq/a")
    assert set(json.loads(path.read_bytes())["ids"].values()) == {"gpt-4o", "groq/a"}
    pin([gpt("3/10")], "--remove", "groq/a")
    table = PriceTable.load(path)
    assert (list(table.rows), table.rows["gpt-4o"]["rates"]["input"]) == (["gpt-4o"], "2.5")


def test_a_name_means_in_a_pin_what_it_means_in_the_feed(pin, path):
    hosted = [row(f"openrouter/{name}", "1/1") for name in ("gpt-4o", "acme-1")]
    rows = [gpt(), *hosted, row("openrouter/gpt-4o:nitro", "3/3")]
    pin(rows, "openrouter/gpt-4o", "acme-1")
    table = PriceTable.load(path)
    assert table.resolve("acme-1") == table.resolve("acme-1:nitro") == "openrouter/acme-1"
    for name in ("gpt-4o", "openrouter/gpt-4o:nitro", "openai/gpt-4o:nitro"):
        with pytest.raises(UnknownModel):
            table.resolve(name)


def test_a_pin_without_history_refuses_the_days_of_another_price(pin, path):
    past = {"gpt-4o": [period(None, "2025-06-01", "5/15"), period("2025-06-01", None, "2.5/10")]}
    for args in (["gpt-4o", "--no-history", "--flat"], ["--update"]):
        pin([gpt()], *args, history=past)
        table = PriceTable.load(path)
        assert not table.history
        assert table.cost("gpt-4o", MILLION_IN, at="2025-06-01").total == Decimal("2.5")
        with pytest.raises(UnknownRate, match="--history"):
            table.cost("gpt-4o", MILLION_IN, at="2025-05-31")
        assert {one["from"] for one in json.loads(path.read_bytes())["prices"]} == {"2025-06-01"}
    pin([gpt()], "--update", "--history", history=past)
    assert PriceTable.load(path).cost("gpt-4o", MILLION_IN, at="2025-05-31").total == 5


def test_check_and_update_follow_the_pin_s_own_url(cli, server, path):
    url = server.serve("/prices.json", dump_lines(document(gpt())))
    result = cli("pin", "gpt-4o", "--feed", f"{url}?token=hush", "--to", path)
    assert "hush" not in result.output + path.read_text()
    server.serve("/prices.json", dump_lines(document(gpt("3/10"))))
    codes = [
        cli("pin", word, "--to", path).exit_code for word in ("--check", "--update", "--check")
    ]
    assert codes == [1, 0, 0]


def test_an_update_rewrites_only_the_rows_that_moved(pin, path):
    pin([gpt(), row("groq/a", "1/1")], "gpt-4o", "groq/a", date="2026-01-01")
    before = path.read_text().splitlines()
    same = row("groq/a", "1/1", status="corroborated", agreed_by=["x"], first_seen="2025-02-02")
    pin([gpt("3/10"), same], "--update")
    changed = [line.split('"')[1] for line in path.read_text().splitlines() if line not in before]
    assert changed == ["date", "pin", "sha256", "gpt-4o"]


def test_negotiated_prices_follow_the_list_without_their_file(pin, path, tmp_path):
    (terms := tmp_path / "terms.toml").write_text('[[discount]]\nseller="openai"\nmultiplier=0.8')
    pin([gpt(), row("groq/a", "1/1")], "gpt-4o", "groq/a", "--discounts", terms)
    terms.unlink()
    assert pin([gpt(), row("groq/a", "1/1")], "--check").exit_code == 0
    later = [gpt(rates("5/10", cache_read=1), variant("2/4", tier="batch")), row("groq/a", "1/1")]
    assert "2 → 4 (+100%)" in pin(later, "--update").stdout
    assert ["negotiated" in one for one in PriceTable.load(path).rows.values()] == [True, False]
    pin(later, "--remove", "groq/a")
    quote = PriceTable.load(path).quote("gpt-4o", tier="batch")
    assert (quote.rate("input"), quote.rate("output")) == (Decimal("1.6"), Decimal("3.2"))
    assert "negotiated" in [note.code for note in quote.notes]


@pytest.mark.parametrize("part", ["models", "history", "prices", "billing_rules", "snapshot"])
def test_validate_finds_an_edit_that_was_sealed_again(cli, tmp_path, path, part):
    store, out = tmp_path / "store", tmp_path / "public"

    def publish(days, name):
        made = backfilled(cli, store.with_name(name), days)
        cli("build", "--offline", "--store", made, "--out", out, "--url", "http://127.0.0.1:1")

    publish({"2025-01-01": {}}, "first")
    form = ["--flat"] * (part == "prices")
    cli("pin", "gpt-4o", *form, "--feed", out / "prices.json", "--to", path)
    publish({"2025-01-01": {}, "2025-06-01": {"gpt-4o": ("openai", "3", "10")}}, "second")
    assert "with the prices" in cli("validate", path, "--against", out / "prices.json").output
    assert "NOT checked" in cli("validate", path, "--offline").output

    pinned = json.loads(path.read_bytes())
    if part == "snapshot":
        pinned["pin"]["snapshot"] = "2025-01-01-00000000"
    else:
        edited = json.dumps(pinned[part]).replace('"2.5"', '"2"').replace('"0.5"', '"0.1"')
        pinned[part] = json.loads(edited)
    path.write_bytes(dump_lines(with_checksum(pinned)))
    result = cli("validate", path, "--against", out / "prices.json")
    assert (result.exit_code, "cannot be traced" in result.output) == (1, True)


def test_a_pinned_name_that_gets_a_row_of_its_own_stays_priced(pin, path):
    dated = "gpt-4o-2024-08-06"
    pin([gpt(aliases=[dated])], dated)
    later = [gpt(), gpt("5/15", name=dated)]
    assert [pin(later, word).exit_code for word in ("--check", "--update", "--check")] == [1, 0, 0]
    assert PriceTable.load(path).cost(dated, MILLION_IN).total == 5
