"""Sellers' own lists of models. Each row is made up, and asks 0.2/0.6 in its seller's notation."""

import pytest

from ratecard.model.observation import Observation, Problem, SourceError
from ratecard_sources import all_sources, source_groups
from support.documents import only_price, read

SOURCES = all_sources()
PAIR = {"input": "0.2", "output": "0.6"}
CACHED = {**PAIR, "cache_read": "0.05"}
PER_TOKEN = {"prompt": "0.0000002", "completion": "0.0000006", "input_cache_read": "0.00000005"}
ROWS = {
    "chutes": {"pricing": {"prompt": 0.2, "completion": 0.6, "input_cache_read": 0.05}},
    "deepinfra": {
        "metadata": {
            "discount": 0.5,
            "pricing": {
                "input_tokens": 0.399999998,
                "output_tokens": 1.2,
                "cache_read_tokens": 0.1,
            },
        }
    },
    "edenai": {
        "list_pricing": {"input_cost_per_token": 4e-07},
        "pricing": {
            "input_cost_per_token": 2e-07,
            "output_cost_per_token": 6e-07,
            "cache_read_input_token_cost": 5e-08,
        },
    },
    "huggingface": {"providers": [{"provider": "groq", "pricing": {"input": 0.2, "output": 0.6}}]},
    "kilo": {"pricing": PER_TOKEN},
    "nano-gpt": {
        "pricing": {"prompt": 0.2, "completion": 0.6, "cacheReadInputPer1kTokens": 0.00005}
    },
    "novita": {
        "pricing": {
            "prompt": {"origin_price_per_m": 4000, "price_per_m": 2000},
            "completion": {"price_per_m_decimal": "0.6"},
            "input_cache_read": {"price_per_m": 500},
        }
    },
    "poe": {"pricing": {**PER_TOKEN, "input_cache_write": None}},
    "venice": {
        "type": "text",
        "model_spec": {
            "pricing": {
                "input": {"usd": 0.2, "diem": 2},
                "output": {"usd": 0.6, "diem": 6},
                "cache_input": {"usd": 0.05, "diem": 0.5},
            }
        },
    },
}


def findings(name, *rows):
    return read(SOURCES[name], {"data": [{"id": "acme/one", **row} for row in rows]})


def with_pricing(value, change):
    """Apply `change` to a row's `pricing`, however deep it lies."""
    if type(value) is list:
        return [with_pricing(item, change) for item in value]
    if type(value) is not dict:
        return value
    return {k: change(v) if k == "pricing" else with_pricing(v, change) for k, v in value.items()}


def test_the_group_holds_these_and_the_labs_pages():
    assert set(source_groups()["sellers"]) == {
        *ROWS,
        *(f"{lab}-docs" for lab in ("xai", "mistral", "zai", "deepseek")),
    }
    assert set(source_groups()["sellers"]) < set(source_groups()["unlicensed"])


@pytest.mark.parametrize("name", ROWS)
def test_the_price_is_what_is_charged_per_million(name):
    found = findings(name, ROWS[name])
    assert only_price(found) == {"rates": PAIR if name == "huggingface" else CACHED}
    sellers = {one.seller for one in found if isinstance(one, Observation)}
    assert sellers == {"huggingface-groq" if name == "huggingface" else name}


def test_an_undated_discount_is_marked():
    marked = {name for name in ROWS if findings(name, ROWS[name])[0].discounted}
    assert marked == {"deepinfra", "edenai", "novita"}
    at_list_price = {**ROWS["edenai"], "list_pricing": ROWS["edenai"]["pricing"]}
    assert not findings("edenai", at_list_price)[0].discounted


def test_novitas_rate_for_a_medium_is_its_base_price_where_it_has_no_discount():
    media = [
        {"modals": ["audio"], "input_token_base_price": 9000},
        {"modals": ["image"], "input_token_base_price": 9000, "input_token_discount_price": 3000},
    ]
    row = with_pricing(ROWS["novita"], lambda pricing: {**pricing, "multimodal_input": media})
    rates = only_price(findings("novita", row))["rates"]
    assert (rates["input_audio"], rates["input_image"]) == ("0.9", "0.3")


@pytest.mark.parametrize("name", ROWS)
@pytest.mark.parametrize("strange", ["soon", [1], 7])
def test_a_strange_row_costs_only_itself(name, strange):
    odd = {**with_pricing(ROWS[name], lambda _: strange), "id": "acme/two"}
    found = findings(name, odd, ROWS[name])
    assert only_price(found)["rates"]["input"] == "0.2"
    assert any(isinstance(one, Problem) and "acme/two" in one.key for one in found)


@pytest.mark.parametrize("name", ROWS)
def test_a_price_field_that_is_not_read_is_named(name):
    row = with_pricing(ROWS[name], lambda pricing: {**pricing, "cost_per_smell": "0.5"})
    assert "cost_per_smell" in str(findings(name, row))


@pytest.mark.parametrize("name", ROWS)
def test_a_first_page_of_several_fails_the_source(name):
    with pytest.raises(SourceError, match="cut short"):
        read(SOURCES[name], {"data": [{"id": "a", **ROWS[name]}], "has_more": True})


def test_another_currency_is_not_taken_for_dollars():
    row = with_pricing(ROWS["nano-gpt"], lambda pricing: {**pricing, "currency": "EUR"})
    assert not any(isinstance(one, Observation) for one in findings("nano-gpt", row))


def test_long_context_at_venice_and_novita():
    long = {"context_token_threshold": 200_000, "input": {"usd": 0.4}, "output": {"usd": 0.9}}
    venice = with_pricing(ROWS["venice"], lambda pricing: {**pricing, "extended": long})
    dearer = {"prompt": {"price_per_m": 4000}, "completion": {"price_per_m": 9000}}
    tiers = [{"min_tokens": 1, **ROWS["novita"]}, {"min_tokens": 200_000, "pricing": dearer}]
    novita = {"is_tiered_billing": True, "tiered_billing_configs": tiers}
    for name, row in (("venice", venice), ("novita", novita)):
        assert only_price(findings(name, row))["variants"] == [
            {"above_tokens": 200_000, "rates": {"input": "0.4", "output": "0.9"}}
        ]


@pytest.mark.parametrize("in_list_price", [False, True])
def test_nano_gpts_long_prompts_start_at_the_stated_thresholds(in_list_price):
    steps = {
        "firstContextThresholdTokens": 100_000,
        "inputPer1kTokensAboveFirstThreshold": 0.0003,
        "highContextThresholdTokens": 272_000,
        "inputPer1kTokensAbove200k": 0.0004,
        "outputPer1kTokensAbove200k": 0.0009,
        "cacheWriteInputPer1kTokens1hAbove200k": 0.0008,
    }
    row = with_pricing(ROWS["nano-gpt"], lambda pricing: pricing | ({} if in_list_price else steps))
    row["effective_pricing"] = {"list_price": steps if in_list_price else {}}
    (found,) = findings("nano-gpt", row)
    assert only_price([found])["variants"] == [
        {"above_tokens": 100_000, "rates": {"input": "0.3"}},
        {
            "above_tokens": 272_000,
            "rates": {"input": "0.4", "output": "0.9", "cache_write_1h": "0.8"},
        },
    ]


def test_nano_gpts_long_rates_without_a_threshold_are_named():
    unplaced = {"effective_pricing": {"list_price": {"inputPer1kTokensAbove200k": 0.0004}}}
    assert "inputPer1kTokensAbove200k" in str(findings("nano-gpt", ROWS["nano-gpt"] | unplaced))


def test_the_real_samples_have_prices_and_no_malformed_row(shared):
    for name in ("deepinfra", "edenai", "huggingface", "kilo", "nano-gpt", "novita"):
        found = read(SOURCES[name], min((shared / "samples" / name).glob("2*.json")).read_bytes())
        assert any(isinstance(one, Observation) for one in found), name
        assert "malformed" not in str(found), name
