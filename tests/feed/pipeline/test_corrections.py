import pytest

from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.store.corrections import read_corrections
from support.claims import World, says

JAN, FEB, MAR = "2026-01-01", "2026-02-01", "2026-03-01"


def entry(rest, name="gpt-9"):
    return f'[[correction]]\nid = "{name}"\nreason = "The page says so."\nevidence = "https://example.com/p"\n{rest}\n'


def test_a_correction_outranks_every_source_and_is_reported_once_unneeded():
    world = World().read(JAN, "litellm", says("2/8", more={"cache_read": "0.2"}))
    row = world.correct(entry("rates = { input = 5, output = 4 }")).row()
    assert (row["rates"], row["source"], row["rule"]) == (
        {"input": "5", "output": "4"},
        "corrections",
        "correction",
    )
    assert (row["correction"]["evidence"], row["status"], world.outcome.unneeded) == (
        "https://example.com/p",
        "single",
        [],
    )
    assert [found.id for found in world.read(FEB, "litellm", says("5/4")).outcome.unneeded] == [
        "gpt-9"
    ]


def test_a_correction_of_one_rate_keeps_the_others():
    world = World().read(
        JAN, "litellm", says("2/8", more={"cache_read": "1", "cache_write": "2.5"})
    )
    row = world.correct(entry('rates = { cache_read = "0.2" }')).row()
    assert row["rates"] == {"input": "2", "output": "8", "cache_read": "0.2", "cache_write": "2.5"}


def test_a_correction_applies_from_its_start_until_its_end():
    world = World().read(JAN, "litellm", says("2/8"))
    world.correct(entry('from = 2026-01-15\nuntil = 2026-03-01\nrates = { input = "3" }'))
    assert [
        world.pair(),
        *(world.read(day, "litellm", says("2/8")).pair() for day in (FEB, MAR)),
    ] == ["2/8", "3/8", "2/8"]
    assert [start for start, _, _ in world.periods()] == [JAN, "2026-01-15", MAR]


def test_a_correction_of_past_days_repairs_them_and_no_other():
    world = World().read(JAN, "litellm", says("2/8")).read(MAR, "litellm", says("2/8"))
    world.correct(entry('from = 2026-01-15\nuntil = 2026-02-01\nrates = { input = "3" }'))
    assert [(start, pair) for start, _, pair in world.periods()] == [
        (JAN, "2/8"),
        ("2026-01-15", "3/8"),
        (FEB, "2/8"),
    ]
    assert not world.outcome.unneeded


def test_a_file_saved_on_windows_reads_the_same():
    text = entry('rates = { input = "3" }')
    assert read_corrections(text.replace("\n", "\r\n").encode("utf-8-sig")) == read_corrections(
        text.encode()
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (entry("rates = { input = -1 }"), "correction 1 rates input"),
        (entry("rates = { inptu = 1 }"), "inptu.*unknown rate"),
        (entry("rate = { input = 1 }"), "correction 1 rate"),
        (entry("rates = { input = 1,5 }"), "line 5"),
        (entry('rates = { input = "0.0000025" }'), "per token"),
        (entry(""), "gives no rate"),
        (entry("rates = { input = 1 }") + entry("rates = { input = 2 }"), "two corrections"),
        (entry("rates = { input = 1 }", "gpt-typo"), "give both input and output"),
        (entry("rates = { input = 1, output = 2 }", "mystery"), "no such row"),
    ],
)
def test_a_wrong_entry_is_refused_with_its_place(text, message):
    with pytest.raises((ValueError, BuildError), match=message):
        World().read(JAN, "litellm", says("2/8")).correct(text)


def test_a_correction_of_one_rate_leaves_the_others_to_the_gates():
    world = World().read(JAN, "litellm", says("2/8")).correct(entry('rates = { cache_read = "1" }'))
    row = world.read(FEB, "litellm", says("2000/8000")).row()
    assert (row["rates"], row["status"]) == (
        {"input": "2", "output": "8", "cache_read": "1"},
        "held",
    )


def test_the_end_of_a_correction_releases_no_hold():
    world = World().read(JAN, "litellm", says("2/8"))
    world.correct(entry("until = 2026-03-01\nrates = { input = 3, output = 9 }"))
    found = [world.read(day, "litellm", says("2000/8000")).pair() for day in (FEB, MAR)]
    assert found == ["3/9", "2/8"]


def test_an_undated_correction_starts_on_the_day_that_it_came():
    world = World().hear(JAN, "litellm", says("2/8")).read(FEB, "litellm", says("2/8"))
    world.correct(entry("rates = { input = 3, output = 9 }")).read(MAR, "litellm", says("2/8"))
    assert world.periods() == [(JAN, "observed", "2/8"), (FEB, "observed", "3/9")]
    assert world.row()["changed"]["cause"] == "correction"


def test_a_row_that_only_a_correction_gave_retires_when_that_ends():
    world = World().read(JAN, "litellm", says("2/8"))
    world.correct(entry("until = 2026-02-01\nrates = { input = 3, output = 9 }", "acme/own"))
    row = world.read(MAR, "litellm", says("2/8")).row("acme/own")
    assert (world.pair("acme/own"), row["status"], row["retired_on"]) == ("3/9", "retired", FEB)
