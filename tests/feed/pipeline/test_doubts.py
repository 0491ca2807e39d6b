"""Rule 3: a reading that contradicts much of what is published is doubted as a whole."""

import pytest

from ratecard.model.times import days_after
from support.claims import World, pair_in, says

DAY = "2026-01-01"


def table(pair="2/8", rows=range(100, 120), **more):
    return [says(pair, f"gpt-{number}", more=more) for number in rows]


def on(days):
    return days_after(DAY, days)


def pairs(world):
    return {
        pair_in(row) for row in world.rows.values() if "held" not in row and "retired_on" not in row
    }


@pytest.fixture
def world():
    world = World(steady=0).hear(DAY, "litellm", *table(cache_read="0.5"))
    return world.read(DAY, "page", *table(cache_read="0.5"))


@pytest.mark.parametrize("gap", [1, 120])
@pytest.mark.parametrize("wrong", [table("1/4"), table("8/2"), table(cache_read="0.25")])
def test_a_page_that_moves_every_row_changes_nothing(world, wrong, gap):
    before = {name: row["rates"] for name, row in world.rows.items()}
    for days in (gap, gap + 30):
        world.read(on(days), "page", *wrong)
    assert {name: row["rates"] for name, row in world.rows.items()} == before
    assert (world.questions, world.feed["sources"]["page"]["failure"]) == (["page"], "doubted")
    world.read(on(gap + 31), "page", *table(cache_read="0.5"))
    assert (world.questions, len(world.history("gpt-100"))) == ([], 1)


def test_a_few_changes_are_believed(world):
    world.read(
        on(1),
        "page",
        *table("1/4", range(100, 104)),
        *table(rows=range(104, 120), cache_read="0.5"),
    )
    assert (pairs(world), world.questions) == ({"1/4", "2/8"}, [])


def test_it_is_believed_from_its_own_day_once_another_source_agrees(world):
    world.hear(on(1), "page", *table("1/4"))
    world.hear(on(5), "modelsdev", *table("1/4")).read(on(6), "page", *table("1/4"))
    assert world.periods("gpt-100")[-1] == (on(1), "observed", "1/4")


def test_two_sources_that_make_the_same_changes_confirm_each_other(world):
    for source in ("page", "litellm"):
        world.hear(on(1), source, *table("1/4"))
    assert (pairs(world.build()), world.questions) == ({"1/4"}, [])


def test_a_person_can_accept_it_or_reject_it(world):
    world.read(on(1), "page", *table("1/4")).decide("reject", "page")
    assert (pairs(world.read(on(2), "page", *table("1/4"))), world.questions) == ({"2/8"}, [])
    world.read(on(3), "page", *table()).read(on(4), "page", *table("3/9"))
    assert pairs(world.decide("accept", "page")) == {"3/9"}


def test_a_new_source_that_contradicts_most_rows_is_doubted(world):
    assert pairs(world.read(on(1), "modelsdev", *table("1/4"))) == {"2/8"}
    assert world.questions == ["modelsdev"]


def test_an_old_file_is_doubted_until_it_has_stood_for_a_week():
    old, new = (
        table(rows=range(100, 200)),
        table("1/4", range(100, 110)) + table(rows=range(110, 200)),
    )
    world = (
        World(steady=0)
        .hear(DAY, "page", *old)
        .hear(on(10), "page", *new)
        .hear(on(11), "page", *new)
    )
    assert world.read(on(12), "page", *old).pair("gpt-100") == "1/4"
    assert world.read(on(19), "page", *old).pair("gpt-100") == "2/8"


def test_mending_yesterdays_mistake_is_no_old_file():
    good, bad = (
        table(rows=range(100, 200)),
        table("1/4", range(100, 110)) + table(rows=range(110, 200)),
    )
    world = (
        World(steady=0)
        .hear(DAY, "page", *good)
        .hear(on(1), "page", *bad)
        .read(on(2), "page", *good)
    )
    assert world.periods("gpt-100") == [(DAY, "observed", "2/8")]


def test_a_shrunken_source_keeps_its_rows_until_a_person_accepts():
    world = (
        World(steady=0)
        .hear(DAY, "litellm", *table())
        .read(on(1), "litellm", *table(rows=range(100, 110)))
    )
    source = world.feed["sources"]["litellm"]
    assert (source["failure"], source["checked"], world.feed["date"]) == ("shrunk", DAY, DAY)
    assert world.row("gpt-119")["status"] == "single"
    assert world.decide("accept", "litellm").row("gpt-119")["status"] == "retired"


def test_a_renamed_field_takes_no_rate_away_and_holds_back_no_other_row():
    world = World(steady=0).hear(DAY, "litellm", *table(cache_read="0.5"), says("2/8"))
    world.read(on(1), "litellm", *table(), says("3/9"))
    assert (world.row("gpt-100")["rates"]["cache_read"], world.pair()) == ("0.5", "3/9")
    assert "cache_read" in world.feed["questions"][0]["reason"]
