"""What the real captures must show, on the last day and on every day before it."""

import gc
from dataclasses import replace
from decimal import Decimal

import pytest

from ratecard_pipeline.build.readings import captured, from_disk, take
from ratecard_pipeline.reconcile.feed import reconcile
from ratecard_pipeline.store.state import State
from ratecard_sources import all_sources
from ratecard_sources.common.source import Capture
from support.claims import pair_in

SOURCES = all_sources()


@pytest.fixture(scope="module")
def states(shared):
    found = captured(shared / "captures", SOURCES)
    state, by_day = State(), {}
    gc.disable()
    for day in sorted({day for days in found.values() for day in days}):
        state = replace(state, sources=dict(state.sources))
        for name in (name for name in found if day in found[name]):
            take(state, SOURCES[name], from_disk(found[name][day], day, 1 << 26))
        by_day[day] = state = reconcile(state).state
    gc.enable()
    return by_day


@pytest.fixture(scope="module")
def last(states):
    return states["2026-12-19"]


def base_prices(state, name):
    periods = [(period["from"], pair_in(period)) for period in state.periods[name]]
    return [period for n, period in enumerate(periods) if not n or period[1] != periods[n - 1][1]]


def test_breadth_and_no_failed_source(states, last):
    assert len(last.rows) >= 10_000
    assert len({row["seller"] for row in last.rows.values()}) >= 150
    assert not any(source.error for state in states.values() for source in state.sources.values())


def test_vertex_never_takes_anthropics_haiku(states, last):
    for day, state in states.items():
        assert pair_in(state.rows["vertex/claude-3-5-haiku"]) == "1/5"
        assert day < "2025-04-19" or pair_in(state.rows["claude-3-5-haiku"]) == "0.8/4"
    assert states["2026-04-26"].rows["claude-3-5-haiku"]["status"] == "retired"
    vertex = last.rows["vertex/claude-3-5-haiku"]
    assert (vertex["status"], vertex["dissent"][0]["source"]) == ("disputed", "genai-prices")


def test_no_unit_error_is_ever_published_and_the_corrections_pass(states, last):
    for state in states.values():
        assert "embed-multilingual-light-v3.0" not in state.rows
        assert max(Decimal(row["rates"]["input"]) for row in state.rows.values()) <= 160
    assert base_prices(last, "azure/jais-30b-chat") == [("2026-12-01", "3.2/9.71")]
    assert base_prices(last, "watsonx/granite-3-8b-instruct") == [("2025-10-26", "0.2/0.2")]
    assert pair_in(last.rows["wandb/gpt-oss-120b"]) == "0.03/0.17"


def test_no_sentinel_subscription_or_per_second_price(last):
    assert not [name for name in last.rows if "whisper" in name or "-plan/" in name]
    assert "openrouter/auto" not in last.rows
    assert all(
        name.endswith("free") for name, row in last.rows.items() if row["rates"]["input"] == "0"
    )


def test_a_gateways_price_filed_under_a_lab_is_not_the_labs(last):
    assert (
        not {"gpt-oss-120b", "gpt-4o:extended", "kimi-k2", "deepseek-v3.1-terminus"}
        & last.rows.keys()
    )


def test_dated_changes(states, last):
    assert base_prices(last, "o3") == [("2025-04-19", "10/40"), ("2025-06-10", "2/8")]
    assert base_prices(last, "gpt-5.6-sol")[1:] == [("2026-08-21", "4/20"), ("2026-12-01", "5/30")]
    for state in states.values():
        assert {pair_in(period) for period in state.periods.get("claude-sonnet-5", ())} <= {"2/10"}


def test_the_last_days_hold_few_rows(states, last):
    def holds(state):
        return {name for name, row in state.rows.items() if "held" in row} | state.feed[
            "withheld"
        ].keys()

    assert len(holds(last) - holds(states["2026-12-15"])) <= 15


def test_reading_the_same_captures_a_day_later_changes_no_row(shared, last):
    state = replace(last, sources=dict(last.sources))
    capture = from_disk(shared / "captures/litellm/2026-12-19.json.gz", "2026-12-20", 1 << 26)
    take(state, SOURCES["litellm"], capture)
    quiet = reconcile(state).state
    assert (quiet.feed["date"], quiet.rows, quiet.periods) == (
        "2026-12-20",
        last.rows,
        last.periods,
    )


@pytest.mark.parametrize("page", ["anthropic-docs", "openai-docs", "gemini-docs"])
def test_the_text_models_of_each_page_are_matched(last, page):
    listed = [row for row, claim in last.sources[page].claims.items() if claim.kind == "chat"]
    assert sum(row in last.rows for row in listed) >= 0.95 * len(listed) > 0


def test_one_changed_price_on_a_page_changes_one_row_and_asks_for_review(shared, last):
    text = (shared / "captures/anthropic-docs/2026-08-21.md").read_text()
    line = next(line for line in text.splitlines() if line.startswith("| Claude Haiku 4.5"))
    changed = text.replace(line, line.replace("$5 ", "$6 "), 1).encode()
    state = replace(last, sources=dict(last.sources))
    take(state, SOURCES["anthropic-docs"], Capture("2026-08-21", {"index.md": changed}))
    rows = reconcile(state).state.rows
    assert [name for name in rows if rows[name] != last.rows[name]] == ["claude-haiku-4-5"]
    assert rows["claude-haiku-4-5"]["page_only"]["rates"]["output"] == "6"
