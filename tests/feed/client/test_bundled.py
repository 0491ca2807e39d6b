"""Real bills on the bundled feed, each at a past date so that later prices do not move it."""

import subprocess
import sys

import pytest

import ratecard
from ratecard import PriceTable, Usage

AUGUST = "2026-08-15"


@pytest.mark.parametrize(
    ("model", "usage", "options", "total"),
    [
        ("claude-sonnet-4-6", Usage(1800, 200, 800, 300), {}, "0.007365"),
        ("gpt-4o", {"prompt_tokens": 21, "completion_tokens": 5}, {}, "0.0001025"),
        ("claude-sonnet-4-6", {"input_tokens": 19, "output_tokens": 8}, {}, "0.000177"),
        ("claude-3-5-haiku", Usage(100_000, cache_read_tokens=100_000), {}, "0.008"),
        ("o3", Usage(100_000), {"at": "2025-06-01"}, "1"),
        ("o3", Usage(100_000), {"at": "2025-06-20"}, "0.2"),
        (
            "claude-sonnet-4-5",
            {"input_tokens": 10, "cache_creation_input_tokens": 10_000, "output_tokens": 100},
            {},
            "0.03903",
        ),
        (
            "gemini-2.5-flash",
            {"promptTokenCount": 10_000, "cachedContentTokenCount": 8000},
            {},
            "0.00084",
        ),
        (
            "claude-sonnet-4-5",
            Usage(cache_write_tokens=40_000, cache_write_1h_tokens=30_000),
            {},
            "0.2175",
        ),
        ("gemini-2.5-pro", Usage(210_000, 1000), {}, "0.54"),
        (
            "gemini-2.5-flash",
            {"promptTokenCount": 1000, "candidatesTokenCount": 100, "thoughtsTokenCount": 900},
            {},
            "0.0028",
        ),
        ("gpt-5", Usage(8000, 1000), {"tier": "flex"}, "0.01"),
        ("us.anthropic.claude-sonnet-4-6", Usage(100_000), {}, "0.33"),
        ("global.anthropic.claude-sonnet-4-6", Usage(100_000), {}, "0.3"),
    ],
)
def test_known_bills(model, usage, options, total):
    assert str(ratecard.cost(model, usage, **{"at": AUGUST, **options}).total) == total


def test_the_bundled_feed_passes_the_checks_on_a_loaded_one(tmp_path):
    PriceTable().save(tmp_path / "saved.json")
    saved = PriceTable.load(tmp_path / "saved.json")
    assert saved.rows == dict(PriceTable().rows.items())
    assert saved.cost("o3", Usage(100_000), at="2025-06-01").total == 1


def test_pricing_loads_no_third_party_package_and_no_network_code():
    script = (
        "import sys; before = set(sys.modules); import ratecard;"
        "ratecard.cost('gpt-4o-2024-08-06', {'input_tokens': 1}, at='2025-06-01').notes;"
        "loaded = {name.partition('.')[0] for name in set(sys.modules) - before};"
        "print(*loaded - (sys.stdlib_module_names - {'socket'}))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "ratecard\n"


@pytest.mark.parametrize(
    ("model", "day", "rate", "charged"),
    [
        ("gpt-5.5-pro", "2026-07-15", "input", "30"),
        ("command-r7b-12-2024", "2025-06-01", "input", "0.0375"),
        ("gemini-2.5-flash-native-audio-preview-09-2025", "2025-12-07", "input", "0.5"),
        ("o1-mini", "2025-02-15", "input", "1.1"),
        ("gpt-4o-audio-preview-2024-12-17", "2025-03-01", "input_audio", "40"),
        ("gpt-4.1", "2026-12-10", "web_search_per_call", "0.01"),
        ("gpt-4o-mini", "2025-08-15", "web_search_per_call", "0.01"),
    ],
)
def test_history_has_what_was_charged_where_an_aggregator_slipped(model, day, rate, charged):
    assert str(PriceTable().quote(model, at=day).rate(rate)) == charged
