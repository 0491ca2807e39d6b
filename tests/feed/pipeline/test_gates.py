from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratecard.model.observation import Problem
from ratecard.model.price import BASE, When
from ratecard_pipeline.gates.plausible import Market
from ratecard_pipeline.ingest.capture import ingest
from ratecard_pipeline.ingest.claims import Claim
from ratecard_pipeline.review.accept import NothingToAccept, accept, leave_out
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


def test_a_thousandfold_move_in_a_catalog_is_held_for_good():
    world = World().read(DAY, "azure", says("0.5/2", seller="azure"))
    for day in (NEXT, MONTH_LATER):
        assert (
            world.read(day, "azure", says("500/2000", seller="azure")).pair("azure/gpt-9")
            == "0.5/2"
        )


def test_a_move_back_to_plausibility_is_not_held():
    world = published("150/600").read(NEXT, "litellm", says("0.15/0.6"), *PEERS)
    assert (world.pair(), world.row()["change"]) == ("0.15/0.6", "correction")


def test_a_jump_passes_with_a_second_source():
    world = published().hear(NEXT, "modelsdev", says("10/40")).read(NEXT, "litellm", says("10/40"))
    assert world.pair() == "10/40"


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


def test_a_secondary_rate_in_the_wrong_unit_costs_only_that_rate():
    batch = When(tier="batch")
    world = published(more={"cache_read": "0.2"})
    slipped = says("2/8", more={"cache_read": "200"}, variants={batch: rates("1000/4000")})
    row = world.read(NEXT, "litellm", slipped).row()
    assert (row["rates"]["cache_read"], row.get("variants")) == ("0.2", None)
    assert len(world.state.sources["litellm"].remarks) == 3


def test_a_fault_that_stays_retires_the_row_at_its_last_price():
    world = published().read(NEXT, "litellm", says("0/0")).read(DAY_8, "litellm", says("0/0"))
    assert (world.pair(), world.row()["status"]) == ("2/8", "retired")


@pytest.mark.parametrize("pair", ["200/800", "0/0", "10/40"])
def test_accept_releases_that_price_for_good(pair):
    world = published().read(NEXT, "litellm", says(pair))
    accept(world.state, "gpt-9")
    assert world.build().pair() == pair
    row = world.read(MONTH_LATER, "litellm", says(pair)).row()
    assert (world.pair(), row["status"]) == (pair, "single")


def test_accept_releases_no_other_price():
    world = published().read(NEXT, "litellm", says("200/800"))
    accept(world.state, "gpt-9")
    assert world.read(DAY_7, "litellm", says("2000/8000")).pair() == "2/8"


def test_accept_refuses_a_negative_price():
    with pytest.raises(NothingToAccept, match="no usable price"):
        accept(published().read(NEXT, "litellm", says("-2/8")).state, "gpt-9")


def test_a_settled_dispute_is_remembered_by_its_values():
    world = published().read(DAY, "modelsdev", says("3/9"))
    accept(world.state, "gpt-9")
    assert world.read(MONTH_LATER, "modelsdev", says("3/9")).row()["status"] == "single"
    assert world.read(MONTH_LATER, "modelsdev", says("4/9")).row()["status"] == "disputed"


def test_a_shrunken_source_keeps_its_old_claims_until_accepted():
    many = [says("1/2", f"gpt-{number}") for number in range(10)]
    world = World().read(DAY, "litellm", *many).read(NEXT, "litellm")
    source = world.feed["sources"]["litellm"]
    assert (source["error"], source["checked"]) == ("table shrunk from 22 to 12 models", DAY)
    assert (world.feed["date"], world.row()["status"]) == (DAY, "single")
    accept(world.state, "litellm")
    assert world.read(NEXT, "litellm").row()["status"] == "retired"


def test_leaving_a_source_out_removes_its_prices():
    world = World().hear(DAY, "litellm", says("1/4", seller="azure"))
    world.read(DAY, "azure", says("1/4", seller="azure"), says("1/4", "gpt-8", "azure"))
    world.read(NEXT, "litellm", says("2/4", seller="azure")).read(DAY_7, "litellm")
    assert "'source': 'azure'" in str(world.row("azure/gpt-9"))
    world.state = leave_out(world.state, {"azure"})
    assert "azure/gpt-8" not in world.build().rows
    assert "'source': 'azure'" not in str([world.feed, world.state.history])


def test_a_premium_tier_at_the_standard_price_is_a_placeholder():
    assert "variants" not in published(variants={When(tier="priority"): rates("2/8")}).row()


def test_an_adapter_that_crashes_fails_its_own_source_only():
    state = published().state.sources["litellm"]
    after = ingest(state, lambda: [{}["models"]], NEXT)
    assert (after.claims, after.checked) == (state.claims, DAY)
    assert after.error == "the adapter failed: KeyError('models')"


@given(st.lists(st.integers(1, 4), min_size=2, max_size=7), st.integers(1, 4))
def test_the_median_is_that_of_the_other_sellers(others, own):
    claims = [
        Claim(f"host-{n}", "gpt-9", (), {BASE: rates(str(rate))}, DAY)
        for n, rate in enumerate([own, *others])
    ]
    doubt = Market(claims).doubt(claims[0], {BASE: rates("150")})
    assert doubt.endswith(f" of {median(others):g}")
