"""Whatever holds counts is priced once or is an error, and no field that bills is passed over."""

import json
from decimal import Decimal

import pytest

from ratecard import LogError
from support import logs
from support.logs import DAY, NOON, SAMPLES, codex_event, codex_session, jsonl, sheet, span, spans

USAGE = {"prompt_tokens": 1_000_000, "completion_tokens": 0}
CALL = {"timestamp": NOON, "model": "gpt-4o", **USAGE}  # 2.5
WRAPPED = {"timestamp": NOON, "model": "gpt-4o", "usage": USAGE}
NO_CACHE = dict.fromkeys(f"gen_ai.usage.cache_{x}.input_tokens" for x in ("read", "creation"))
EMBEDDING = {**NO_CACHE, "gen_ai.request.model": "gpt-4o", "gen_ai.usage.output_tokens": 0}


@pytest.fixture
def total(report, saved):
    """Give the total of these files, which must be priced in full."""

    def of(*contents, **options):
        result = report(*(saved(one, str(n)) for n, one in enumerate(contents)), **options)
        assert not result.unpriced.count, result.unpriced.to_json()
        return result.total

    return of


@pytest.mark.parametrize("name", [name for name in SAMPLES if name.endswith(".jsonl")])
def test_a_call_after_another_format_is_priced(total, name):
    _, content, amount = SAMPLES[name]
    assert (
        total(content + jsonl(CALL))
        == total(jsonl(CALL) + content)
        == Decimal(amount) + Decimal("2.5")
    )


@pytest.mark.parametrize("name", sorted({name for name, _, _ in SAMPLES.values()}))
def test_a_format_that_is_forced_drops_no_call(report, saved, name):
    result = report(saved(jsonl(CALL)), log_format=name)
    assert result.total == Decimal("2.5") or result.unpriced.count == 1


def test_a_folder_gives_rotated_logs_and_refuses_what_it_cannot_open(report, saved):
    for name in ("calls.jsonl", "calls.jsonl.1", "calls.jsonl.2026-12-19", "firehose-01"):
        folder = saved(jsonl(CALL), name).parent
    saved('Write "input_tokens": 5 in a log.', "README.md")
    saved(jsonl({"agentType": "helper", "model": "haiku"}), "agent.meta.json")
    assert (report(folder).total, report(folder).unpriced.count) == (10, 0)
    saved(b"PK\x03\x04", "march.xlsx")
    saved(jsonl(CALL), "calls.jsonl.bak")
    assert (report(folder).total, report(folder).unpriced.count) == (10, 2)


@pytest.mark.parametrize("content", ["", "\n", "[]", "model,input_tokens,output_tokens\n"])
def test_an_empty_log_is_not_free(report, saved, content):
    with pytest.raises(LogError, match="no records"):
        report(saved(content))


@pytest.mark.parametrize(
    "own",
    [
        {"response_id": "NULL"},
        {"id": "1", "role": "assistant"},
        {"id": "msg_1"},
        {"response_id": "7"},
    ],
)
def test_an_id_of_ones_own_joins_no_calls(total, own):
    assert total(sheet(CALL | own), jsonl(CALL | own), jsonl(WRAPPED | own)) == Decimal("7.5")


def test_a_providers_id_joins_calls(total):
    call = jsonl({**WRAPPED, "id": "chatcmpl-B9MHDbslfkBeAs8l4beb"})
    assert total(call, call) == Decimal("2.5")


def export(start=0, hours=24, **changed):
    start = logs.SECONDS + start * 3600
    bucket = {"start_time": start, "end_time": start + hours * 3600}
    result = {"model": "gpt-4o", "num_model_requests": 9, "input_tokens": 10**6, "output_tokens": 0}
    return logs.page(bucket, result | changed)


def test_exports_are_added_unless_they_show_the_same_use(total, report, saved):
    assert total(export(), export(input_tokens=2 * 10**6)) == Decimal("7.5")
    assert total(export(), export(input_tokens=0, output_tokens=10**6)) == Decimal("12.5")
    assert total(export(project_id="a"), export(project_id="b")) == 5
    halves = [export(hour, 1, input_tokens=500_000) for hour in (3, 4)]
    assert total(export(), "".join(halves)) == Decimal("2.5")
    (cause,) = report(saved(export(), "a"), saved(halves[0], "b")).unpriced.causes()
    assert cause.cause == "overlap"


def test_an_export_needs_its_last_page(total, run):
    first = export().replace('"has_more": false', '"has_more": true')
    assert total(first, export(24)) == total(first + export(24)) == 5
    assert (run(first).exit_code, "more pages" in run(first).stderr) == (1, True)


@pytest.mark.parametrize("operation", ["chat", "invoke_agent"])
def test_a_span_over_another_call_is_a_call_too(total, operation):
    trace = spans(span("a", operation), span("b", "embeddings", "a", **EMBEDDING))
    assert total(trace) == Decimal("0.0475")


def test_an_agent_is_known_through_spans_with_no_counts(total, run):
    step = {**span("b", "step", "a"), "attributes": []}
    assert total(spans(span("c", "chat", "b")), spans(step, span("a", "invoke_agent"))) == Decimal(
        "0.015"
    )
    larger = span("a", "invoke_agent", **{"gen_ai.usage.output_tokens": 900})
    assert "not traced" in run(spans(larger, span("b", "chat", "a"))).stderr


def test_a_span_with_counts_under_other_names_is_an_error(run):
    result = run(jsonl({"spanId": "a", "attributes": {"ai.usage.promptTokens": 9}}))
    assert (result.exit_code, "ai.usage.promptTokens" in result.stderr) == (1, True)


def test_codex_bills_fast_mode_and_compactions(total):
    def event(kind, **payload):
        return {"type": kind, "timestamp": NOON, "payload": payload}

    def settings(**tier):
        return event("event_msg", thread_settings={"model": "gpt-5", **tier})

    turn = codex_event(1, 1)
    usage = turn["payload"]["info"]["last_token_usage"]
    records = [event("token_usage_record", response_id=f"resp_{n}", usage=usage) for n in (1, 2)]
    assert total(codex_session("s", records[0], turn, records[1])) == Decimal("0.009")
    flex = codex_session("s", settings(service_tier="flex"), turn, settings(), codex_event(2, 2))
    assert total(flex) == Decimal("0.00675")
    fork = codex_session("f", codex_event(1, 5), forked_from_id="s")
    assert total(fork, codex_session("s", records[0], turn)) == Decimal("0.0045")


@pytest.mark.parametrize(
    ("record", "amount"),
    [
        ({"error": "late", "usage": None, "result": {"meta": WRAPPED}}, "2.5"),
        ({"model": "gpt-4o", "input_tokens": 0, "response": {"output_tokens": 10**6}}, "10"),
        ({**WRAPPED, "cached_tokens": 800_000}, "1.5"),
        ({**WRAPPED, "prompt_tokens": 10**6, "total_tokens": 10**6}, "2.5"),
        ({**WRAPPED, "model": "claude-sonnet-4-6", "web_searches": 10}, "3.1"),
        ({**CALL, "batch": "Y"}, "1.25"),
        ({**CALL, "metadata": {"batch": True}}, "1.25"),
        ({**CALL, "model": "gpt-5", "Service Tier": "flex"}, "0.625"),
        ({**WRAPPED, "model": "gpt-5", "request": {"service_tier": "flex"}}, "0.625"),
        ({**CALL, "batch": "WAHR"}, "1.25"),
        ({**CALL, "cache_hit": 800_000}, "1.5"),
        ({**CALL, "Cached %": 80}, "1.5"),
        ({**CALL, "platform": "ios", "provider": "OpenAI", "Input $": 2.5}, "2.5"),
        *(
            (
                {**CALL, "model": "claude-sonnet-4-5", "prompt_tokens": 1000, key: "openrouter"},
                "0.0036",
            )
            for key in ("provider", "vendor", "platform")
        ),
        (
            {
                **CALL,
                "model": "claude-sonnet-4-5",
                "prompt_tokens": 1000,
                "base_url": "https://openrouter.ai/api",
            },
            "0.0036",
        ),
    ],
)
@pytest.mark.parametrize("write", [jsonl, sheet])
def test_a_field_that_changes_the_bill_is_read(total, write, record, amount):
    assert total(write(record)) == Decimal(amount)


@pytest.mark.parametrize(
    ("record", "named"),
    [
        ({"model": "gpt-4o", "input_tokens": 9, "output_length": 9}, "output"),
        ({"model": "gpt-4o", "Input $": 2, "Output $": 9}, ""),
        ({**CALL, "batch": "later"}, "batch"),
        ({**CALL, "Cached %": 180}, "impossible counts"),
        ({**CALL, "cache_hit_rate": 0.8}, "cache_hit_rate"),
        ({**CALL, "cache_hit": True}, "cache_hit"),
        ({**WRAPPED, "tool_tokens": 77}, "tool_tokens"),
        ({**CALL, "timestamp": "01/02/2026"}, "2026-01-02 or 2026-02-01"),
        (
            {"model": "o3", **USAGE, "opened": "2025-01-01", "closed": "2026-01-01"},
            "opened, closed",
        ),
        ({**CALL, "model": "o3", "timestamp": "2025-06"}, "changed within this month"),
        ({k: v for k, v in logs.SPEND.items() if k != "metadata"}, "metadata"),
    ],
)
@pytest.mark.parametrize("write", [jsonl, sheet])
def test_a_field_that_may_change_the_bill_is_refused(run, write, record, named):
    result = run(write(record))
    assert (result.exit_code > 0, named in result.stderr) == (True, True)


def test_a_transcripts_bookkeeping_is_no_error(total):
    others = ({"type": "pr-link", "promptId": "p1"}, {"type": "cost-state", "usage_x": {"in": 9}})
    assert total(jsonl(*others, logs.turn("a"))) == Decimal("0.015")


def test_litellm_gives_the_tier(total):
    metadata = logs.SPEND["metadata"] | {"cost_breakdown": {"service_tier": "batch"}}
    assert total(jsonl(logs.SPEND | {"metadata": metadata})) == Decimal("0.0075")


@pytest.mark.parametrize(
    ("details", "amount"),
    [
        ({"input": 0, "input_modality_1": 2000, "output": 0, "output_modality_1": 100}, "0.0035"),
        (
            {"input": 0, "input_modality_1": 2000, "cached_modality_1": 8000, "output": 100},
            "0.0045",
        ),
        ({"input": 0, "input_flex": 2000, "output": 0, "output_flex": 100}, "0.00175"),
    ],
)
def test_langfuse_takes_details_out_of_their_totals(total, details, amount):
    assert total(jsonl({"model": "gpt-5", "usageDetails": details})) == Decimal(amount)


def test_a_free_variant_needs_no_row(total):
    row = {"model_permaslug": "a/gone", "variant": "free", "tokens_prompt": 9, "cost_total": 0}
    assert total(sheet(row)) == 0


@pytest.mark.parametrize("label", [{"team": "Total"}, {"team": ""}])
def test_a_row_of_totals_is_no_call(total, label):
    rows = [{"team": team, **USAGE} for team in "ab"]
    summed = {**label, "prompt_tokens": 2 * 10**6, "completion_tokens": 0}
    assert total(sheet(*rows, summed), model="gpt-4o") == 5


def test_one_file_holds_either_calls_or_sums(total):
    rows = [
        {**CALL, "model": "gpt-5.6-sol", "timestamp": DAY, "prompt_tokens": n * 100_000}
        for n in (10, 11)
    ]
    assert total(sheet(*rows)) == total(sheet(*rows[::-1])) == Decimal("10.5")
    assert total(sheet(rows[0])) == 10


def test_an_incomplete_call_stands_apart_until_an_estimate_is_asked_for(run):
    log = jsonl(CALL, {**CALL, "completion_tokens": None})
    printed = json.loads(run(log, "--json").stdout)
    assert [printed[name] for name in ("total", "incomplete_total", "unpriced_rows")] == [
        "2.5",
        "2.5",
        1,
    ]
    assert (run(log).exit_code, "known part, $2.5" in run(log).stdout) == (1, True)
    estimated = run(log, "--estimate", "--json")
    assert (estimated.exit_code, json.loads(estimated.stdout)["total"]) == (0, "5")


@pytest.mark.parametrize("field", ["prompt", "input", "timestamp", "model", "batch", "usage"])
@pytest.mark.parametrize("write", [jsonl, sheet, lambda record: f"{[*record.values()][-1]}\n"])
def test_no_prompt_is_shown(run, write, field):
    record = {"model": "gpt-4o", "output_tokens": 9, "input": 9}
    record.pop(field, None)
    result = run(write(record | {field: "my secret plan is to sell the firm"}), "--json")
    assert "secret" not in result.stdout + result.stderr
