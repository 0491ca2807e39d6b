import json
from decimal import Decimal

import pytest

from ratecard.identity import identify, row_id
from ratecard.model.observation import AsOf, Dated, Observation, Problem, Skipped, SourceError
from ratecard.model.price import BASE, When
from ratecard_sources.azure import SOURCE
from ratecard_sources.common.source import Capture
from support.claims import World
from support.clouds import azure_item as item
from support.clouds import azure_page, by_name, capture_at, rows_in, usd

AUGUST = "captures/azure/2026-08-11.json.gz"
NOVEMBER = "samples/azure/2026-11-24-foundry-eastus2-excerpt.json"
PAIR = [item("5.4 inp Gl 1M", 2.5), item("5.4 opt Gl 1M", 15)]


def read(items, day="2026-08-11"):
    findings = list(SOURCE.parse(Capture(day, {"page-001.json": azure_page(items)})))
    assert rows_in(findings) == len(items)
    return findings


def problems(findings):
    return {found.key: found for found in findings if isinstance(found, Problem)}


@pytest.mark.parametrize(
    ("path", "model", "when", "rate", "amount"),
    [
        (AUGUST, "gpt-4o-2024-11-20", BASE, "input", "2.5"),
        (AUGUST, "gpt-4o-2024-11-20", When("us"), "cache_read", "1.375"),
        (AUGUST, "gpt-4o-2024-08-06", When(tier="batch"), "output", "5"),
        (AUGUST, "gpt-4o-2024-05-13", BASE, "input", "5"),
        (AUGUST, "o3-2025-04-16", When("eastus2"), "output", "8.8"),
        (AUGUST, "gpt-5-mini", When(tier="batch"), "cache_read", "0.0125"),
        (AUGUST, "gpt-5-mini", When(tier="priority"), "output", "3.6"),
        (AUGUST, "gpt-5.4", BASE, "output", "15"),
        (AUGUST, "gpt-5.4", When("us", "batch", 272_000), "input", "2.75"),
        (AUGUST, "gpt-5.6-sol", BASE, "input", "5"),
        (AUGUST, "gpt-5.6-sol", When(above_tokens=272_000), "cache_write", "12.5"),
        (AUGUST, "text-embedding-3-small", BASE, "input", "0.02"),
        (AUGUST, "grok-4.3", When(above_tokens=200_000), "input", "2.5"),
        (AUGUST, "deepseek-v4-pro", BASE, "cache_read", "0.145"),
        (AUGUST, "fw-deepseek-v4-pro", When("us"), "cache_read", "0.165"),
        (AUGUST, "command-a-plus", BASE, "output", "3.2"),
        (NOVEMBER, "gpt-6-luna", BASE, "input", "0.1"),
        (NOVEMBER, "gpt-6-luna", When(tier="flex"), "output", "0.25"),
        (NOVEMBER, "grok-4.7", When("us", above_tokens=200_000), "cache_read", "1.1"),
    ],
)
def test_real_meters(shared, path, model, when, rate, amount):
    found = by_name(SOURCE.parse(capture_at(shared / path)))[model]
    assert found.price[when][rate] == Decimal(amount)


@pytest.mark.parametrize("day", ["2025-08-25", "2025-11-30", "2026-08-11"])
def test_real_captures_add_up_and_are_nine_tenths_decoded(shared, day):
    capture = capture_at(shared / f"captures/azure/{day}.json.gz")
    findings = list(SOURCE.parse(capture))
    assert rows_in(findings) == len(json.loads(capture.body)["Items"])
    observations = by_name(findings).values()
    assert rows_in(observations) >= 9 * len(problems(findings))
    for found in observations:
        assert row_id(found.seller, identify(found.seller, found.name).model).startswith("azure/")


def test_a_model_gathers_its_variants_across_spellings_and_units():
    [found] = read(
        [
            item("GPT 5 Mini Inpt Glbl 1M", 0.25, start="2025-08-01"),
            item("GPT 5 Mini outpt Glbl 1M", 2, start="2025-09-01"),
            item("5 mini pp Inp Dz", 0.000495, unitOfMeasure="1K"),
            item("5 mini pp Opt Dz 1M", 3.96),
            item("gpt-5-mini-BatchInp-regnl", 0.14),
            item("gpt-5-mini-BatchOutp-regnl", 1.1),
        ]
    )
    assert found == Observation(
        "azure",
        "gpt-5-mini",
        "GPT 5 Mini Inpt Glbl 1M Tokens + GPT 5 Mini outpt Glbl 1M Tokens",
        {
            BASE: usd(input=0.25, output=2),
            When("us", "priority"): usd(input=0.495, output=3.96),
            When("eastus2", "batch"): usd(input=0.14, output=1.1),
        },
        as_of=AsOf("2025-09-01", "effective"),
        rows=6,
    )


@pytest.mark.parametrize(
    ("product", "words", "names"),
    [
        ("Azure OpenAI GPT7", "7.2 nano", "gpt-7.2-nano"),
        ("Azure OpenAI GPT6", "61sol", "gpt-6.1-sol"),
        ("Azure OpenAI GPT5", "56 sol", "gpt-5.6-sol"),
        ("Azure OpenAI", "gpt 4o mini0718", "gpt-4o-mini-2024-07-18"),
        ("Azure OpenAI", "o5 mini 0301", "o5-mini-0301"),
        ("Azure OpenAI GPT5", "chat-latest 01152027", "gpt-chat-latest-2027-01-15"),
        ("Grok model family", "5.1", "grok-5.1"),
        ("Azure Grok Models", "Grok4 Fast", "grok-4-fast-reasoning grok-4-fast-non-reasoning"),
        ("Azure Deepseek Models", "V5.1 Flash", "deepseek-v5.1-flash"),
        ("Azure Fireworks Models", "FW DeepSeekV5", "fw-deepseek-v5"),
        ("Azure Kimi", "K3.5 Thinking", "kimi-k3.5"),
        ("Azure Mistral Models", "MM4.5", "mistral-medium-4.5"),
    ],
)
def test_names_and_versions_not_seen_before(product, words, names):
    findings = read([item(f"{words} Inp Gl", 1, product), item(f"{words} Opt Gl", 2, product)])
    assert [found.name for found in findings] == names.split()


def test_media_words_tell_the_model_from_the_kind_of_token():
    meters = {
        "gpt aud mn txt in gl": 1,
        "gpt aud mn txt out gl": 2,
        "gpt aud mn in gl": 3,
        "gpt rt txt mn in gl": 4,
        "gpt rt txt mn out gl": 5,
        "gpt rt aud mn cd in gl": 6,
        "Image 2 txt inp Gl": 7,
        "Image 2 img opt Gl": 8,
    }
    findings = read([item(name, price, "Azure OpenAI Media") for name, price in meters.items()])
    assert {found.name: found.price[BASE] for found in findings} == {
        "gpt-audio-mini": usd(input=1, output=2, input_audio=3),
        "gpt-realtime-mini": usd(input=4, output=5, cache_read_audio=6),
        "gpt-image-2": usd(input=7, output_image=8),
    }


@pytest.mark.parametrize("words", ["Cd Wr 12hr", "CdWr12h"])
def test_the_long_cache_write_is_a_rate_of_its_own(words):
    [found] = read([*PAIR, item("5.4 Cd Wr Gl", 3), item(f"5.4 {words} Gl", 5)])
    assert found.price[BASE] == usd(input=2.5, output=15, cache_write=3, cache_write_12h=5)


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        (item("5.4 spot inp Gl", 1), "unknown model"),
        (item("Model 6 Outp glbl", 1, "Azure Kimi"), "unknown model"),
        (item("V4 Pro Inp glbl", 1, "Azure Acme Models"), "unknown product"),
        (item("5.4 inp", 1), "no word says global"),
        (item("5.4 inp Gl Dz", 1), "two words for its scope"),
        (item("5.4 cd opt Gl", 1), "no one kind of token"),
        (item("5.4 Gl", 1), "no one kind of token"),
        (item("9 LongCo inp Gl", 1), "no long-context threshold is known for gpt-9"),
        (item("5.4 Batch inp Gl", 1), "half a pair: no output"),
        (item("5.4 inp Dz", 1, unitOfMeasure="100"), "unknown unit"),
        (item("5.4 inp Dz", None), "malformed: retailPrice"),
        (item("5.4 inp Dz", 1, currencyCode="EUR"), "malformed: currencyCode"),
        (item("5.4 inp Gl", 1, tierMinimumUnits=1000), "a volume price"),
        (7, "malformed"),
    ],
)
def test_an_odd_meter_is_reported_and_costs_nothing_else(odd, reason):
    findings = read([*PAIR, odd])
    [problem] = problems(findings).values()
    assert reason in problem.reason
    assert by_name(findings)["gpt-5.4"].price == {BASE: usd(input=2.5, output=15)}


@pytest.mark.parametrize("spoiled", [PAIR[:1], [*PAIR, item("GPT 5.4 Inpt Glbl", 3)]])
def test_a_region_never_stands_in_for_an_unreadable_global_price(spoiled):
    findings = read([*spoiled, item("5.4 inp Dz", 2.75), item("5.4 opt Dz", 16.5)])
    assert {type(found) for found in findings} == {Problem}


@pytest.mark.parametrize("spoiled", [PAIR[:1], [*PAIR, item("GPT 5.4 Inpt Glbl", 3)]])
def test_a_model_with_an_unreadable_meter_keeps_its_last_good_price(spoiled):
    world = World().read("2026-08-11", "azure", *read(PAIR))
    row = world.read("2026-08-12", "azure", *read(spoiled)).row("azure/gpt-5.4")
    assert (row["status"], row["rates"]) == ("held", {"input": "2.5", "output": "15"})


def test_what_is_out_of_scope_is_skipped():
    findings = read(
        [
            item("gpt-4.1-ft input global", 2),
            item("Ministral 3bFTregnl", 1, "Azure Mistral Models"),
            item("5.4 inp Gl", 1, type="Reservation"),
            item("Voice Live Text Input", 1, "Speech"),
            item("5.4 inp Gl", 1, armRegionName="westus"),
        ]
    )
    assert [found.reason for found in findings if isinstance(found, Skipped)] == [
        *["fine-tuning"] * 2,
        "capacity, a tool or another service",
        "a service, not a model",
        "another region",
    ]


@pytest.mark.parametrize(
    ("region", "zone"),
    [("swedencentral", "eu"), ("japaneast", "apac"), ("westus3", "us"), ("usgovtexas", "us-gov")],
)
def test_the_data_zone_is_the_geography_of_the_captured_region(region, zone):
    [found] = read([item(f"5.4 {way} Dz", 1, armRegionName=region) for way in ("inp", "opt")])
    assert list(found.price) == [When(zone)]


def test_an_unknown_data_zone_is_reported():
    [problem] = read([item("5.4 inp Dz", 1, armRegionName="brazilsouth")])
    assert problem.reason == "the data zone of brazilsouth is not known"


def test_dated_meters_give_the_past_the_present_and_the_scheduled():
    [found] = read(
        [
            item("5.4 inp Gl", 1, start="2026-10-01"),
            item("5.4 inp Gl", 2, start="2026-06-01"),
            item("5.4 inp Gl", 3, start="2026-03-01", end="2026-05-31"),
            item("5.4 opt Gl", 15, start="2026-03-01"),
        ]
    )
    assert found.price == {BASE: usd(input=2, output=15)}
    assert found.as_of == AsOf("2026-06-01", "effective")
    assert found.past == (Dated("2026-03-01", {BASE: usd(input=3, output=15)}),)
    assert found.scheduled == (Dated("2026-10-01", {BASE: usd(input=1, output=15)}),)


def test_a_start_is_a_day_in_utc():
    [found] = read([{**one, "effectiveStartDate": "2026-02-28T19:00:00-05:00"} for one in PAIR])
    assert found.as_of == AsOf("2026-03-01", "effective")


def test_a_region_that_came_first_is_no_past_price():
    zone = [item(f"5.4 {way} Dz", 3, start="2026-01-01") for way in ("inp", "opt")]
    [found] = read([*PAIR, *zone])
    assert (found.past, found.scheduled) == ((), ())


@pytest.mark.parametrize(
    ("day", "in_force"), [("2026-02-28", False), ("2026-05-31", True), ("2026-06-01", False)]
)
def test_a_meter_counts_from_its_first_day_through_its_last(day, in_force):
    findings = read([item(f"5.4 {way} Gl", 1, end="2026-05-31") for way in ("inp", "opt")], day)
    assert {type(found) for found in findings} == {Observation if in_force else Skipped}


MORE = azure_page(PAIR, "more")


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ({"page-001.json": MORE}, "page-001.json links to a page that is missing"),
        ({"page-002.json": azure_page(PAIR)}, "page-001.json is missing"),
        ({"page-001.json": MORE, "page-003.json": azure_page(PAIR)}, "page-002.json is missing"),
        ({"a.json": azure_page(PAIR), "b.json": azure_page(PAIR)}, "a.json is a last page"),
        ({"page-001.json": azure_page([])}, "no items"),
        ({"page-001.json": MORE[:-9]}, "page-001.json: invalid or cut-off JSON"),
        ({"page-001.json": azure_page(PAIR).replace(b"USD", b"EUR")}, "BillingCurrency"),
    ],
)
def test_a_bad_capture_is_refused_whole(documents, cause):
    with pytest.raises(SourceError, match=cause):
        list(SOURCE.parse(Capture("2026-08-11", documents)))
