import json
from datetime import date
from decimal import Decimal

import pytest

import ratecard
from ratecard import PriceTable, UnknownRate
from ratecard.model.times import days_after
from support.small_feeds import TODAY, document, row, write

SIZES = [
    {"options": {"size": size}, "rates": {"per_image": price}}
    for size, price in (("256x256", "0.016"), ("1024x1024", "0.02"))
]
TOOLS = {"capabilities": {"tools": True}, "source": "litellm"}


def feed_in(folder, name="feed.json", *, ends_in=30, per_hour="0.36"):
    rows = [
        row(model, pair, seller="openai")
        for model, pair in (("small", "1/2"), ("ending", "2/4"), ("big", "3/6"), ("gone", "1/1"))
    ]
    units = [
        row("dall-e-2", {}, *SIZES, seller="openai", kind="image"),
        row("whisper-1", {"per_audio_hour": per_hour}, seller="openai", kind="audio"),
    ]
    long = {**TOOLS, "context_tokens": 200_000}
    facts = {
        "small": {**TOOLS, "context_tokens": 8000},
        "ending": {**long, "shutdown_on": days_after(TODAY, ends_in), "successor": "big"},
        "big": long,
        "gone": {**long, "shutdown_on": "2025-01-01"},
    }
    return write(folder, document(*rows, unit_prices=dict(units), facts=facts), name)


@pytest.fixture
def feed(tmp_path):
    return feed_in(tmp_path)


@pytest.fixture
def pin(cli, feed, tmp_path):
    path = tmp_path / "pin.json"
    assert cli("pin", "ending", "whisper-1", "--feed", feed, "--to", path).exit_code == 0
    return path


def test_a_missing_option_lists_the_choices(table):
    with pytest.raises(UnknownRate, match=r"size=256x256 \(0.016\); size=1024x1024 \(0.02\)"):
        table.cost("dall-e-2", {"images": 1})


def test_the_commands_take_units(cli, feed):
    counts = ("--unit", "images=3", "--option", "size=256x256")
    assert "0.048" in cli("cost", "dall-e-2", *counts, "--feed", feed).stdout
    assert "0.36" in cli("explain", "whisper-1", "--feed", feed).stdout
    assert "whisper-1" in cli("list", "--units", "--feed", feed).stdout
    log = "model,audio_seconds\nwhisper-1,90.5\n"
    assert (
        json.loads(cli("report", "--feed", feed, "--json", stdin=log).stdout)["total"] == "0.00905"
    )


def test_a_withdrawn_model_keeps_its_price():
    options = {"size": "1024x1024", "quality": "hd"}
    cost = ratecard.cost("dall-e-3", {"images": 2}, options=options, at="2026-03-01")
    assert cost.total == Decimal("0.16")


def test_a_fact_has_its_source_and_an_unknown_one_is_none(table):
    facts = table.facts("gone")
    assert (facts.shutdown_on, facts.sources["shutdown_on"]) == (date(2025, 1, 1), "litellm")
    assert (facts.successor, table.facts("whisper-1").context_tokens) == (None, None)


def test_one_command_finds_the_cheapest_live_model_with_tools_and_a_long_context(cli, feed):
    filters = ("--live", "--supports", "tools", "--min-context", "200k", "--sort", "price")
    found = json.loads(cli("list", *filters, "--feed", feed, "--json").stdout)
    assert [one["id"] for one in found] == ["ending", "big"]


def test_a_pin_carries_units_and_facts(pin):
    pinned = PriceTable.load(pin)
    assert pinned.cost("whisper-1", {"audio_seconds": 60}).total == Decimal("0.006")
    assert pinned.facts("ending").successor == "big"


@pytest.mark.parametrize(
    ("options", "code"), [((), 0), (("--shutdown-within", 29), 0), (("--shutdown-within", 30), 1)]
)
def test_a_check_names_a_shutdown_and_fails_only_when_asked(cli, feed, pin, options, code):
    result = cli("pin", "--check", "--feed", feed, "--to", pin, *options)
    assert (result.exit_code, days_after(TODAY, 30) in result.stdout) == (code, True)


def test_a_moved_shutdown_or_unit_price_is_drift(cli, feed, pin, tmp_path):
    moved = cli("diff", feed, feed_in(tmp_path, "moved.json", ends_in=10))
    assert (moved.exit_code, days_after(TODAY, 10) in moved.stdout) == (1, True)
    dearer = feed_in(tmp_path, "dearer.json", per_hour="0.5")
    assert cli("pin", "--check", "--feed", dearer, "--to", pin).exit_code == 1
