"""Three aggregators agree, and then one of them slips."""

import random

import pytest

from ratecard.drift.report import compare_feeds
from ratecard.model.price import When, price_from_json
from ratecard.model.times import days_after
from support.claims import World, rates, says

AGGREGATORS = ("litellm", "genai-prices", "modelsdev")
START, BATCH = "2026-01-01", When(tier="batch")
MORE = {"cache_read": "0.5", "cache_write": "2.5", "web_search_per_call": "0.01"}


def full(pair="2/8", batch="1/4", **more):
    return says(pair, more=MORE | more, variants={BATCH: rates(batch)})


def on_day(world, number, litellm, others=None):
    day = days_after(START, number)
    world.hear(day, "litellm", litellm)
    for source in AGGREGATORS[1:] if others else ():
        world.hear(day, source, others)
    return world.build()


@pytest.fixture
def world():
    return on_day(World(), 0, full(), full())


def price(world):
    return price_from_json(world.row())


@pytest.mark.parametrize(
    "slip",
    [
        full("4/8"),
        full("2/80"),
        full(cache_read="0.0005"),
        full(cache_write="25"),
        full(batch="1/40"),
        full(web_search_per_call="10"),
    ],
    ids=range(6),
)
def test_the_old_rate_stands(world, slip):
    before, good = world.as_feed(), price(world)
    assert price(on_day(world, 1, slip, full())) == good
    assert compare_feeds(before, world.as_feed()).needs_decision
    on_day(world, 2, full(), full())
    assert (price(world), "held" in world.row(), len(world.periods())) == (good, False, 1)


def test_a_small_move_goes_out_disputed_after_a_week_and_a_large_one_waits(world):
    other = on_day(World(), 0, full(), full())
    for day in range(1, 10):
        on_day(world, day, full("3/8"), full())
        on_day(other, day, full("2/80"), full())
    assert (world.pair(), world.row()["status"]) == ("3/8", "disputed")
    assert (other.pair(), other.row()["held"]["proposed"]["rates"]["output"]) == ("2/8", "80")


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("modelsdev", says("1/4")),
        ("page", says("1/4")),
        ("genai-prices", says("1/4", effective="2026-01-02", past=[(None, "2/8")])),
    ],
)
def test_a_real_change_passes_at_once_with_backing(world, source, word):
    on_day(world, 1, says("1/4"), full()).read("2026-01-03", source, word)
    assert (world.pair(), "held" in world.row()) == ("1/4", False)


def test_a_source_that_alternates_changes_nothing(world):
    for day in range(1, 16):
        on_day(world, day, full("3/12" if day % 2 else "2/8"), full())
    assert world.periods() == [(START, "observed", "2/8")]


def test_a_lone_sources_thousandfold_move_never_passes_and_its_return_does():
    world = on_day(World(), 0, says("0.02/0.08"))
    for day in range(15, 30):
        assert on_day(world, day, says("20/80")).pair() == "0.02/0.08"
    assert "held" not in on_day(world, 30, says("0.02/0.08")).row()


@pytest.mark.parametrize("slip", ["3/15000", "0.003/0.015"])
def test_a_first_price_that_is_repaired_leaves_no_trace_in_history(slip):
    world = on_day(on_day(World(), 0, says(slip)), 2, says("3/15"))
    assert [pair for _, _, pair in world.periods()] == ["3/15"]


def test_a_renamed_field_takes_no_rate_away():
    def table(**more):
        return [says("2/8", f"gpt-{number}", more=more) for number in range(100, 120)]

    world = World().read(START, "litellm", *table(cache_read="0.5"))
    before = world.as_feed()
    world.read("2026-01-02", "litellm", *table()).read("2026-02-01", "litellm", *table())
    assert world.row("gpt-100")["rates"]["cache_read"] == "0.5"
    assert "cache_read" in world.feed["sources"]["litellm"]["held"][0]["reason"]
    assert compare_feeds(before, world.as_feed()).needs_decision


def test_a_renamed_provider_asks_for_a_decision():
    def table(seller):
        return [says("2/8", f"llm-{number}", seller) for number in range(8)]

    world = World().read(START, "litellm", *table("oldhost"))
    before = world.as_feed()
    world.read("2026-01-02", "litellm", *table("newhost"))
    assert world.row("oldhost/llm-0")["status"] != "retired"
    assert "newhost/llm-0" not in world.rows
    assert compare_feeds(before, world.as_feed()).needs_decision


@pytest.mark.parametrize("seed", range(40))
def test_slips_flaps_and_outages_never_win_and_a_real_change_is_soon_out(seed):
    pick = random.Random(seed)
    faulty, *steady = pick.sample(AGGREGATORS, 3)
    world, truth, good = World(), full(), None
    slips = [full("4/8"), full("2/80"), full("2000/8000"), full(cache_read="5"), full(batch="2/4")]
    for source in AGGREGATORS:
        good = price(world.read(START, source, truth))
    number = 0
    for _ in range(8):
        # A slip that stands for a week is taken to be a change, so each is mended within six days.
        slip = pick.choice([*slips, None])
        for word in [slip] * pick.randint(1, 6) + [truth]:
            day = days_after(START, number := number + 1)
            for source in steady:
                world.hear(day, source, truth)
            if word:
                world.hear(day, faulty, word)
            assert price(world.build()) == good
    assert len(world.periods()) == 1

    changed = pick.choice(["1/4", "2.5/10", "0.2/0.8"])
    follows = {source: pick.choice([0, 3, 30]) for source in steady} | {faulty: 0}
    for since in range(8):
        for source, lag in follows.items():
            word = says(changed) if since >= lag else truth
            world.hear(days_after(START, number + 1 + since), source, word)
        world.build()
    assert world.pair() == changed or "held" in world.row()
