import decimal
import json
import pickle
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ratecard import IncompleteCost, InvalidUsage, UnknownRate, UnknownTier, Usage
from support.small_feeds import period, rates, row, table_of, variant

M = 1_000_000
SONNET = "claude-sonnet-4-5"


def anthropic(fresh=0, output=0, read=0, written=0, **more):
    return {
        "input_tokens": fresh,
        "output_tokens": output,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": written,
        **more,
    }


def audio(count):
    return [{"modality": "AUDIO", "tokenCount": count}]


HOUR = {"ephemeral_5m_input_tokens": 10_000, "ephemeral_1h_input_tokens": 30_000}
STATED = [
    (SONNET, anthropic(10, 100, written=10_000), {}, "0.03903"),
    (SONNET, anthropic(written=40_000, cache_creation=HOUR), {}, "0.2175"),
    (SONNET, anthropic(1000, server_tool_use={"web_search_requests": 3}), {}, "0.033"),
    (SONNET, anthropic(1000, 1000, service_tier="batch"), {}, "0.009"),
    (SONNET, anthropic(1000, 1000, service_tier="standard"), {"tier": "batch"}, "0.009"),
    (SONNET, anthropic(200_000, 100_000), {}, "2.1"),
    (SONNET, anthropic(1, 1000, 100_000, 100_000), {}, "0.832506"),
    ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", Usage(M, 0, M // 2), {}, "1.815"),
    ("global.anthropic.claude-sonnet-4-5-20250929-v1:0", Usage(M), {}, "3"),
    ("bedrock/claude-sonnet-4-5", Usage(M), {"region": "ap-south-1"}, "3.3"),
    ("bedrock/claude-sonnet-4-5", Usage(M), {"region": "us-gov-west-1"}, "3.6"),
    ("eu.amazon.nova-pro-v1:0", Usage(M), {}, "1"),
    ("azure/gpt-4o", Usage(M), {"region": "swedencentral"}, "2.75"),
    ("gpt-4o", {"prompt_tokens": 21, "completion_tokens": 5}, {}, "0.0001025"),
    ("gpt-5", Usage(8000, 1000), {"tier": "flex"}, "0.01"),
    ("gpt-5", Usage(M), {"tier": "fast"}, "2.5"),
    ("gpt-5", Usage(M, 0, M), {"tier": "batch"}, "0.0625"),
    ("gpt-5", {"usage": {"prompt_tokens": M}, "service_tier": "default"}, {"tier": "fast"}, "1.25"),
    (
        "gpt-5",
        {
            "usage": {"input_tokens": 0, "output_tokens": 0},
            "output": [
                {"type": "web_search_call", "action": {"type": "search"}},
                {"type": "web_search_call", "action": {"type": "open_page"}},
            ],
        },
        {},
        "0.01",
    ),
    (
        "gpt-audio",
        {
            "prompt_tokens": 1000,
            "completion_tokens": 500,
            "prompt_tokens_details": {"audio_tokens": 600},
            "completion_tokens_details": {"audio_tokens": 400},
        },
        {},
        "0.0468",
    ),
    ("text-embedding-3-small", {"prompt_tokens": M, "total_tokens": M}, {}, "0.02"),
    (
        "gemini-2.5-flash",
        {"promptTokenCount": 10_000, "cachedContentTokenCount": 8000},
        {},
        "0.00084",
    ),
    (
        "gemini-2.5-flash",
        {"promptTokenCount": 1000, "candidatesTokenCount": 100, "thoughtsTokenCount": 900},
        {},
        "0.0028",
    ),
    ("gemini-2.5-flash", Usage(0, M, reasoning_tokens=M), {"tier": "batch"}, "1.25"),
    (
        "gemini-2.5-flash",
        {
            "promptTokenCount": 10_000,
            "cachedContentTokenCount": 4000,
            "promptTokensDetails": audio(5000),
            "cacheTokensDetails": audio(3000),
        },
        {},
        "0.00353",
    ),
    ("gemini-2.5-pro", Usage(210_000, 1000), {}, "0.54"),
    ("gemini-2.5-pro", Usage(cache_storage_token_hours=2 * M), {}, "9"),
    ("deepseek-v4-pro", Usage(M), {"at": "2026-08-17T09:59:59Z"}, "1.32"),
    ("deepseek-v4-pro", Usage(M), {"at": "2026-08-17T10:00:00Z"}, "0.66"),
    ("deepseek-v4-pro", Usage(M), {"at": "2026-08-17T17:00:00+08:00"}, "1.32"),
    ("deepseek-v4-pro", Usage(M), {"at": "2026-08-16T12:00:00Z"}, "1.32"),
    ("sonar", Usage(1000, 1000), {}, "0.007"),
    ("o3", Usage(100_000), {"at": "2025-06-01"}, "1"),
    ("o3", Usage(100_000), {"at": date(2025, 6, 10)}, "0.2"),
    ("o3", Usage(100_000), {"at": 1749513599}, "1"),
    ("o3", Usage(100_000), {"at": 1749513600_000}, "0.2"),
    ("o3", Usage(100_000), {"at": datetime(2025, 6, 10, tzinfo=timezone(timedelta(hours=2)))}, "1"),
]
ASSUMED = [
    (SONNET, anthropic(read=100_000), {"tier": "batch"}, "0.015", "cache_read rate 0.15"),
    (SONNET, anthropic(M, M), {"tier": "batch"}, "14.25", "stacks"),
    (SONNET, Usage(cache_write_tokens=M, cache_write_1h_tokens=M), {"tier": "batch"}, "6", "1h"),
    ("claude-sonnet-4-6", anthropic(M, 0, M, inference_geo="us"), {}, "3.63", "1.1×"),
    ("claude-opus-5", anthropic(read=M, speed="fast", inference_geo="us"), {}, "1.1", "fast mode"),
    ("claude-opus-5", Usage(web_searches=2), {"tier": "batch"}, "0.02", "per 1,000"),
    ("vertex/claude-sonnet-4-5", Usage(1000), {"region": "us-east5"}, "0.0033", "regional"),
    ("us.amazon.nova-pro-v1:0", Usage(M), {}, "0.8", "no price is listed for region us"),
    ("gpt-4o", Usage(M, 0, M), {"tier": "batch"}, "1.25", "no cache discount"),
    ("gpt-5.6-sol", Usage(1000, 0, 1000), {"tier": "batch"}, "0.00025", "half price"),
    ("gpt-4o", Usage(cache_write_tokens=M), {}, "2.5", "nothing extra"),
    ("gpt-5", Usage(M, 0, M), {"tier": "flex"}, "0.0625", "like input"),
    ("gpt-5.6-sol", Usage(M, M, M), {"tier": "flex"}, "23", "derived"),
    (
        "gpt-5.6-sol",
        {
            "input_tokens": 3000,
            "input_tokens_details": {
                "cache_write_tokens": 3000,
                "cache_write_tokens_details": {"ttl_30m_tokens": 1000, "ttl_12h_tokens": 2000},
            },
        },
        {},
        "0.03125",
        "12-hour",
    ),
    ("gemini-2.5-flash", Usage(M, 0, M), {"tier": "batch"}, "0.03", "keeps the standard"),
    ("gemini-2.5-pro", Usage(M, 0, M), {"tier": "batch"}, "0.25", "keeps the standard"),
    ("gemini-3.8-flash", Usage(M, 0, M), {"tier": "batch"}, "0.05", "half price"),
    ("gemini-3.8-flash", {"promptTokenCount": 0, "toolUsePromptTokenCount": M}, {}, "1", "tool"),
    ("groq/compound", Usage(M, 0, M), {}, "1", "no cache discount"),
    ("deepseek-v4-pro", Usage(M), {"at": "2026-08-17"}, "1.32", "peak rates"),
    ("o3", Usage(100_000), {"at": "2024-01-01"}, "1", "earliest price"),
]


@pytest.mark.parametrize(("model", "usage", "options", "total"), STATED)
def test_stated_rates_need_no_assumption(table, model, usage, options, total):
    cost = table.cost(model, usage, strict=True, **options)
    assert str(cost.total) == total
    assert sum(line.amount for line in cost.lines) == cost.total


@pytest.mark.parametrize(("model", "usage", "options", "total", "note"), ASSUMED)
def test_an_assumption_is_noted_and_strict_refuses_it(table, model, usage, options, total, note):
    cost = table.cost(model, usage, **options)
    assert cost.total == Decimal(total)
    assert note in " ".join(cost.notes)
    with pytest.raises(UnknownRate, match=note):
        table.cost(model, usage, strict=True, **options)


@pytest.mark.parametrize(
    ("model", "usage", "options", "error", "cause"),
    [
        (SONNET, Usage(1), {"tier": "flex"}, UnknownTier, "It has standard, batch"),
        (SONNET, Usage(1, tier="priority"), {}, UnknownTier, "priority"),
        (SONNET, Usage(1), {"region": "narnia"}, UnknownRate, "unknown region"),
        (SONNET, Usage(1), {"at": "06/01/2026"}, InvalidUsage, "cannot read the time"),
        (SONNET, Usage(1), {"at": 2026}, InvalidUsage, "cannot read the time"),
        ("bedrock/claude-sonnet-4-5", Usage(9, 0, 9), {"tier": "batch"}, UnknownRate, "no caching"),
        ("gpt-4o", Usage(9, input_audio_tokens=9), {}, UnknownRate, "no input_audio rate"),
        ("gpt-4o", Usage(web_searches=1), {}, UnknownRate, "no web_search_per_call"),
        ("gpt-5", Usage(0, 0, 0, 9, cache_write_1h_tokens=9), {}, UnknownRate, "cache_write_1h"),
        ("text-embedding-3-small", Usage(1, 1), {}, UnknownRate, "no output rate"),
    ],
)
def test_what_cannot_be_priced_raises(table, model, usage, options, error, cause):
    with pytest.raises(error, match=cause):
        table.cost(model, usage, **options)


def test_each_iteration_is_billed_with_its_own_threshold_and_model(table):
    steps = [
        {"type": "compaction", **anthropic(180_000, 3500)},
        {"type": "message", **anthropic(23_000, 1000)},
        {"type": "advisor_message", "model": "claude-opus-5", **anthropic(1000, 100)},
    ]
    cost = table.cost(SONNET, anthropic(23_000, 1000, iterations=steps))
    assert cost.total == Decimal("0.5925") + Decimal("0.084") + Decimal("0.0075")
    assert (cost.row_id, cost.usage.input_tokens) == (SONNET, 204_000)


def test_the_highest_threshold_passed_applies(tmp_path):
    steps = variant("2/2", above_tokens=32_000), variant("3/3", above_tokens=128_000)
    table = table_of(tmp_path, row("a/b", "1/1", *steps))
    sizes = (32_000, 32_001, 128_000, 128_001)
    assert [table.quote("a/b", prompt_tokens=n).rate("input") for n in sizes] == [1, 2, 2, 3]


def test_a_base_regions_tiers_stand_in_like_its_base_rates(tmp_path):
    regional = variant("2/2", region="us"), variant("1/1", region="us", tier="batch")
    quote = table_of(tmp_path, row("a/b", "2/2", *regional, base_region="us")).quote(
        "a/b", tier="batch"
    )
    assert (quote.rate("input"), "price in us" in quote.notes[-1]) == (1, True)


def test_a_tier_other_than_the_one_asked_for_is_noted(table):
    assert (
        "billed as standard" in table.cost("gpt-5", Usage(1, tier="default"), tier="flex").notes[0]
    )
    assert "as asked" in table.cost("gpt-5", Usage(1, tier="standard"), tier="batch").notes[0]


def test_a_feed_without_history_says_so(tmp_path):
    cost = table_of(tmp_path, row("a/b", "1/1")).cost("a/b", Usage(M), at="2025-01-01")
    assert "no history" in cost.notes[0]


def test_an_announced_price_begins_at_midnight_in_a_running_program(tmp_path, monkeypatch):
    due = [{"from": "2999-01-01", "source": "litellm", "rates": rates("3/15")}]
    table = table_of(tmp_path, row("a/b", "2/10", scheduled=due))
    assert table.cost("a/b", Usage(M)).total == 2
    monkeypatch.setattr("ratecard.table.today", lambda: "2999-01-01")
    monkeypatch.setattr("ratecard.table.time", datetime(2999, 1, 1, tzinfo=UTC).timestamp)
    cost = table.cost("a/b", Usage(M), strict=True)
    assert (cost.total, table.quote("a/b").rate("output")) == (3, 15)
    assert cost.provenance[2:5] == ("litellm", "announced", "2999-01-01")


def test_a_call_with_no_time_pays_the_present_hours_rate(tmp_path):
    always = [{"days": [1, 2, 3, 4, 5, 6, 7], "hours": ["00:00-24:00"]}]
    table = table_of(tmp_path, row("a/b", "2/10", variant("1/5", windows=always)))
    assert table.cost("a/b", Usage(M), strict=True).total == 1
    assert table.quote("a/b").rate("input") == 2


def test_an_incomplete_cost_has_the_known_part(table):
    usage = {"prompt_tokens": M, "completion_tokens": None}
    with pytest.raises(IncompleteCost, match=r"null or empty.*\$2, ") as caught:
        table.cost("o3", usage)
    known = pickle.loads(pickle.dumps(caught.value)).known
    assert known.to_json() == table.cost("o3", usage, estimate=True).to_json()
    assert (known.total, [note.code for note in known.missing]) == (2, ["no_output"])


def test_a_usage_built_with_none_is_not_free(table):
    with pytest.raises(IncompleteCost):
        table.cost("o3", Usage(1, None))
    with pytest.raises(InvalidUsage, match="null"):
        table.cost("o3", Usage(None, 1))


def test_a_registered_price_outranks_the_seller_that_a_response_names(tmp_path):
    labs = row("gpt-4o", "2.5/10", seller="openai", aliases=["gpt-4o-2024-08-06"])
    table = table_of(tmp_path, labs, row("azure/gpt-4o", "3/12"))
    response = {"prompt_filter_results": [{}], "usage": {"prompt_tokens": M}}
    assert table.cost("gpt-4o-2024-08-06", response).total == 3
    table.register_model_price("gpt-4o", input=1, output=4)
    assert table.cost("gpt-4o-2024-08-06", response).total == 1


def test_the_command_needs_estimate_for_an_incomplete_cost(cli):
    call = ("cost", "mistral-large", "--input", "1000", "--web-searches", "1", "--json")
    refused = cli(*call)
    assert (refused.exit_code, "incomplete" in refused.stderr) == (1, True)
    assert json.loads(cli(*call, "--estimate").stdout)["complete"] is False


@pytest.mark.parametrize(
    "usage",
    [
        "my secret plan",
        {"input_tokens": "my secret plan"},
        {"input_tokens": ["my secret plan"]},
        {"input_tokens": 1, "cost": "my secret plan"},
        {"prompt_tokens": 1, "prompt_tokens_details": "my secret plan"},
        {"usage": {"input_tokens": 1}, "service_tier": ["my secret plan"]},
    ],
)
def test_an_error_quotes_no_text(table, usage):
    with pytest.raises(InvalidUsage) as caught:
        table.cost("o3", usage)
    assert "secret" not in str(caught.value)


def test_provenance_has_the_evidence_for_the_price_in_force(tmp_path):
    agreed = {"source": "litellm", "on": "2026-01-01"}
    evidence = {"as_of_basis": "observed", "cites": "https://example.com/", "seller_agreed": agreed}
    periods = [
        period("2025-01-01", "2025-06-01", "4/9", basis="effective"),
        period("2025-06-01", None, "2/10"),
    ]
    table = table_of(tmp_path, row("a/b", "2/10", **evidence), history={"a/b": periods})
    now, then = (table.quote("a/b", at=at).provenance for at in (None, "2025-02-01"))
    assert now[-3:] == tuple(evidence.values())
    assert then[-3:] == ("effective", None, None)
    assert len({now, then}) == 2


def test_a_quote_tells_stated_rates_from_derived_ones(table):
    quote = table.quote(SONNET, tier="batch")
    assert quote.rates["cache_write_1h"] == 3
    assert set(quote.derived) >= {"cache_read", "cache_write"}
    assert "input" not in quote.derived


def test_a_cost_carries_its_provenance(table):
    provenance = table.cost("o3", Usage(1), at="2025-06-01").provenance
    assert provenance[:5] == ("o3", "openai", "litellm", "past", "2025-04-16")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(0, 10**12), min_size=5, max_size=5), st.sampled_from([None, "batch"]))
def test_the_total_is_the_sum_of_its_lines_in_any_decimal_context(table, counts, tier):
    fresh, read, written, text, reasoning = counts
    usage = Usage(fresh + read, text + reasoning, read, written, reasoning)
    with decimal.localcontext(prec=2, traps=[decimal.Inexact]):
        cost = table.cost(SONNET, usage, tier=tier)
        lines = cost.lines
    with decimal.localcontext(prec=60):
        assert cost.total == sum(line.count * line.rate for line in lines) / M
