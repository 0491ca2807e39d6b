"""Rule 5: history is what was charged, as far as we know today."""

import pytest

from ratecard.model.price import When
from support.claims import World, rates, says

JAN, FEB, MAR, APR, MAY = (f"2026-0{month}-01" for month in range(1, 6))


def test_an_effective_date_redates_what_was_observed():
    world = World().read(JAN, "litellm", says("5/20")).read(MAR, "litellm", says("2/8"))
    assert world.periods() == [(JAN, "observed", "5/20"), (MAR, "observed", "2/8")]
    world.read(APR, "genai-prices", says("2/8", effective=FEB, past=[(None, "5/20")]))
    assert world.periods() == [(JAN, "observed", "5/20"), (FEB, "effective", "2/8")]
    assert (world.row()["as_of"], world.row()["first_seen"]) == (FEB, MAR)
    assert world.history()[0]["until"] == FEB


def test_dated_periods_that_were_never_observed_are_added():
    world = World().read(
        APR, "genai-prices", says("5/30", effective=MAR, past=[(None, "5/30"), (FEB, "4/20")])
    )
    assert world.periods() == [
        (None, "undated", "5/30"),
        (FEB, "effective", "4/20"),
        (MAR, "effective", "5/30"),
    ]


def test_a_newly_listed_rate_holds_back_while_the_base_was_the_same():
    world = (
        World()
        .read(JAN, "litellm", says("3/9"))
        .read(FEB, "litellm", says("2/8", more={"cache_read": "0.5"}))
    )
    world.read(MAR, "litellm", says("2/8", more={"cache_read": "0.2"}))
    world.read(
        APR,
        "litellm",
        says("2/8", more={"cache_read": "0.2"}, variants={When(tier="batch"): rates("1/4")}),
    )
    periods = world.history()
    assert [(p["from"], p["rates"].get("cache_read"), "variants" in p) for p in periods] == [
        (JAN, None, False),
        (FEB, "0.5", True),
        (MAR, "0.2", True),
    ]


def test_a_price_that_its_only_source_soon_takes_back_leaves_history():
    world = World().read(JAN, "litellm", says("2/8")).read(FEB, "litellm", says("3/9"))
    assert world.read("2026-02-10", "litellm", says("2/8")).periods() == [(JAN, "observed", "2/8")]


def test_a_rate_that_moves_with_others_was_no_slip():
    def listed(read):
        batch = {When(tier="batch"): rates("1/4", cache_read=read)}
        return says("2/8", more={"cache_read": read}, variants=batch)

    world = World()
    for day, read in ((JAN, "0.5"), (FEB, "0.1")):
        world.hear(day, "litellm", listed(read)).read(day, "modelsdev", listed(read))
    assert world.history()[0]["variants"][0]["rates"]["cache_read"] == "0.5"


def test_a_released_hold_dates_from_the_day_it_was_proposed():
    world = World().hear(JAN, "litellm", says("20/80")).read(JAN, "modelsdev", says("20/80"))
    world.read(FEB, "page", says("2/8")).read(MAR, "page", says("2/8"))
    assert world.periods() == [(JAN, "observed", "20/80"), (FEB, "observed", "2/8")]


def pairs(world, name="gpt-9"):
    return [pair for _, _, pair in world.periods(name)]


def test_a_source_that_missed_a_promotion_does_not_erase_it():
    steady = says("5/30", effective="2025-06-01")
    world = World().hear(JAN, "genai-prices", steady).hear(JAN, "litellm", says("5/30"))
    world.hear(FEB, "litellm", says("4/20")).hear(MAR, "litellm", says("4/20"))
    world.hear(APR, "litellm", says("5/30")).read(MAY, "litellm", says("5/30"))
    assert [(day, pair) for day, _, pair in world.periods()[1:]] == [(FEB, "4/20"), (APR, "5/30")]


def test_a_date_never_starts_a_price_before_the_sellers_reading_of_another():
    world = World().hear(JAN, "page", says("2/8")).hear(MAR, "page", says("2/8"))
    world.hear(APR, "genai-prices", says("3/9", effective=FEB)).read(APR, "page", says("3/9"))
    assert world.periods() == [(JAN, "observed", "2/8"), (APR, "observed", "3/9")]


@pytest.mark.parametrize(("readings", "kept"), [(1, ["2/8"]), (2, ["2/8", "3/9", "2/8"])])
def test_a_price_that_is_soon_taken_back_stays_only_if_the_seller_showed_it_twice(readings, kept):
    world = World().hear(JAN, "page", says("2/8"))
    for day in (FEB, "2026-02-02")[:readings]:
        world.hear(day, "page", says("3/9"))
    assert pairs(world.read("2026-02-10", "page", says("2/8"))) == kept


def test_a_slip_that_two_aggregators_shared_leaves_with_a_repair():
    world = World()
    for day, pair in ((JAN, "2/8"), (FEB, "8/32"), ("2026-02-03", "2/8")):
        world.hear(day, "litellm", says(pair)).read(day, "modelsdev", says(pair))
        assert world.pair() == pair
    ((repair,),) = (period["repairs"] for period in world.history())
    assert (repair["from"], repair["until"], repair["cause"]) == (FEB, "2026-02-03", "taken-back")
    assert world.row()["changed"]["cause"] == "correction"


def test_an_old_file_for_a_day_does_not_erase_a_real_cut():
    world = World()
    for day, pair in ((JAN, "2/8"), (FEB, "1/4"), ("2026-02-06", "2/8"), ("2026-02-07", "1/4")):
        world.read(day, "litellm", says(pair))
    assert world.periods() == [(JAN, "observed", "2/8"), (FEB, "observed", "1/4")]


def test_an_aggregator_that_catches_up_has_corrected_itself():
    world = World().hear(JAN, "litellm", says("4/16")).hear(FEB, "genai-prices", says("4/24"))
    world.read(APR, "litellm", says("4/24"))
    assert world.periods() == [(JAN, "observed", "4/24")]
    assert world.history()[0]["repairs"][0]["cause"] == "caught-up"


def test_a_discount_says_nothing_of_the_days_before_it_was_seen():
    world = World().hear(JAN, "litellm", says("4/20", seller="azure"))
    world.hear(FEB, "azure", says("2/10", seller="azure", discounted=True))
    world.read(MAR, "litellm", says("2/10", seller="azure"))
    assert world.periods("azure/gpt-9") == [(JAN, "observed", "4/20"), (FEB, "observed", "2/10")]


def test_a_labs_first_price_that_its_only_source_soon_mends_leaves():
    world = World().hear(JAN, "litellm").hear(FEB, "litellm", says("0.45/2.7"))
    assert pairs(world.read("2026-02-08", "litellm", says("0.25/1.5"))) == ["0.25/1.5"]


def test_two_schemes_of_thresholds_are_not_mixed_in_a_past_period():
    world = World()
    for day, tokens in ((JAN, 200_000), (MAR, 272_000)):
        world.read(day, "litellm", says("2/8", variants={When(above_tokens=tokens): rates("4/12")}))
    found = [[v["above_tokens"] for v in period["variants"]] for period in world.history()]
    assert found == [[200_000], [272_000]]


@pytest.mark.parametrize(
    ("before", "after", "cause", "evidence"),
    [
        (["litellm"], ["litellm"], "reported", "one-source"),
        (["litellm", "modelsdev"], ["litellm", "modelsdev"], "seller", "two-sources"),
        (["page"], ["page"], "seller", "first-hand"),
        (["litellm", "modelsdev"], ["page"], "correction", "other-source"),
    ],
)
def test_each_change_has_one_cause(before, after, cause, evidence):
    world = World()
    for day, pair, sources in ((JAN, "2/8", before), (MAR, "3/9", after)):
        for source in sources:
            world.hear(day, source, says(pair))
    changed = world.build().row()["changed"]
    assert (changed["cause"], changed["evidence"]) == (cause, evidence)
    assert world.history()[-1]["changed"] == changed


def test_a_plain_name_that_moves_to_its_only_snapshots_price_was_wrong():
    snapshot = says("0.15/0.6", "gpt-9-001")
    world = World().hear(JAN, "litellm", says("0.1/0.4"), snapshot)
    assert pairs(world.read(APR, "litellm", says("0.15/0.6"), snapshot)) == ["0.15/0.6"]


def test_an_early_listing_does_not_start_a_price_before_the_sellers_reading_of_another():
    world = World().hear(JAN, "page", says("2/8")).hear(FEB, "litellm", says("3/9"))
    world.hear(MAR, "page", says("2/8")).read(APR, "page", says("3/9"))
    assert world.periods() == [(JAN, "observed", "2/8"), (APR, "observed", "3/9")]
