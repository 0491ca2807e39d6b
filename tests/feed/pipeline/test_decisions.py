"""Rule 4: a person's decision answers one proposal. Only watched rows ask."""

import pytest

from ratecard.model.observation import ModelFacts
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.log import Watch
from support.claims import World, pair_in, says

JAN, FEB, MAR, APR = (f"2026-0{month}-01" for month in range(1, 5))


def held(pair="25/10", **more):
    return (
        World()
        .hear(JAN, "litellm", says("2/8", more={"reasoning": "8"}))
        .read(FEB, "litellm", says(pair, more=more))
    )


def disputed():
    return World().hear(JAN, "litellm", says("2/8")).read(JAN, "modelsdev", says("3/9"))


@pytest.mark.parametrize("pair", ["200/800", "0/0", "10/40"])
def test_accept_publishes_the_price_from_its_first_reading(pair):
    world = held(pair).decide("accept")
    assert world.periods()[-1] == (FEB, "observed", pair)
    row = world.read(MAR, "litellm", says(pair)).row()
    assert (pair_in(row), row["status"]) == (pair, "single")


def test_an_acceptance_does_not_cover_the_same_price_later():
    world = (
        held()
        .decide("accept")
        .hear(MAR, "litellm", says("5/4"))
        .hear("2026-03-08", "litellm", says("5/4"))
    )
    world.hear("2026-03-20", "litellm", says("2/4")).read(APR, "litellm", says("25/10"))
    assert (world.pair(), world.questions) == ("2/4", ["gpt-9"])


def test_an_acceptance_covers_no_other_rate():
    world = held("20/80", reasoning="80").decide("accept")
    row = world.read(MAR, "litellm", says("20/80", more={"reasoning": "2000"})).row()
    assert (row["rates"]["reasoning"], row["status"]) == ("80", "held")


def test_a_rejected_price_stays_out_while_its_source_repeats_it():
    world = held("10/40").decide("reject").hear(MAR, "modelsdev", says("10/40"))
    row = world.read(MAR, "litellm", says("10/40")).row()
    assert (pair_in(row), "held" in row, "retired_on" in row, world.questions) == (
        "2/8",
        False,
        False,
        [],
    )


@pytest.mark.parametrize(("source", "pair"), [("page", "10/40"), ("litellm", "3/9")])
def test_a_rejection_blocks_neither_the_seller_nor_another_change(source, pair):
    assert held("10/40").decide("reject").read(MAR, source, says(pair)).pair() == pair


def test_a_price_that_cannot_be_read_cannot_be_accepted():
    with pytest.raises(BuildError, match="no usable price"):
        held("-2/8").decide("accept")


@pytest.mark.parametrize("answer", ["accept", "reject"])
def test_a_dispute_is_settled_for_these_values(answer):
    world = disputed().decide(answer).read(FEB, "modelsdev", says("3/9"))
    assert (world.pair(), world.row()["status"], world.questions) == ("2/8", "single", [])


def test_a_reviewer_can_take_the_dissenters_price():
    world = disputed().take("modelsdev").read(FEB, "litellm", says("2/8"))
    assert (world.pair(), world.row()["rule"], world.questions) == ("3/9", "newest-change", [])


def test_a_question_has_both_prices_and_who_gives_each_since_when():
    world = World().hear(JAN, "litellm", says("2/8", cites="https://acme.example/prices"))
    (question,) = world.read(FEB, "modelsdev", says("3/9")).feed["questions"]
    sides = [
        (pair_in(s), s["sources"], s["since"])
        for s in (question["published"], question["proposed"])
    ]
    assert sides == [("2/8", ["litellm"], JAN), ("3/9", ["modelsdev"], FEB)]
    assert question["page"] == "https://acme.example/prices"


def test_only_live_watched_rows_that_need_a_person_ask():
    def listed(pair, waiting):
        ended = ModelFacts("openai", "gpt-7", "gpt-7", {"shutdown_on": JAN})
        rows = [says(pair, seller=seller) for seller in ("groq", "obscure")]
        return [*rows, says(pair, "gpt-7"), ended, says(waiting, "gpt-8")]

    world = (
        World()
        .hear(JAN, "litellm", *listed("2/8", "2/8"))
        .read(FEB, "litellm", *listed("30/80", "8/8"))
    )
    assert (world.questions, len(world.outcome.asked)) == (["groq/gpt-9"], 4)
    world.store.watch = Watch(rows=("obscure/*",), ignore=("groq/*",))
    assert world.build().questions == ["obscure/gpt-9"]
