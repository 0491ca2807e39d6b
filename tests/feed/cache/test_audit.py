import json
from pathlib import Path

import pytest

from support.small_feeds import HISTORY, ROWS, document, write

EXAMPLE = Path(__file__).parents[3] / "examples" / "synthetic-cache-log.jsonl"
WRITE = {"cache_write_tokens": 100_000}
HOUR_WRITE = WRITE | {"cache_write_1h_tokens": 100_000}
READ = {"input_tokens": 100_000, "cache_read_tokens": 100_000}


def call(minute, usage, version="v1", model="claude-sonnet-4-6"):
    time = {} if minute is None else {"timestamp": 1_787_000_000 + 60 * minute}
    return {**time, "model": model, "meta": {"prompt": version}, "usage": usage}


@pytest.fixture
def audit(cli, tmp_path):
    feed = write(tmp_path, document(*ROWS, history=HISTORY))

    def run(calls, *options, exit_code=0):
        log = "\n".join(map(json.dumps, calls))
        arguments = ("-", "--by", "meta.prompt", "--feed", feed, "--json", *options)
        result = cli("cache", "audit", *arguments, stdin=log)
        assert result.exit_code == exit_code
        return json.loads(result.stdout)["groups"]

    return run


def test_the_example_shows_each_verdict_and_cause(cli):
    report = json.loads(cli("cache", "audit", EXAMPLE, "--json").stdout)
    assert {
        g["version"]["prefix_version"]: (g["verdict"], g["cause"]) for g in report["groups"]
    } == {
        "support-v3": ("keep", None),
        "reports-v1": ("change the lifetime", "expiry between calls"),
        "agent-v7": ("drop", "the prompt changes often"),
        "contract-v1": ("drop", "low reuse"),
        "triage-v2": ("drop", "the prefix is too short"),
    }
    priced = json.loads(cli("report", EXAMPLE, "--json").stdout)
    assert (report["cost"], report["saved"]) == (priced["total"], priced["saved_by_caching"])
    assert "1h instead of 5m would have saved $0.315" in cli("cache", "audit", EXAMPLE).stdout


def test_the_figures(audit):
    (group,) = audit([call(0, WRITE), call(1, READ), call(2, READ), call(3, READ)])
    figures = [group[name] for name in ("hit_rate", "reads_per_write", "cost", "saved", "verdict")]
    assert figures == ["0.75", "3", "0.465", "0.735", "keep"]


@pytest.mark.parametrize(
    ("minutes", "was", "would_be", "lifetime"),
    [
        ((0, 20, 40, 200), [WRITE] * 4, [HOUR_WRITE, READ, READ, HOUR_WRITE], None),
        ((0, 20, 40, 60), [WRITE] * 4, [HOUR_WRITE, READ, READ, READ], "1h"),
        ((0, 1, 2, 3), [HOUR_WRITE, READ, READ, READ], [WRITE, READ, READ, READ], "5m"),
        ((0, 20, 40, 60), [HOUR_WRITE, READ, READ, READ], [WRITE] * 4, None),
    ],
)
def test_another_lifetime_saves_what_its_own_log_would(audit, minutes, was, would_be, lifetime):
    (group,) = audit(reversed(list(map(call, minutes, was))))
    (other,) = audit(map(call, minutes, would_be))
    assert group["better_lifetime"] == lifetime
    assert group["would_save"] == (lifetime and other["saved"])


def test_a_longer_lifetime_is_no_cure_for_a_changing_prompt(audit):
    (group,) = audit(call(minute, WRITE) for minute in (0, 1, 2, 20, 40, 60, 80, 100, 120))
    assert group["verdict"] == "drop"


@pytest.mark.parametrize(("gap", "cause"), [(1, "the prompt changes often"), (90, "low reuse")])
def test_versions_that_replace_each_other(audit, gap, cause):
    groups = audit(call(gap * number, WRITE, f"v{number}") for number in range(5))
    assert [group["cause"] for group in groups] == [cause] * 4 + ["low reuse"]


def test_a_log_without_times_claims_no_expiry(audit):
    (group,) = audit([call(None, WRITE)] * 3)
    assert (group["verdict"], group["cause"], group["saved"]) == ("drop", "low reuse", "-0.225")
    assert "cannot tell" in group["evidence"]


def test_the_margin(audit):
    calls = [call(0, WRITE), call(1, READ)]
    assert audit(calls)[0]["verdict"] == "keep"
    assert audit(calls, "--min-reads", 3)[0]["verdict"] == "drop"


def test_an_automatic_cache_s_misses_count_as_writes(audit):
    usages = [{"input_tokens": 100_000}] * 2 + [READ]
    (group,) = audit((call(n, u, model="gpt-4o") for n, u in enumerate(usages)), "--min-reads", 3)
    assert (group["reads_per_write"], group["saved"], group["verdict"]) == ("0.5", "0.125", "keep")


def test_long_prompts_that_never_touch_the_cache(audit):
    assert audit([call(0, {"input_tokens": 9000})])[0]["verdict"] == "unused"


def test_rows_that_cannot_be_priced_are_not_hidden(audit):
    calls = [call(0, WRITE), call(1, READ, model="nothing"), call(1, READ, model=[1]), "text"]
    assert [group["calls"] for group in audit(calls, exit_code=1)] == [1]


@pytest.mark.parametrize("field", ["tier", "seller", "region"])
@pytest.mark.parametrize("value", [0, False, []])
def test_a_field_that_is_not_text_is_refused_and_not_taken_as_absent(audit, field, value):
    (group,) = audit([call(0, WRITE), call(1, READ) | {field: value}], exit_code=1)
    assert group["calls"] == 1
