"""What a row's source, date and status mean."""

from ratecard.model.observation import AsOf
from support.claims import World, says

JAN, FEB, MAR, APR = (f"2026-0{month}-01" for month in range(1, 5))


def dated(world, name="gpt-9"):
    return tuple(world.row(name).get(field) for field in ("source", "as_of", "as_of_basis"))


def test_a_first_reading_gives_no_date_and_a_later_listing_does():
    world = (
        World()
        .hear(JAN, "litellm", says("2/8"))
        .read(FEB, "litellm", says("2/8"), says("1/2", "gpt-8"))
    )
    assert (dated(world), dated(world, "gpt-8")) == (
        ("litellm", None, None),
        ("litellm", FEB, "observed"),
    )


def test_reading_a_price_again_never_advances_its_date():
    world = World()
    for day in (JAN, FEB):
        reissued = says("2/8", seller="bedrock")
        reissued.as_of = AsOf(day, "published")
        world.hear(day, "aws", reissued).hear(
            day, "azure", says("2/8", seller="azure", effective=day)
        )
        world.read(day, "modelsdev", says("2/8", entry=day))
    assert [world.row(f"{seller}gpt-9")["as_of"] for seller in ("", "bedrock/", "azure/")] == [
        JAN
    ] * 3


def test_a_change_that_was_seen_outdates_an_entrys_date():
    world = World().hear(FEB, "modelsdev", says("5/20", entry=JAN))
    assert dated(world.read(MAR, "modelsdev", says("4/20", entry=JAN))) == (
        "modelsdev",
        MAR,
        "observed",
    )


def test_among_aggregators_the_one_with_the_best_date_is_credited():
    world = World().hear(MAR, "litellm", says("1/2")).read(MAR, "modelsdev", says("1/2", entry=FEB))
    assert dated(world) == ("modelsdev", FEB, "entry")
    world.read(MAR, "genai-prices", says("1/2", effective=JAN))
    assert dated(world) == ("genai-prices", JAN, "effective")


def test_the_seller_is_credited_and_confirms_while_it_is_current():
    world = World().hear(JAN, "page", says("2/8")).read(FEB, "modelsdev", says("2/8", entry=JAN))
    assert (world.row()["source"], world.row()["status"]) == ("page", "confirmed")
    assert world.feed["sources"]["page"]["kind"] == "page"
    row = world.read(MAR, "modelsdev", says("2/8", entry=JAN)).row()
    assert (row["status"], row["seller_agreed"]) == ("corroborated", {"source": "page", "on": JAN})


def test_a_reading_from_before_the_previous_price_confirms_nothing():
    world = World().hear(JAN, "page", says("5/30"))
    world.hear("2026-01-10", "genai-prices", says("4/20", effective="2026-01-05"))
    row = world.read(FEB, "genai-prices", says("5/30", effective=FEB)).row()
    assert (row["source"], row["status"], row.get("seller_agreed")) == (
        "genai-prices",
        "single",
        None,
    )


def test_a_row_that_its_source_no_longer_shows_names_the_capture_that_did():
    world = World().hear(JAN, "litellm", says("2/8")).read(FEB, "litellm", says("2/8"))
    assert "seen" not in world.row()
    assert world.read(MAR, "litellm", says("200/800")).row()["seen"] == JAN
