from ratecard.model.price import When
from support.claims import World, rates, says

JAN, FEB, MAR, APR, MAY = (f"2026-0{month}-01" for month in range(1, 6))


def test_an_effective_date_redates_what_was_observed():
    world = World().read(JAN, "litellm", says("5/20")).read(MAR, "litellm", says("2/8"))
    assert world.periods() == [(JAN, "observed", "5/20"), (MAR, "observed", "2/8")]
    world.read(APR, "genai-prices", says("2/8", effective=FEB, past=[(None, "5/20")]))
    assert world.periods() == [(JAN, "observed", "5/20"), (FEB, "effective", "2/8")]
    assert (world.row()["as_of"], world.row()["first_seen"]) == (FEB, MAR)
    assert world.state.periods["gpt-9"][0]["until"] == FEB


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
    periods = world.state.periods["gpt-9"]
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


def test_a_rate_dates_from_the_vendors_page_once_an_aggregator_follows_it():
    def listed(read, in_us):
        return says(
            "2/8",
            more={"cache_read": read},
            variants={When("us"): rates("2.2/8.8", cache_read=in_us)},
        )

    world = World().read(JAN, "litellm", listed("0.5", "0.55"))
    world.read(FEB, "page", says("2/8", more={"cache_read": "0.2"}))
    periods = world.read(APR, "litellm", listed("0.2", "0.22")).state.periods["gpt-9"]
    assert periods[1]["variants"][0]["rates"]["cache_read"] == "0.22"
    assert [(p["from"], p["rates"]["cache_read"]) for p in periods] == [(JAN, "0.5"), (FEB, "0.2")]


def test_an_undated_edit_by_a_source_that_dates_its_changes_is_a_correction():
    for source, change in (("litellm", "seller"), ("genai-prices", "correction")):
        assert (
            World().read(JAN, source, says("2/8")).read(FEB, source, says("3/9")).row()["change"]
            == change
        )
