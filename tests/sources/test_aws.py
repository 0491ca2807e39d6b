import json
from decimal import Decimal

import pytest

from ratecard.identity import identify
from ratecard.model.observation import AsOf, Observation, Problem, SourceError
from ratecard.model.price import BASE, When
from ratecard_sources.aws import SOURCE
from ratecard_sources.aws.products import read_product
from ratecard_sources.common.source import Capture
from support.clouds import aws_offer, by_name, capture_at, rows_in, usd
from support.clouds import aws_product as product

OLD = "samples/aws/2025-07-27-AmazonBedrock-all-regions.json.gz"
JUNE = "captures/aws/2026-06-14"
TRIMMED = "samples/aws/2026-07-07-AmazonBedrock-offer-trimmed.json"
SERVICE = "samples/aws/2026-07-29-AmazonBedrockService-us-east-1-excerpt.json"
NOVEMBER = "samples/aws/2026-11-23-AmazonBedrockFoundationModels-us-east-1-excerpt.json"
US = When("us")


def pair(name, model, prices=("0.001", "0.002"), tail="", **attributes):
    return [
        product(f"{name}-{way}-tokens{tail}", price, model=model, **attributes)
        for way, price in zip(("input", "output"), prices, strict=True)
    ]


def marketplace(words, price, model="Claude Haiku 4.5", description="Million Tokens"):
    servicename = f"{model} (Amazon Bedrock Edition)"
    return product(f"MP:USE1_{words}-Units", price, "Units", description, servicename=servicename)


def read(products):
    findings = list(SOURCE.parse(Capture("2026-06-14", {"offer.json": aws_offer(products)})))
    assert rows_in(findings) == len(products)
    return findings


def reasons(findings):
    return [found.reason for found in findings if not isinstance(found, Observation)]


NOVA = pair("NovaPro", "Nova Pro")


@pytest.mark.parametrize(
    ("path", "model", "when", "rate", "amount"),
    [
        (OLD, "nova-pro", US, "input", "0.8"),
        (OLD, "nova-pro", US, "cache_write", "0"),
        (OLD, "llama-3.3-70b-instruct", When("us", "batch"), "output", "0.36"),
        (OLD, "deepseek-r1", US, "output", "5.4"),
        (OLD, "nova-sonic", US, "input_audio", "3.4"),
        (JUNE, "gpt-oss-120b", When("us", "priority"), "input", "0.2625"),
        (JUNE, "gpt-oss-120b", When("us", "flex"), "output", "0.3"),
        (JUNE, "claude-sonnet-4-5", US, "input", "3.3"),
        (JUNE, "claude-sonnet-4-5", When(tier="batch"), "output", "7.5"),
        (JUNE, "claude-haiku-4-5", BASE, "cache_write_1h", "2"),
        (SERVICE, "claude-sonnet-4", When(above_tokens=200_000), "output", "22.5"),
        (NOVEMBER, "claude-sonnet-5-5", BASE, "input", "2"),
        (NOVEMBER, "claude-sonnet-5-5", US, "output", "11"),
    ],
)
def test_real_rows(shared, path, model, when, rate, amount):
    found = by_name(SOURCE.parse(capture_at(shared / path)))[model]
    assert found.price[when][rate] == Decimal(amount)


@pytest.mark.parametrize(
    ("path", "model", "usagetype", "long_context", "rate", "amount"),
    [
        (TRIMMED, "nova-2-lite", "Lite-input-tokens-cross-region-global", False, "input", "0.3"),
        (NOVEMBER, "gpt-6-luna", "long_ctx_global_standard-Units", True, "input", "0.2"),
        (NOVEMBER, "gpt-6-luna", "30m_global_standard-Units", False, "cache_write", "0.125"),
    ],
)
def test_real_rows_cut_from_their_pair_decode_but_are_not_published(
    shared, path, model, usagetype, long_context, rate, amount
):
    capture = capture_at(shared / path)
    offer = json.loads(capture.body)
    [row] = [
        row
        for row in offer["products"].values()
        if row["attributes"]["usagetype"].endswith(usagetype)
        and row["attributes"]["regionCode"] == "us-east-1"
    ]
    _, usage, price = read_product(row, offer["terms"]["OnDemand"][row["sku"]])
    assert (usage.mantle_id, usage.is_global, usage.tier) == ("", True, "")
    assert (usage.long_context, usage.rate, price) == (long_context, rate, Decimal(amount))
    findings = list(SOURCE.parse(capture))
    assert model not in by_name(findings)
    assert sum(isinstance(f, Problem) and f.key.endswith(usagetype) for f in findings) == 1


@pytest.mark.parametrize("path", [OLD, JUNE, TRIMMED, SERVICE, NOVEMBER])
def test_real_rows_add_up(shared, path):
    capture = capture_at(shared / path)
    products = sum(len(json.loads(body)["products"]) for body in capture.documents.values())
    assert rows_in(SOURCE.parse(capture)) == products


def test_the_camel_case_form():
    findings = read(
        [
            marketplace("InputTokenCount_Global", "1"),
            marketplace("OutputTokenCount_Global", "5"),
            marketplace("CacheReadInputTokenCount_Global", "0.1"),
            marketplace("CacheWrite1hInputTokenCount_Global", "2"),
            marketplace("MillionBatchInputTokens", "0.55"),
            marketplace("OutputTokenCount_Batch", "2.75"),
            marketplace("Reserved_1Month_InputTPM_Geo", "0.066", description="Per Hour"),
        ]
    )
    assert reasons(findings) == ["capacity, a tool or another service"]
    assert by_name(findings)["claude-haiku-4-5"] == Observation(
        "bedrock",
        "claude-haiku-4-5",
        "Claude Haiku 4.5: USE1-MP:USE1_InputTokenCount_Global-Units"
        " + Claude Haiku 4.5: USE1-MP:USE1_OutputTokenCount_Global-Units",
        {
            BASE: usd(input=1, output=5, cache_read=0.1, cache_write_1h=2),
            When("us", "batch"): usd(input=0.55, output=2.75),
        },
        as_of=AsOf("2026-06-11", "published"),
        region="global",
        rows=6,
    )


def test_the_snake_case_form():
    rows = {
        "input_tokens_global_standard": "1",
        "output_tokens_global_standard": "2",
        "cached_input_tokens_global_standard": "0.1",
        "cache_write_tokens_30m_global_standard": "1.25",
        "input_tokens_long_ctx_ultrafast": "7",
        "output_tokens_long_ctx_ultrafast": "8",
    }
    [found] = read([marketplace(*row, model="OpenAI GPT-6.3 Luna") for row in rows.items()])
    assert found.name == "gpt-6.3-luna"
    assert found.price == {
        BASE: usd(input=1, output=2, cache_read=0.1, cache_write=1.25),
        When("us", "ultrafast", 272_000): usd(input=7, output=8),
    }


@pytest.mark.parametrize(
    ("display_name", "bedrock_id"),
    [
        ("Claude Opus 6.5", "us.anthropic.claude-opus-6-5"),
        ("Claude 3.5 Sonnet v2", "anthropic.claude-3-5-sonnet-20241022-v2:0"),
        ("Nova 2.0 Lite", "amazon.nova-2-lite-v1:0"),
        ("Llama 3.1 70B Latency Optimized", "meta.llama3-1-70b-instruct-v1:0"),
        ("R1", "deepseek.r1-v1:0"),
        ("Gemma 3 12B", "google.gemma-3-12b-it"),
        ("Pixtral Large 25.02", "mistral.pixtral-large-2502-v1:0"),
        ("Mistral 7B", "mistral.mistral-7b-instruct-v0:2"),
        ("Ministral 14B 3.0", "mistral.ministral-3-14b-instruct"),
        ("Qwen3 235B A22B 2507", "qwen.qwen3-235b-a22b-2507-v1:0"),
        ("Cohere Command R+", "cohere.command-r-plus-v1:0"),
        ("Jamba 1.5 Large", "ai21.jamba-1-5-large-v1:0"),
    ],
)
def test_a_display_name_lands_on_the_model_of_its_id(display_name, bedrock_id):
    [found] = read(pair("Name", display_name))
    assert identify("bedrock", found.name).model == identify("bedrock", bedrock_id).model


def test_mantle_rows_join_the_classic_ones_and_name_a_model_that_the_table_lacks():
    mantle = pair("acme.wit-2-mantle", "Wit", tail="-standard")
    [found] = read([*pair("Wit", "Wit"), *mantle])
    assert (found.name, found.price, found.rows) == ("wit-2", {US: usd(input=1, output=2)}, 4)


def test_a_mantle_price_that_differs_is_reported_and_not_mixed_in():
    mantle = pair("amazon.nova-pro-mantle", "Nova Pro", ("0.001", "0.003"), "-standard")
    findings = read([*NOVA, *mantle])
    assert by_name(findings)["nova-pro"].price == {US: usd(input=1, output=2)}
    assert reasons(findings) == ["the mantle endpoint's price differs from the classic one"] * 2


def test_outside_the_us_the_unmarked_rate_is_the_region_s():
    [found] = read(pair("NovaPro", "Nova Pro", regionCode="eu-west-1"))
    assert (list(found.price), found.region) == ([When("eu-west-1")], "")


def test_a_lone_input_row_is_whole_only_with_the_output_of_another_offer():
    lone = product("Claude3Haiku-input-tokens", "0.00025", model="Claude 3 Haiku")
    [problem] = read([lone])
    assert problem.reason == "half a pair: no output meter beside it"
    output = marketplace("OutputTokenCount", "1.25", "Claude 3 Haiku")
    documents = {
        "AmazonBedrock.json": aws_offer([lone]),
        "other.json": aws_offer([output], "AmazonBedrockFoundationModels", "2026-06-12"),
    }
    [found] = SOURCE.parse(Capture("2026-06-14", documents))
    assert found.price == {US: usd(input=0.25, output=1.25)}
    assert found.as_of == AsOf("2026-06-12", "published")


def nova(words, price="0.001", **fields):
    return product(f"NovaPro-{words}", price, **{"model": "Nova Pro", **fields})


TIERED = (nova("cache-read-tokens")[0], nova("x", "0.1")[1] + nova("x", "0.2")[1])


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        (nova("input-tokens-spot"), "unknown words 'spot'"),
        (nova("thought-tokens"), "unknown kind of token"),
        (nova("input-tokens-batch-flex"), "two words for its tier"),
        (nova("input-tokens-1h"), "a cache lifetime on what is no cache write"),
        (nova("input-tokens-long-context"), "no long-context threshold is known for nova-pro"),
        (nova("input-tokens-batch"), "half a pair: no output"),
        (nova("input-tokens", model="Nova Pro Spot"), "unknown model 'Nova Pro Spot'"),
        (nova("cache-read-tokens", unit="Units", description="Per Hour"), "unknown unit 'Units'"),
        (nova("cache-read-tokens", "NaN"), "malformed"),
        (TIERED, "2 prices where one is expected"),
        (nova("input-tokens-custom-model"), "fine-tuning"),
        (nova("input-tokens", "0.009", regionCode="us-west-2"), "another region"),
    ],
)
def test_an_odd_row_costs_nothing_else(odd, reason):
    findings = read([*NOVA, odd])
    [given] = reasons(findings)
    assert reason in given
    assert by_name(findings)["nova-pro"].price == {US: usd(input=1, output=2)}


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ({}, "no offer file"),
        ({"AmazonBedrock.json": aws_offer([])}, "AmazonBedrock.json: unexpected shape: products"),
        ({"AmazonBedrock.json": aws_offer(NOVA)[:-9]}, "cut-off JSON"),
        ({"offer.json": aws_offer(NOVA, "AmazonEC2")}, "wrong offer"),
        ({"AmazonBedrockService.json": aws_offer(NOVA)}, "wrong offer"),
    ],
)
def test_a_bad_capture_is_refused_whole(documents, cause):
    with pytest.raises(SourceError, match=cause):
        list(SOURCE.parse(Capture("2026-06-14", documents)))
