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


def test_a_source_that_missed_a_promotion_does_not_erase_it():
    steady = says("5/30", effective="2025-06-01")
    world = World().hear(JAN, "genai-prices", steady).read(JAN, "litellm", says("5/30"))
    world.read(FEB, "litellm", says("4/20")).read(MAR, "litellm", says("5/30"))
    world.read(APR, "genai-prices", steady)
    assert [pair for _, _, pair in world.periods()] == ["5/30", "4/20", "5/30"]
    assert (world.row()["as_of"], world.row()["first_seen"]) == (None, MAR)


def test_an_entry_date_is_dropped_once_a_later_change_is_observed():
    world = World().read(FEB, "modelsdev", says("5/20", entry=JAN))
    assert world.row()["as_of"] == JAN
    assert world.read(MAR, "modelsdev", says("4/20", entry=JAN)).row()["as_of"] is None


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


def test_an_announced_price_counts_only_once_a_capture_shows_it():
    world = World().read(JAN, "genai-prices", says("2/10", scheduled=[(FEB, "3/15")]))
    assert world.read(MAR, "litellm", says("2/10")).row()["scheduled"][0]["from"] == FEB
    assert "scheduled" not in world.read(MAY, "genai-prices", says("2/10")).row()
    assert world.periods() == [(JAN, "observed", "2/10")]


def test_a_change_that_no_source_saw_happen_is_a_correction_of_our_data():
    world = World().read(JAN, "litellm", says("2/8")).read(FEB, "modelsdev", says("3/9"))
    assert world.read(MAR, "genai-prices", says("3/9")).row()["change"] == "correction"
    assert world.periods()[-1] == (MAR, "observed", "3/9")


def test_the_sellers_page_repairs_a_rate_that_one_aggregator_had_wrong():
    world = World().read(JAN, "litellm", says("2/8", more={"cache_read": "0.5"}))
    world.read(FEB, "page", says("2/8", more={"cache_read": "0.2"}))
    (period,) = world.history()
    (repair,) = period["repairs"]
    assert (period["from"], period["rates"]["cache_read"]) == (JAN, "0.2")
    assert (repair["was"]["rates"]["cache_read"], repair["on"]) == ("0.5", FEB)


def test_a_price_that_the_seller_confirmed_stays_in_history():
    world = World().hear(JAN, "litellm", says("2/8")).read(JAN, "page", says("2/8"))
    world.read(FEB, "page", says("3/9"))
    assert [pair for _, _, pair in world.periods()] == ["2/8", "3/9"]
    assert world.row()["change"] == "seller"


def test_a_price_that_its_only_source_soon_takes_back_leaves_history():
    world = World().read(JAN, "litellm", says("2/8")).read(FEB, "litellm", says("3/9"))
    assert world.read("2026-02-10", "litellm", says("2/8")).periods() == [(JAN, "observed", "2/8")]


def test_one_aggregators_edit_is_not_called_the_sellers():
    world = World().read(JAN, "litellm", says("2/8")).read(FEB, "litellm", says("3/9"))
    assert (world.pair(), world.row().get("change")) == ("3/9", None)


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
