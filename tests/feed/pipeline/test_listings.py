from ratecard.model.price import When
from support.claims import World, rates, says

DAY, LATER = "2026-01-01", "2026-02-01"


def test_spellings_of_one_model_are_one_row_and_a_dated_id_beats_latest():
    world = World().read(
        DAY,
        "litellm",
        says("1/5", "claude-3-5-haiku-latest", "anthropic"),
        says("0.8/4", "claude-3-5-haiku-20241022", "anthropic"),
    )
    assert world.pair("claude-3-5-haiku") == "0.8/4"
    assert [row for row in world.rows if "haiku" in row] == ["claude-3-5-haiku"]


def test_a_snapshot_keeps_the_price_of_its_own_for_those_days():
    world = World().read(DAY, "litellm", says("2/8"), says("4/16", "gpt-9-2026-01-01"))
    assert (world.pair(), world.pair("gpt-9-2026-01-01")) == ("2/8", "4/16")
    assert "aliases" not in world.row()
    world.read(LATER, "litellm", says("2/8"), says("2/8", "gpt-9-2026-01-01"))
    assert [pair for _, _, pair in world.periods("gpt-9-2026-01-01")] == ["4/16", "2/8"]


def test_an_alias_outlives_its_listing():
    world = World().read(DAY, "litellm", says("2/8"), says("2/8", "gpt-9-2026-01-01"))
    assert world.read(LATER, "litellm", says("2/8")).row()["aliases"] == ["gpt-9-2026-01-01"]


def test_an_upstream_host_stays_in_the_id_where_it_carries_another_price():
    listed = {
        "groq/kimi-k3": "1/3",
        "novita/kimi-k3": "2/4",
        "groq/glm-5": "1/2",
        "novita/glm-5": "1/2",
    }
    world = World().read(
        DAY, "modelsdev", *(says(pair, name, "eden") for name, pair in listed.items())
    )
    rows = {row for row in world.rows if row.startswith("eden/")}
    assert rows == {"eden/groq/kimi-k3", "eden/novita/kimi-k3", "eden/glm-5"}


def test_regions_and_tiers_become_variants():
    world = World().read(
        DAY,
        "litellm",
        says("2.2/11", seller="azure", region="eu", variants={When(tier="fast"): rates("4.4/22")}),
        says("2/10", seller="azure"),
    )
    assert world.row("azure/gpt-9")["variants"] == [
        {"region": "eu", "rates": {"input": "2.2", "output": "11"}},
        {"tier": "priority", "region": "eu", "rates": {"input": "4.4", "output": "22"}},
    ]


def test_two_prices_under_one_name_are_reported_and_not_guessed_between():
    world = World().read(
        DAY, "litellm", says("1/2", "Inkling", "host"), says("3/4", "INKLING", "host")
    )
    assert "host/inkling" not in world.rows
    assert sum(map(len, world.report.parsed["litellm"].reported.values())) == 2


def test_a_batch_id_is_a_tier_of_its_model():
    listed = [says("2/8", seller="openrouter"), says("1/4", "gpt-9:batch", "openrouter")]
    row = World().read(DAY, "litellm", *listed).row("openrouter/gpt-9")
    assert row["variants"] == [{"tier": "batch", "rates": {"input": "1", "output": "4"}}]


def test_xai_counts_the_threshold_itself_as_long():
    long = {When(above_tokens=200_000): rates("4/12")}
    world = World().read(DAY, "litellm", says("2/6", "grok-9", "xai", variants=long))
    assert world.row("grok-9")["variants"][0]["above_tokens"] == 199_999


def test_a_snapshot_that_one_source_once_listed_apart_at_the_same_price_stays_an_alias():
    dated = "gpt-9-2026-01-01"
    world = World().hear(DAY, "litellm", says("2/8"), says("2/8", dated))
    world.hear(DAY, "modelsdev", says("3/9"), says("2/8", dated)).read(
        LATER, "modelsdev", says("2/8")
    )
    assert (dated in world.rows, world.row()["aliases"]) == (False, [dated])


def test_a_snapshot_whose_audio_rate_once_differed_keeps_its_row():
    plain, dated = (
        says("2/8", name, more={"input_audio": rate})
        for name, rate in (("gpt-9", "100"), ("gpt-9-2026-01-01", "40"))
    )
    world = World().hear(DAY, "litellm", plain).hear("2026-01-15", "litellm", plain, dated)
    world.read(LATER, "litellm", says("2/8", more={"input_audio": "40"}), dated)
    assert [p["rates"]["input_audio"] for p in world.history("gpt-9-2026-01-01")] == ["40"]
