"""Dates, the vendor's bill, discounts, and the same calls on another model."""

import json
from decimal import Decimal

import pytest

from ratecard import LogError
from support.logs import DAY, OPENAI_COSTS, OPENAI_USAGE, SPEND, jsonl


def call(day="2026-03-02", tokens=100_000, model="claude-sonnet-4-5", **fields):
    usage = {"input_tokens": tokens, "output_tokens": 0}
    return {"timestamp": day, "model": model, "usage": usage, **fields}


def test_since_is_the_first_day_and_until_the_first_day_after(report, saved):
    log = saved(jsonl(*(call(f"2026-03-0{day}T23:59:59Z") for day in (1, 2, 3, 4))))
    result = report(log, by="day", since="2026-03-02", until="2026-03-04")
    assert list(result.groups) == [("2026-03-02",), ("2026-03-03",)]
    with pytest.raises(LogError, match="leaves no day"):
        report(log, since=DAY, until=DAY)


def test_a_call_with_no_time_is_not_placed_by_a_guess(run):
    result = run(jsonl(call(), call(None)), "--since", DAY)
    assert (result.exit_code, "has no time" in result.stderr) == (1, True)


def test_the_bill_shows_where_it_parts_from_the_total(run, saved):
    bill = saved(OPENAI_COSTS, "costs.json")
    printed = json.loads(run(OPENAI_USAGE, "--billed", bill, "--json").stdout)
    assert [printed[name] for name in ("total", "billed", "difference")] == ["3.5", "3.85", "0.35"]
    assert [(one["day"], one["model"], one["difference"]) for one in printed["comparison"]] == [
        (DAY, "file search", "0.25"),
        (DAY, "gpt-5.6-sol", "0.1"),
    ]
    assert "file search" in run(OPENAI_USAGE, "--billed", bill).stdout


def test_usage_is_not_taken_for_a_bill(report, saved):
    with pytest.raises(LogError, match="holds usage"):
        report(saved(OPENAI_USAGE), billed=saved(jsonl(call()), "other.jsonl"))


def test_a_stated_charge_is_kept_beside_ours(report, saved):
    result = report(saved(jsonl({**SPEND, "spend": 0.5})))
    assert (result.total, result.overall.stated_total) == (Decimal("0.015"), Decimal("0.5"))
    assert any("states charges of 0.5" in note for note in result.notes)


@pytest.mark.parametrize(
    ("terms", "record", "listed", "net"),
    [
        ('seller = "anthropic"\nmultiplier = 0.8', call(), "0.3", "0.24"),
        ('seller = "openai"\nmultiplier = 0.8', call(), "0.3", "0.3"),
        ('model = "claude-*"\nmultiplier = 0.5\nfrom = 2026-03-02', call(), "0.3", "0.15"),
        ('model = "claude-*"\nmultiplier = 0.5\nuntil = 2026-03-02', call(), "0.3", "0.3"),
        ('model = "claude-sonnet-4-5"\nrates = {input = 2}', call(), "0.3", "0.2"),
        ('model = "claude-sonnet-4-5"\nrates = {input = 2}', call(tier="batch"), "0.15", "0.1"),
        ('model = "claude-sonnet-4-5"\nrates = {input = 2}', call(tokens=300_000), "1.8", "1.2"),
        (
            'multiplier = 0.9\n[[discount]]\nmodel = "claude-sonnet-4-5"\nmultiplier = 0.5',
            call(),
            "0.3",
            "0.15",
        ),
    ],
)
def test_a_discount_keeps_tiers_and_long_context(run, saved, terms, record, listed, net):
    discounts = saved(f"[[discount]]\n{terms}", "deal.toml")
    printed = json.loads(run(jsonl(record), "--discounts", discounts, "--json").stdout)
    assert (printed["list_total"], printed["total"]) == (listed, net)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("multiplier = 20", "for 20% off, write 0.8"),
        ("multipler = 0.8", "multipler"),
        ('model = "o3"\nrates = {imput = 1}', "no rate is named imput"),
        ('model = "o33"\nmultiplier = 0.8', "o33"),
        ("rates = {input = 1}", "need a model"),
        ('seller = "opnai"\nmultiplier = 0.8', "no seller is named 'opnai'"),
        ('model = "gtp-*"\nmultiplier = 0.8', "no model matches"),
        pytest.param("rates = " + "[" * 9000, "nested too deeply", id="deep"),
    ],
)
def test_a_mistake_in_the_discounts_is_named(run, saved, terms, cause):
    result = run(jsonl(call()), "--discounts", saved(f"[[discount]]\n{terms}", "deal.toml"))
    assert (result.exit_code, cause in result.stderr, result.stdout) == (2, True, "")


def test_what_if_shows_before_and_after(run):
    log = jsonl(call(tier="batch"), call(model="o3"))
    printed = json.loads(run(log, "--what-if", "claude-sonnet-4-5=gpt-4o", "--json").stdout)
    assert (printed["total"], printed["what_if_total"]) == ("0.35", "0.325")


def test_a_call_that_the_other_model_cannot_price_stays_in_the_total(report, saved):
    result = report(saved(jsonl(call(tier="batch"))), what_if={"claude-sonnet-4-5": "sonar"})
    assert (result.total, result.what_if_left_out) == (Decimal("0.15"), 1)


def test_cached_tokens_follow_an_input_rate_of_ones_own(report, saved):
    deal = saved('[[discount]]\nmodel = "gpt-4o"\nrates = {input = 0.5}', "deal.toml")
    cached = call(model="gpt-4o", tokens=10**6, cached_tokens=10**6)
    assert report(saved(jsonl(cached)), discounts=deal).total == Decimal("0.25")
