"""Rule 1: the newest change wins."""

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
    for day in (FEB, MAR):
        world.read(day, "modelsdev", says("3/15", "global.anthropic.claude-opus-9", "bedrock"))
    row = world.row("bedrock/claude-opus-9")
    assert (pair_in(row), row["status"], row["changed"]["cause"]) == (
        "3/15",
        "single",
        "correction",
    )


def test_an_unmarked_off_peak_price_is_no_dispute():
    night = When(windows=(Window((1, 2, 3, 4, 5, 6, 7), ("00:00-06:00",)),))
    world = World().read(JAN, "modelsdev", says("1/2"))
    world.read(FEB, "litellm", says("2/4", variants={night: rates("1/2")}))
    assert (world.pair(), world.row()["status"]) == ("2/4", "single")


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
        ({}, {"modelsdev": "2/3", "litellm": "1/2"}, "1/2", "already-published"),
    ],
)
def test_precedence_among_aggregators(earlier, now, pair, rule):
    world = World()
    for source, said in earlier.items():
        world.read(JAN, source, says(said))
    for source, said in now.items():
        world.hear(FEB, source, says(said))
    assert (world.build().pair(), world.row()["rule"]) == (pair, rule)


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


def moved(source="modelsdev"):
    """Three aggregators gave 4/20, and one has gone to 5/30 and stayed there."""
    world = World()
    for name in ("litellm", "modelsdev", "genai-prices"):
        world.hear(JAN, name, says("4/20"))
    return world.hear(FEB, source, says("5/30")).read("2026-02-04", source, says("5/30"))


def test_one_source_that_moved_beats_two_that_did_not():
    world = moved().read(MAR, "litellm", says("4/20")).read(MAR, "genai-prices", says("4/20"))
    assert (world.pair(), world.row()["rule"], world.questions) == ("5/30", "newest-change", [])
    assert dissent(world) == {"litellm": ("4/20", True), "genai-prices": ("4/20", True)}


def test_an_old_price_does_not_come_back_when_the_newer_source_drops_the_row():
    world = moved().read(MAR, "modelsdev")
    assert (world.pair(), world.row()["status"]) == ("5/30", "retired")


def test_a_source_that_catches_up_late_does_not_undo_a_newer_change():
    world = moved()
    for day in ("2026-02-10", "2026-02-13"):
        world.read(day, "modelsdev", says("6/36"))
    for day in ("2026-02-15", MAR):
        assert world.read(day, "litellm", says("5/30")).pair() == "6/36"


def test_a_mended_slip_is_no_change():
    world = moved().read("2026-02-10", "litellm", says("400/2000"))
    for day in ("2026-02-11", MAR):
        assert world.read(day, "litellm", says("4/20")).pair() == "5/30"


def test_the_sellers_next_reading_overrules_a_change_and_an_old_one_does_not():
    world = moved().read(JAN, "page", says("4/20"))
    assert world.pair() == "5/30"
    assert world.read(MAR, "page", says("4/20")).pair() == "4/20"


def test_a_dated_change_counts_from_its_date():
    world = moved().read(MAR, "genai-prices", says("6/36", effective="2026-01-15"))
    assert world.pair() == "5/30"
    assert world.read(APR, "genai-prices", says("6/36", effective=MAR)).pair() == "6/36"


def test_where_nothing_changed_the_aggregator_that_copies_the_seller_wins():
    world = World().hear(JAN, "modelsdev", says("2/3", seller="copied"))
    for source in ("litellm", "genai-prices"):
        world.read(JAN, source, says("1/2", seller="copied"))
    assert (world.pair("copied/gpt-9"), world.row("copied/gpt-9")["rule"]) == (
        "2/3",
        "copies-seller",
    )


def test_another_rate_follows_the_source_that_moved_and_keeps_the_dissent():
    world = World().hear(JAN, "litellm", says("3/15", more={"cache_read": "0.75"}))
    for day, read in ((JAN, "0.75"), (FEB, "0.3"), (MAR, "0.3")):
        row = world.read(day, "modelsdev", says("3/15", more={"cache_read": read})).row()
    assert row["rates"]["cache_read"] == "0.3"
    assert row["dissent"] == [
        {"source": "litellm", "rates": {"cache_read": "0.75"}, "outdated": True}
    ]


def test_a_copy_of_a_gateway_neither_confirms_it_nor_adds_to_it():
    world = World().read(JAN, "openrouter", says("2/10", seller="openrouter"))
    world.read(FEB, "modelsdev", says("2/10", seller="openrouter", more={"cache_read": "1"}))
    row = world.row("openrouter/gpt-9")
    assert (row["rates"], row.get("agreed_by")) == ({"input": "2", "output": "10"}, None)


def test_a_page_confirms_within_its_rounding_and_adds_its_rates():
    world = World().read(JAN, "litellm", says("0.125/2"))
    row = world.read(FEB, "page", says("0.13/2", more={"cache_read": "0.01"})).row()
    assert (row["status"], pair_in(row), row["rates"]["cache_read"]) == (
        "confirmed",
        "0.125/2",
        "0.01",
    )


def test_a_guessed_name_joins_a_row_and_adds_none():
    world = World().read(JAN, "genai-prices", says("2/8", by_title=True))
    assert "gpt-9" not in world.rows
    assert world.read(FEB, "litellm", says("2/8")).row()["agreed_by"] == ["genai-prices"]


def test_an_announced_price_in_the_wrong_unit_is_left_out():
    due = [(FEB, "4/20"), (MAR, "4000/20000")]
    row = World().read(JAN, "genai-prices", says("2/10", scheduled=due)).row()
    assert [(one["from"], pair_in(one)) for one in row["scheduled"]] == [(FEB, "4/20")]
