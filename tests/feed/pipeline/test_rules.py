import pytest

from ratecard.model.price import When, Window, price_from_json
from ratecard_pipeline.compare import states_all
from support.claims import World, pair_in, rates, says

JAN, FEB, MAR, APR = "2026-01-01", "2026-02-01", "2026-03-01", "2026-04-01"
BATCH, LONG = When(tier="batch"), When(above_tokens=200_000)


def dissent(world, name="gpt-9"):
    return {d["source"]: (pair_in(d), "outdated" in d) for d in world.row(name).get("dissent", ())}


def test_a_host_never_takes_the_bare_id_even_after_the_lab_is_dropped():
    lab, host = says("3/15"), says("3.6/18", seller="vertex")
    world = World().read(JAN, "litellm", host, lab).read(FEB, "litellm", host)
    assert (world.pair(), world.row()["status"], world.row()["retired_on"]) == (
        "3/15",
        "retired",
        FEB,
    )
    assert (world.pair("vertex/gpt-9"), world.row("vertex/gpt-9")["resale"]) == ("3.6/18", True)


def test_a_lab_that_resells_gets_a_namespaced_id():
    world = World().read(JAN, "litellm", says("1/4", "zai-glm-5-3", "mistral"))
    assert world.row("mistral/glm-5.3")["lab"] == "zai"
    assert "glm-5.3" not in world.rows


def test_a_value_that_another_source_left_abstains_even_in_the_majority():
    world = World()
    for source in ("litellm", "modelsdev", "genai-prices"):
        world.read(JAN, source, says("4/20"))
    world.read(FEB, "modelsdev", says("5/30"))
    assert (world.pair(), world.row()["rule"], world.row()["status"]) == (
        "5/30",
        "outdated-abstains",
        "single",
    )
    assert dissent(world) == {"litellm": ("4/20", True), "genai-prices": ("4/20", True)}


def test_a_later_effective_date_outdates_a_claim_and_an_earlier_one_does_not():
    world = World().read(FEB, "litellm", says("4/20"))
    assert (
        world.read(APR, "genai-prices", says("5/30", effective=JAN)).row()["status"] == "disputed"
    )
    assert world.pair() == "4/20"
    assert world.read(APR, "genai-prices", says("5/30", effective=MAR)).pair() == "5/30"


def test_a_stale_source_does_not_bring_an_old_price_back_when_the_fresh_one_delists():
    world = World().read(JAN, "litellm", says("4/20")).read(JAN, "modelsdev", says("4/20"))
    world.read(FEB, "litellm", says("5/30")).read(MAR, "litellm")
    assert (world.pair(), world.row()["status"]) == ("5/30", "retired")


def test_a_catalog_outranks_aggregators_for_its_own_rows_only():
    world = World()
    for source in ("litellm", "modelsdev"):
        world.read(JAN, source, says("2/8", seller="azure"), says("2/8"))
    world.read(FEB, "azure", says("3/9", seller="azure"))
    row = world.row("azure/gpt-9")
    assert (pair_in(row), row["rule"], row["status"]) == ("3/9", "seller-catalog", "confirmed")
    assert world.pair() == "2/8"


def test_an_aggregator_that_switches_to_a_regional_price_does_not_outdate_the_catalog():
    catalog = says("10/30", seller="azure", variants={When("us"): rates("11/33")})
    world = World().read(JAN, "litellm", says("10/30", seller="azure")).read(FEB, "azure", catalog)
    world.read(MAR, "litellm", says("11/33", seller="azure"))
    assert (world.pair("azure/gpt-9"), world.row("azure/gpt-9")["status"]) == ("10/30", "confirmed")
    assert world.row("azure/gpt-9")["dissent"][0]["note"] == "a regional price"


def test_a_regional_stand_in_does_not_dispute_the_global_price():
    world = World().read(JAN, "litellm", says("3.3/16.5", "us.anthropic.claude-opus-9", "bedrock"))
    assert world.row("bedrock/claude-opus-9")["base_region"] == "us"
    world.read(FEB, "modelsdev", says("3/15", "global.anthropic.claude-opus-9", "bedrock"))
    row = world.row("bedrock/claude-opus-9")
    assert (pair_in(row), row["status"], row["change"]) == ("3/15", "single", "correction")


def test_an_unmarked_off_peak_price_is_no_dispute():
    night = When(windows=(Window((1, 2, 3, 4, 5, 6, 7), ("00:00-06:00",)),))
    world = World().read(JAN, "modelsdev", says("1/2"))
    world.read(FEB, "litellm", says("2/4", variants={night: rates("1/2")}))
    assert (world.pair(), world.row()["status"]) == ("2/4", "single")


def test_a_copy_of_a_gateway_neither_corroborates_nor_disputes_it():
    world = World().read(JAN, "openrouter", says("2/10", seller="openrouter"))
    world.read(FEB, "modelsdev", says("2/10", seller="openrouter", more={"cache_read": "1"}))
    world.read(FEB, "litellm", says("3/10", seller="openrouter"))
    row = world.row("openrouter/gpt-9")
    assert row["rates"] == {"input": "2", "output": "10"}
    assert not {"agreed_by", "dissent"} & row.keys()


def test_what_a_gateway_drops_is_retired_unless_listed_anew():
    listing = says("2/10", seller="openrouter")
    world = World().read(JAN, "openrouter", listing).read(JAN, "modelsdev", listing)
    world.read(FEB, "openrouter").read(MAR, "modelsdev", listing)
    assert world.row("openrouter/gpt-9")["status"] == "retired"
    assert world.read(APR, "litellm", listing).row("openrouter/gpt-9")["status"] == "single"


@pytest.mark.parametrize(
    ("earlier", "now", "pair", "rule"),
    [
        (
            {},
            {"litellm": "1/2", "genai-prices": "1/2", "modelsdev": "2/3", "page": "2/3"},
            "2/3",
            "vendor-page",
        ),
        ({}, {"litellm": "1/2", "genai-prices": "2/3", "modelsdev": "2/3"}, "2/3", "majority"),
        ({"modelsdev": "2/3"}, {"litellm": "1/2"}, "2/3", "already-published"),
        ({}, {"modelsdev": "2/3", "litellm": "1/2"}, "1/2", "fixed-order"),
    ],
)
def test_precedence_among_aggregators(earlier, now, pair, rule):
    world = World()
    for source, said in earlier.items():
        world.read(JAN, source, says(said))
    for source, said in now.items():
        world.hear(FEB, source, says(said))
    assert (world.build().pair(), world.row()["rule"]) == (pair, rule)


def test_the_agreeing_source_with_the_best_date_is_credited():
    world = World().hear(MAR, "litellm", says("1/2")).read(MAR, "modelsdev", says("1/2", entry=FEB))
    assert [world.row()[name] for name in ("source", "as_of", "as_of_basis")] == [
        "modelsdev",
        FEB,
        "entry",
    ]
    row = world.read(MAR, "genai-prices", says("1/2", effective=JAN)).row()
    assert (row["source"], row["as_of"], row["agreed_by"]) == (
        "genai-prices",
        JAN,
        ["litellm", "modelsdev"],
    )


def test_a_page_confirms_within_its_rounding_and_adds_a_rate_for_review():
    world = World().read(JAN, "litellm", says("0.125/2"))
    row = world.read(FEB, "page", says("0.13/2", more={"cache_read": "0.01"})).row()
    assert (row["status"], pair_in(row)) == ("confirmed", "0.125/2")
    assert row["rates"]["cache_read"] == row["page_only"]["rates"]["cache_read"] == "0.01"


def test_a_page_adds_a_model_only_by_its_api_id():
    named = [says("9/9", "gpt-10"), says("9/9", "gpt-11", by_title=True)]
    rows = World().read(JAN, "litellm", says("2/8")).read(FEB, "page", *named).rows
    assert ("gpt-10" in rows, "gpt-11" in rows) == (True, False)


@pytest.mark.parametrize(
    "page",
    [
        says("3.1/15"),
        says("3/15", more={"cache_read": "0.4"}),
        says("3/15", variants={BATCH: rates("1.5/8")}),
    ],
)
def test_a_page_decides_every_rate_that_it_states(page):
    listed = says("3/15", more={"cache_read": "0.3"}, variants={BATCH: rates("1.5/7.5")})
    row = World().read(JAN, "litellm", listed).read(FEB, "page", page).row()
    assert states_all(price_from_json(row), page.price)
    assert (row["status"], row["dissent"][0]["source"]) == ("confirmed", "litellm")


def test_an_old_page_does_not_hold_back_a_newer_change():
    world = World().hear(JAN, "litellm", says("4/20")).hear(JAN, "modelsdev", says("4/20"))
    world.read(FEB, "page", says("4/20")).read(MAR, "litellm", says("5/30"))
    assert (world.pair(), world.row()["status"]) == ("5/30", "single")


def test_a_page_read_after_a_move_overrules_it():
    world = World().hear(JAN, "litellm", says("4/20")).read(JAN, "modelsdev", says("4/20"))
    world.hear(FEB, "litellm", says("5/30")).read(FEB, "page", says("4/20"))
    assert (world.pair(), world.row()["rule"]) == ("4/20", "vendor-page")


def test_a_page_does_not_dispute_the_rise_that_it_announced():
    world = World().hear(JAN, "page", says("2/10", scheduled=[(FEB, "4/20")]))
    assert world.read(MAR, "litellm", says("4/20")).row()["status"] == "single"


def test_a_rate_is_filled_only_from_a_source_that_agrees_and_says_so():
    world = World().hear(JAN, "litellm", says("3/15"))
    world.hear(JAN, "modelsdev", says("3/15", more={"cache_read": "0.3"}))
    row = world.read(JAN, "genai-prices", says("4/15", more={"cache_write": "5"})).row()
    assert row["rates"] == {"input": "3", "output": "15", "cache_read": "0.3"}
    assert row["filled_from"] == {"modelsdev": ["cache_read"]}


def test_a_secondary_rate_follows_the_source_that_moved_and_keeps_the_dissent():
    world = World()
    for source in ("litellm", "modelsdev"):
        world.read(JAN, source, says("3/15", more={"cache_read": "0.75"}))
    row = world.read(FEB, "modelsdev", says("3/15", more={"cache_read": "0.3"})).row()
    assert row["rates"]["cache_read"] == "0.3"
    assert row["dissent"] == [
        {"source": "litellm", "rates": {"cache_read": "0.75"}, "outdated": True}
    ]


def test_two_schemes_of_thresholds_are_not_mixed():
    world = World().hear(
        JAN, "litellm", says("3/15", variants={When(above_tokens=272_000): rates("6/20")})
    )
    row = world.read(JAN, "modelsdev", says("3/15", variants={LONG: rates("6/20")})).row()
    assert [variant["above_tokens"] for variant in row["variants"]] == [272_000]


def test_a_surcharge_that_a_source_dates_as_withdrawn_is_not_filled_back():
    dated = says("3/15", effective=FEB, past=[(None, "3/15")])
    dated.past[0].price[LONG] = rates("6/22.5")
    world = World().read(JAN, "litellm", says("3/15", variants={LONG: rates("6/22.5")}))
    assert "variants" not in world.read(MAR, "genai-prices", dated).row()
    assert ["variants" in period for period in world.history()] == [True, False]
