"""Rule 2: a change waits in proportion to its size."""

import pytest

from ratecard.model.observation import Problem
from ratecard.model.price import When
from ratecard.model.times import days_after
from support.claims import World, rates, says

DAY, NEXT, DAY_7, DAY_8 = "2026-01-01", "2026-01-02", "2026-01-08", "2026-01-09"
MONTH_LATER = "2026-02-01"
PEERS = [says("0.15/0.6", seller=host) for host in ("one", "two")]


def published(pair="2/8", **fields):
    return World().read(DAY, "litellm", says(pair, **fields))


@pytest.mark.parametrize(
    ("finding", "gate"),
    [
        (says("-2/8"), "negative"),
        (says("2"), "half-pair"),
        (says("2/0"), "half-pair"),
        (says("0/0"), "paid-turned-free"),
        (says("2000/8000"), "implausible"),
        (says("2/25"), "jump"),
        (says("0.5/2"), "jump"),
        (Problem("openai//gpt-9", "malformed: NaN"), "malformed"),
    ],
)
def test_a_bad_row_is_held_at_its_last_good_price(finding, gate):
    world = published().read(NEXT, "litellm", finding)
    assert (world.pair(), world.row()["status"], world.row()["held"]["gate"]) == (
        "2/8",
        "held",
        gate,
    )
    assert world.periods() == [(DAY, "observed", "2/8")]
    assert world.read(DAY_7, "litellm", says("2/8")).row()["status"] == "single"


@pytest.mark.parametrize("pair", ["-2/8", "2", "0/0", "2000/8000"])
def test_a_bad_new_row_is_left_out(pair):
    assert "gpt-9" not in published(pair).rows


def test_zero_is_a_price_only_where_the_source_says_free():
    world = published("0/0", name="gpt-9:free", free=True, more={"cache_read": "0"})
    assert world.row("gpt-9:free")["rates"] == {"input": "0", "output": "0"}


def test_a_billing_catalog_may_state_a_zero_rate():
    world = World().read(DAY, "aws", says("1/3", "nova-pro", "bedrock", more={"cache_write": "0"}))
    assert world.row("bedrock/nova-pro")["rates"]["cache_write"] == "0"


def test_embeddings_have_a_lower_ceiling():
    assert "above 5" in published("100", kind="embedding").withheld["gpt-9"]["reason"]
    assert published("100/200").pair() == "100/200"


@pytest.mark.parametrize("pair", ["15/60", "0.0015/0.006", "0.15/60"])
def test_a_price_far_off_other_sellers_never_releases_itself(pair):
    world = World().read(DAY, "litellm", says(pair), *PEERS)
    world.read(MONTH_LATER, "litellm", says(pair), *PEERS)
    assert "gpt-9" not in world.rows
    assert world.withheld["gpt-9"]["since"] == DAY


def test_first_hand_evidence_makes_an_odd_price_plausible():
    world = World().hear(DAY, "page", says("15/60")).read(DAY, "litellm", says("15/60"), *PEERS)
    assert world.pair() == "15/60"


def test_a_catalogs_rate_past_all_belief_is_held_for_good():
    world = World().read(DAY, "azure", says("0.5/2", seller="azure"))
    for day in (NEXT, MONTH_LATER):
        assert (
            world.read(day, "azure", says("500/2000", seller="azure")).pair("azure/gpt-9")
            == "0.5/2"
        )


def test_a_move_back_to_plausibility_is_not_held():
    world = published("150/600").read(NEXT, "litellm", says("0.15/0.6"), *PEERS)
    assert (world.pair(), world.periods()) == ("0.15/0.6", [(DAY, "observed", "0.15/0.6")])


def test_a_plausible_jump_releases_itself_after_a_week_and_dates_from_its_first_sight():
    world = published().read(NEXT, "litellm", says("10/40"))
    assert world.row()["held"]["releases"] == DAY_8
    assert world.read(DAY_7, "litellm", says("10/40")).pair() == "2/8"
    assert world.read(DAY_8, "litellm", says("10/40")).pair() == "10/40"
    assert world.periods()[-1] == (NEXT, "observed", "10/40")


def test_a_cache_read_that_rises_to_the_input_rate_is_held():
    world = published("0.8/4", more={"cache_read": "0.08"})
    world.read(MONTH_LATER, "litellm", says("0.8/4", more={"cache_read": "0.8"}))
    assert (world.row()["status"], world.row()["rates"]["cache_read"]) == ("held", "0.08")


def test_a_fault_that_stays_retires_the_row_at_its_last_price():
    world = published().read(NEXT, "litellm", says("0/0")).read(DAY_8, "litellm", says("0/0"))
    assert (world.pair(), world.row()["status"]) == ("2/8", "retired")


def test_a_premium_tier_at_the_standard_price_is_a_placeholder():
    assert "variants" not in published(variants={When(tier="priority"): rates("2/8")}).row()


def days_until_out(new, sources, *, others=("genai-prices",), **fields):
    """Count the days for which these sources give `new` before it is published."""
    world = World()
    for source in {*sources, *others}:
        world.hear(DAY, source, says("2/8"))
    for days in range(20):
        for source in others:
            world.hear(days_after(MONTH_LATER, days), source, says("2/8"))
        for source in sources:
            world.hear(days_after(MONTH_LATER, days), source, says(new, **fields))
        if world.build().pair() == new:
            return days
    return None


@pytest.mark.parametrize(
    ("new", "seller", "two", "one", "alone"),
    [
        ("6/24", 0, 0, 3, 0),
        ("0.25/8", 0, 0, 7, 7),
        ("20/80", 7, None, None, None),
        ("0.002/0.008", 7, None, None, None),
        ("2000/8000", None, None, None, None),
    ],
)
def test_the_wait_grows_with_the_size(new, seller, two, one, alone):
    assert days_until_out(new, ["page"]) == seller
    assert days_until_out(new, ["litellm", "modelsdev"]) == two
    assert days_until_out(new, ["litellm"], effective=MONTH_LATER) == two
    assert days_until_out(new, ["litellm"]) == one
    assert days_until_out(new, ["litellm"], others=()) == alone


def test_a_wait_is_counted_in_readings_of_the_source_that_moved():
    world = published().hear(DAY, "modelsdev", says("2/8")).hear(NEXT, "litellm", says("4/16"))
    assert world.read(MONTH_LATER, "modelsdev", says("2/8")).pair() == "2/8"
    assert world.read(MONTH_LATER, "litellm", says("4/16")).pair() == "4/16"


def test_small_steps_do_not_add_up_to_a_slip():
    world = published("0.1/0.1")
    for day, rate in enumerate(("0.3", "0.9", "2.7", *["8.1"] * 20), 1):
        world.read(days_after(MONTH_LATER, day), "litellm", says(f"{rate}/{rate}"))
    assert world.pair() == "0.3/0.3"


def test_a_source_that_never_moved_does_not_back_an_old_file():
    world = World().hear(DAY, "genai-prices", says("2.5/10"))
    for day, pair in ((DAY, "2.5/10"), (NEXT, "0.5/2")):
        world.hear(day, "litellm", says(pair)).hear(day, "modelsdev", says(pair))
    assert world.read(MONTH_LATER, "litellm", says("2.5/10")).pair() == "0.5/2"


@pytest.mark.parametrize(("name", "slip"), [("reasoning", "800"), ("cache_read", "3")])
def test_a_small_move_of_input_carries_no_other_rate_with_it(name, slip):
    more = {"reasoning": "8", "cache_read": "0.2"}
    world = published(more=more).read(NEXT, "litellm", says("2.1/8", more=more | {name: slip}))
    assert world.row()["rates"] == {"input": "2.1", "output": "8", **more}
    assert world.row()["held"]["proposed"]["rates"][name] == slip


def test_a_rate_in_the_wrong_unit_costs_only_that_rate():
    slipped = says(
        "2/8", more={"cache_read": "200"}, variants={When(tier="batch"): rates("1000/4000")}
    )
    row = published(more={"cache_read": "0.2"}).read(NEXT, "litellm", slipped).row()
    assert (row["rates"]["cache_read"], row.get("variants")) == ("0.2", None)


def test_a_held_source_keeps_the_rates_that_only_it_gave():
    world = published(more={"cache_read": "0.2"}).hear(DAY, "modelsdev", says("2/8"))
    world.read(NEXT, "litellm", says("200/800", more={"cache_read": "20"}))
    assert world.row()["rates"] == {"input": "2", "output": "8", "cache_read": "0.2"}


def test_a_held_slip_does_not_block_another_sources_change():
    world = published().hear(DAY, "modelsdev", says("2/8")).hear(NEXT, "modelsdev", says("1/4"))
    world.hear("2026-01-03", "litellm", says("200/800"))
    assert world.read(DAY_7, "modelsdev", says("1/4")).pair() == "1/4"


def test_a_free_price_gives_way_to_a_paid_one_at_once():
    world = published("0/0", free=True).hear(DAY, "modelsdev", says("0/0", free=True))
    assert world.read(NEXT, "litellm", says("2/8")).pair() == "2/8"


def test_a_tenfold_move_to_what_other_sellers_ask_never_waits():
    world = World().hear(DAY, "litellm", says("0.15/6"), *PEERS)
    assert world.read(NEXT, "litellm", says("0.15/0.6"), *PEERS).pair() == "0.15/0.6"


def test_a_cache_rate_may_move_tenfold_to_what_another_source_gave_from_the_start():
    right = says("2/8", more={"cache_read": "0.02"})
    world = published(more={"cache_read": "0.2"}).hear(NEXT, "genai-prices", right)
    assert world.read(DAY_7, "litellm", right).row()["rates"]["cache_read"] == "0.02"


def test_another_sources_news_of_the_row_does_not_end_a_wait():
    world = published().hear(DAY, "modelsdev", says("2/8")).hear(NEXT, "litellm", says("4/16"))
    assert (
        world.read(MONTH_LATER, "modelsdev", says("2/8", more={"cache_read": "1"})).pair() == "2/8"
    )
