import gzip
import json
from decimal import Decimal

import pyarrow.json
import pyarrow.parquet
import pytest

import ratecard
from ratecard import LogError
from ratecard.logs.formats import NAMES
from support import logs
from support.logs import SAMPLES, codex_event, codex_session, jsonl, sheet, span, spans, turn

SAVED_AS = {
    "as it came": str.encode,
    "by Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "as UTF-16": lambda text: text.encode("utf-16"),
    "gzipped": lambda text: gzip.compress(text.encode()),
    "with Zstandard": lambda text: pyarrow.compress(text.encode(), "zstd", asbytes=True),
}
# The totals that the samples in ../shared/logs work out by hand.
SHARED_TOTALS = {
    "0.074445": ["claude-code-transcript.jsonl"],
    "0.113": ["litellm-spend-logs.jsonl", "litellm-spend-logs.csv"],
    "9.2": ["daily-totals-flat.csv"],
    "0.024": ["langchain-usage.jsonl"],
    "0.117": ["ai-sdk-usage.jsonl"],
    "0.0158": ["openai-batch-output.jsonl"],
    "0.011": ["anthropic-batch-results.jsonl"],
    "8.4": ["openai-usage-api.json", "openai-dashboard-usage.csv"],
    "8.65": ["openai-costs-api.json", "openai-dashboard-cost.csv"],
    "8.945": [
        "anthropic-usage-report.json",
        "anthropic-console-usage.csv",
        "anthropic-cost-report.json",
    ],
    "8.95": ["anthropic-console-cost.csv"],
    "0.0534": ["bedrock-invocation-log.jsonl"],
    "0.059": ["otel-genai-spans.jsonl"],
    "0.0375": ["langfuse-observations.jsonl"],
    "0.03745": ["codex-session.jsonl"],
    "0.0405": ["openrouter-activity.csv"],
}


def test_each_format_has_a_sample():
    assert {name for name, _, _ in SAMPLES.values()} == set(NAMES)


@pytest.mark.parametrize("how", SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_format_is_named_and_priced(report, saved, name, how):
    log_format, content, total = SAMPLES[name]
    result = report(saved(SAVED_AS[how](content), name))
    assert not result.unpriced.count, result.unpriced.to_json()
    assert (*result.formats.values(), result.total) == (log_format, Decimal(total))


def test_the_shared_samples_give_their_totals(shared):
    for total, names in SHARED_TOTALS.items():
        for name in names:
            result = ratecard.report(shared / "logs" / name)
            assert (name, result.total, result.unpriced.count) == (name, Decimal(total), 0)


@pytest.mark.parametrize("delimiter", ";\t")
@pytest.mark.parametrize("name", ["flat.csv", "openai-usage.csv", "anthropic-usage.csv"])
def test_another_delimiter(report, saved, name, delimiter):
    _, content, total = SAMPLES[name]
    content = content.replace("Output", "output_tokens").replace(",", delimiter)
    assert report(saved(content)).total == Decimal(total)


@pytest.mark.parametrize(
    ("name", "figure"), [("anthropic-usage.csv", "1000000"), ("openai-costs.csv", "1.25")]
)
def test_a_figure_that_is_missing_is_not_zero(report, saved, name, figure):
    assert report(saved(SAMPLES[name][1].replace(figure, ""))).unpriced.count == 1


@pytest.mark.parametrize("name", ["langfuse.jsonl", "calls.jsonl", "litellm.jsonl"])
def test_parquet(report, saved, name):
    log_format, content, total = SAMPLES[name]
    path = saved(content, name)
    pyarrow.parquet.write_table(pyarrow.json.read_json(path), path.with_suffix(".parquet"))
    result = report(path.with_suffix(".parquet"))
    assert (*result.formats.values(), result.total) == (log_format, Decimal(total))


@pytest.mark.parametrize("name", [name for name in SAMPLES if SAMPLES[name][0] != "calls"])
def test_exports_that_overlap_count_once(report, saved, name):
    _, content, total = SAMPLES[name]
    if name == "bedrock.jsonl":
        content = jsonl({**json.loads(content), "requestId": "r1"})
    assert report(saved(content, f"a-{name}"), saved(content, name)).total == Decimal(total)


def test_a_call_counts_once_with_its_final_counts_across_a_folder(report, saved):
    saved(jsonl(*(turn(f"msg_{number}", 1) for number in range(9))), "main.jsonl")
    saved(jsonl(*(turn(f"msg_{number}") for number in range(10))), "agents/replay.jsonl")
    result = report(saved("Notes", "notes.txt").parent)
    assert (result.calls, result.total) == (10, Decimal("0.15"))
    assert any("notes.txt" in note for note in result.notes)


def test_a_fork_does_not_bill_its_parents_turns_again(report, saved):
    parent = saved(codex_session("s1", codex_event(1, 1)), "a.jsonl")
    replayed = codex_session("s2", codex_event(1, 5), codex_event(2, 6), forked_from_id="s1")
    assert report(parent, saved(replayed, "b.jsonl")).calls == 2


def test_an_agents_span_counts_where_its_calls_were_not_traced(report, saved):
    assert report(saved(spans(span("a", "invoke_agent")))).total == Decimal("0.015")


def test_a_streams_chunks_are_one_call(report, saved):
    chunks = (
        {
            "responseId": "r1",
            "modelVersion": "gemini-3.8-flash",
            "usageMetadata": {"promptTokenCount": 1000, "candidatesTokenCount": output},
        }
        for output in (10, 500, 1000)
    )
    assert report(saved(jsonl(*chunks))).total == Decimal("0.005")


def test_a_sum_says_what_was_assumed(report, saved):
    (note,) = (n for n in report(saved(logs.OPENAI_USAGE)).notes if "add up" in n)
    assert "under the long-context threshold" in note


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (sheet({"model": "o3", "input_tokens": 5, "output_tokens": 1, "thought": 9}), "thought"),
        (sheet({"model": "o3", "input_tokens": 5}), "no column for output"),
        (sheet({**logs.OPENAI_DAY, **logs.OPENAI_SUM, "input_smell_tokens": 9}), "smell"),
        (jsonl({"id": "a", "model": "o3", "usage_details": {"input": 5, "odd": 9}}), "odd"),
        (jsonl(turn("a", usage={**logs.CLAUDE, "dream_tokens": 9})), "dream_tokens"),
    ],
    ids=range(5),
)
def test_a_count_that_is_not_understood_is_named(run, content, named):
    result = run(content)
    assert result.exit_code == 1
    assert named in result.stderr


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04", "Excel workbook"),
        (b"<!doctype html>", "login page"),
        (b'{"name": "settings"}', "no model, usage or token count"),
    ],
)
def test_what_is_no_log_is_refused_with_its_likely_cause(report, saved, content, cause):
    with pytest.raises(LogError, match=cause):
        report(saved(content))


def test_a_cell_of_many_lines_costs_no_row(report, saved):
    row = {"model": "o3", "input_tokens": 1_000_000, "output_tokens": 0, "note": "a,b\n" * 60_000}
    assert report(saved(sheet(row, row))).total == 4


def test_cache_audit_counts_a_call_once(cli, feed, saved):
    log = saved(jsonl(turn("a"), turn("a"), turn("b")))
    result = cli("cache", "audit", log, "--feed", feed, "--json")
    assert [group["calls"] for group in json.loads(result.stdout)["groups"]] == [2]
