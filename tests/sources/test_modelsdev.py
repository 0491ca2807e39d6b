import pytest

from ratecard.model.observation import Observation, Problem, Remark, Skipped
from ratecard_sources.modelsdev import SOURCE
from support.documents import only_price, read

COST = {"input": 4, "output": 20}


def one(provider="openai", name="gpt-9", **model):
    return read(SOURCE, {provider: {"models": {name: {"cost": COST, **model}}}})


def test_tiers_and_modes_are_read_and_the_misnamed_copy_is_not():
    tier = {"input": 8, "output": 30, "tier": {"type": "context", "size": 272001}}
    cost = {**COST, "cache_read": 0.07500000000000001, "tiers": [tier], "context_over_200k": COST}
    modes = {"flex": {"cost": {"input": 2, "output": 10}}, "pro": {}}
    assert only_price(one(cost=cost, experimental={"modes": modes})) == {
        "rates": {"input": "4", "output": "20", "cache_read": "0.075"},
        "variants": [
            {"above_tokens": 272000, "rates": {"input": "8", "output": "30"}},
            {"tier": "flex", "rates": {"input": "2", "output": "10"}},
        ],
    }


def test_an_old_files_long_context_rates_are_read_only_where_the_threshold_is_known():
    cost = {**COST, "context_over_200k": {"input": 8, "output": 30}}
    assert only_price(one(name="gpt-5.4", cost=cost))["variants"][0]["above_tokens"] == 272000
    remark, found = one(name="qwen9", cost=cost)
    assert (type(remark), len(found.price)) == (Remark, 1)


@pytest.mark.parametrize(
    ("doc", "cited"),
    [
        ("https://a.example/prices?sig=1", "https://a.example/prices"),
        ("https://a.example/models/@cf/meta", ""),
        ("javascript:alert(1)", ""),
        (7, ""),
    ],
)
def test_only_a_web_page_is_cited(doc, cited):
    (found,) = read(SOURCE, {"a": {"doc": doc, "models": {"m": {"cost": COST}}}})
    assert found.cites == cited


@pytest.mark.parametrize(
    ("updated", "as_of"),
    [("2026-03-13", ("2026-03-13", "entry")), ("2026-03", None), ("2026-07-01", None)],
)
def test_only_a_whole_day_that_has_come_is_a_date(updated, as_of):
    assert one(last_updated=updated)[0].as_of == as_of


def test_the_output_of_a_model_that_only_draws_is_image_tokens():
    assert only_price(one(modalities={"output": ["image"]}))["rates"] == {
        "input": "4",
        "output_image": "20",
    }


@pytest.mark.parametrize(
    "row",
    [
        {"provider": "alibaba-token-plan"},
        {"cost": None},
        {"cost": {**COST, "currency": "CNY"}},
        {"name": "whisper-large-v3", "cost": {"input": 0.0023, "output": 0.0023}},
    ],
)
def test_what_is_no_token_price_is_skipped(row):
    assert [type(found) for found in one(**row)] == [Skipped]


def test_a_malformed_row_or_provider_costs_only_itself():
    document = {
        "a": {"models": {"bad": {"cost": {"input": "cheap"}}, "good": {"cost": COST}}},
        "b": [],
    }
    assert [type(found) for found in read(SOURCE, document)] == [Problem, Observation, Problem]


@pytest.mark.parametrize(("output", "rate"), [(12, "output"), (120, "output_image")])
def test_the_output_of_a_model_that_writes_and_draws_is_told_by_its_size(output, rate):
    found = one(cost={"input": 2, "output": output}, modalities={"output": ["text", "image"]})
    assert only_price(found)["rates"] == {"input": "2", rate: str(output)}
