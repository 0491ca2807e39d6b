import json
import random
from decimal import Decimal, localcontext

import pytest

from ratecard import InvalidUsage, Usage
from ratecard.cache import plan_cache
from support.small_feeds import ROWS, rates, row, table_of

WORK = {"prefix": 100_000, "calls": 10, "output": 0}


@pytest.fixture
def table(tmp_path):
    vertex = row("vertex/gemini-2.5-pro", rates("1.25/10", cache_read="0.125"))
    return table_of(tmp_path, *ROWS, vertex)


@pytest.fixture
def plan(table):
    return lambda model="claude-sonnet-4-6", **given: plan_cache(model, table=table, **WORK | given)


def test_the_worked_example(cli):
    command = "cache plan claude-opus-4-7 --prefix 100000 --calls 500 --output 1000 --at 2026-08-25"
    arguments = f"{command} --input-rate 15 --output-rate 75".split()
    (found,) = json.loads(cli(*arguments, "--json").stdout)["plans"]
    totals = {option["name"]: option["total"] for option in found["options"]}
    assert [totals[name] for name in ("no cache", "cache 5m", "batch + cache 5m")] == [
        "787.5",
        "114.225",
        "57.1125",
    ]
    assert (found["best"], found["best_in_batch"]) == ("cache 5m", "batch + cache 5m")
    text = cli(*arguments).stdout
    assert all(part in text for part in ("14.5%", "7.3%", "92.7%", "1.875 (100,000 cache_write"))


@pytest.mark.parametrize(("name", "needed"), [("cache 5m", 1), ("cache 1h", 2)])
def test_break_even_is_where_the_saving_turns(plan, name, needed):
    assert plan()[name].reads_needed == needed
    assert plan(calls=needed)[name].saving < 0 < plan(calls=needed + 1)[name].saving


def test_a_margin_changes_the_advice_and_no_figure(plan):
    assert plan(calls=3).best().name == "cache 5m"
    assert plan(calls=3, min_reads=3).best().name == "no cache"
    assert plan(calls=4, min_reads=3).best().name == "cache 5m"
    assert plan("gpt-4o", calls=2, min_reads=3).best().name == "cache 5m"


@pytest.mark.parametrize("model", ["claude-sonnet-4-5", "gpt-5.6-sol"])
@pytest.mark.parametrize("prefix", [5000, 300_000])
def test_a_plan_is_the_sum_of_its_calls(plan, table, model, prefix):
    first = table.cost(model, Usage(70, 9, cache_write_tokens=prefix)).total
    later = table.cost(model, Usage(prefix + 70, 9, cache_read_tokens=prefix)).total
    with localcontext(prec=2):
        found = plan(model, prefix=prefix, fresh=70, output=9, variants=2)
    assert found.options[1].total == 2 * first + 8 * later


def test_expiry_agrees_with_a_simulation(plan):
    chance, now, last_used, writes = random.Random(1), 0, {}, 0
    for _ in range(20_000):
        now += chance.expovariate(60 / 3600)
        variant = chance.randrange(5)
        writes += now - last_used.get(variant, -1000) > 300
        last_used[variant] = now
    found = plan(calls=20_000, calls_per_hour=60, variants=5)
    assert found["cache 5m"].writes == pytest.approx(writes, rel=0.03)
    assert (found.best().name, found["batch + cache 5m"].writes) == ("cache 1h", 5)


@pytest.mark.parametrize(("per_hour", "writes"), [(13, 1), (12, 10), ("0.5", 10)])
def test_scheduled_calls_all_hit_or_all_miss(plan, per_hour, writes):
    assert plan(calls_per_hour=per_hour, evenly=True)["cache 5m"].writes == writes


def test_automatic_caching_has_no_premium_and_reads_whole_blocks(plan):
    found = plan("gpt-4o", prefix=1300)
    assert found["cache 5m"].reads_needed == 0
    assert found["cache 5m"].lines[-1][:2] == ("cache_read", 9 * 1280)


def test_storage_is_paid_for_the_whole_run(plan):
    explicit = plan("gemini-2.5-pro", calls_per_hour=2)["cache explicit"]
    # Making it 0.125, five hours 2.25, ten reads 0.125.
    assert (explicit.total, explicit.reads_needed) == (Decimal("2.5"), 22)


def test_a_missing_storage_price_is_never_zero(plan):
    def storage(model, **given):
        return plan(model, **given)["cache explicit"].lines[1].rate

    assert plan("vertex/gemini-2.5-pro")["cache explicit"].total is None
    assert storage("vertex/gemini-2.5-pro", storage_rate="3") == 3
    assert storage("gemini-2.5-flash") == 1
    assert any("no storage price" in note for note in plan("gemini-2.5-flash").notes)


@pytest.mark.parametrize(
    ("model", "prefix", "name", "problem"),
    [
        ("bedrock/claude-sonnet-4-5", 5000, "batch + cache", "no caching in batch"),
        ("bedrock/claude-sonnet-4-5", 1023, "cache", "under 1,024 tokens"),
        ("claude-sonnet-4-5", 1023, "cache", "under 1,024 tokens"),
        ("gpt-4o", 5000, "batch + cache", "no cache discount"),
        ("groq/compound", 5000, "cache", "no cache discount"),
        ("groq/compound", 5000, "batch", "no batch price"),
    ],
)
def test_what_is_not_on_offer_has_no_price(plan, model, prefix, name, problem):
    option = plan(model, prefix=prefix)[name]
    assert option.total is None
    assert problem in option.problem


@pytest.mark.parametrize(
    "given",
    [
        {"calls": 0},
        {"prefix": 1.5},
        {"variants": 0},
        {"calls_per_hour": 0},
        {"evenly": True},
        {"input_rate": "NaN"},
        {"output_rate": "1,5"},
        {"min_reads": -1},
    ],
)
def test_bad_input(plan, given):
    with pytest.raises(InvalidUsage):
        plan(**given)


def test_sellers_side_by_side(cli, table, tmp_path):
    command = "cache plan claude-sonnet-4-5 --prefix 2000 --calls 10 --output 0"
    sellers = ("--seller", "anthropic", "--seller", "bedrock")
    result = cli(*command.split(), *sellers, "--feed", tmp_path / "prices.json")
    assert [line.split()[:4] for line in result.stdout.splitlines()[-2:]] == [
        ["claude-sonnet-4-5", "0.06000", "0.01290", "0.00645"],
        ["bedrock/claude-sonnet-4-5", "0.06000", "0.01290", "0.03000"],
    ]


def test_batch_is_advised_only_where_it_is_cheaper(cli, table, tmp_path):
    command = "cache plan bedrock/claude-sonnet-4-5 --prefix 9000 --calls 100 --output 0"
    assert (
        "Cheapest: cache 5m\n" in cli(*command.split(), "--feed", tmp_path / "prices.json").stdout
    )
