import json
from decimal import Decimal, localcontext

import pytest

from ratecard.billing.effective import EffectivePrices
from ratecard.billing.settle import rules_document
from ratecard.feedfile.feed import Feed
from ratecard_pipeline.publish.exports import export_files

PAIR = {"input": "2", "output": "8"}
DEARER = {"input": "4", "output": "12"}
NIGHT = {"days": [1, 2, 3, 4, 5, 6, 7], "hours": ["16:00-24:00"]}


def row(model="acme-1", seller="openai", rates=PAIR, **fields):
    resale = seller not in ("openai", "anthropic")
    found = {"seller": seller, "model": model, "resale": resale, "rates": rates}
    found |= {"source": "litellm", "status": "single", **fields}
    return {f"{seller}/{model}" if resale else model: found}


def files_of(rows, litellm_map=b"{}", **header):
    rules = {"billing_rules": rules_document(rows, "2026-12-01")}
    feed = Feed({"date": "2026-12-01", **header}, rows, lambda key: rules.get(key, {}))
    return export_files(EffectivePrices(feed), litellm_map)


def exported(rows, litellm_map=b"{}", **header):
    """Give each format's models by key."""
    files = files_of(rows, litellm_map, **header)
    cendor, genai, litellm = (json.loads(body, parse_float=Decimal) for body in files.values())
    del litellm["sample_spec"]
    by_id = {model["id"]: model for provider in genai for model in provider["models"]}
    return {"cendor": cendor["models"], "litellm": litellm, "genai": by_id}


def test_rates_keep_every_digit_whatever_the_decimal_context():
    with localcontext(prec=2):
        found = exported(row(rates={"input": "0.123456789012", "output": "8"}))
    exact = Decimal("0.000000123456789012")
    assert found["cendor"]["acme-1"]["input"] == exact
    assert found["litellm"]["acme-1"]["input_cost_per_token"] == exact
    assert found["genai"]["acme-1"]["prices"]["input_mtok"] == Decimal("0.123456789012")


def test_bytes_do_not_depend_on_the_order_of_rows():
    rows = row() | row('a "quoted" é', "groq") | row("acme-2", aliases=["b", "a"])
    first, second = (files_of(dict(order(rows.items()))) for order in (iter, reversed))
    assert first == second
    assert exported(rows)["cendor"]['groq/a "quoted" é']


@pytest.mark.parametrize(
    ("fields", "carried_by"),
    [
        ({}, "cendor litellm genai"),
        ({"rates": {"input": "2"}, "kind": "embedding"}, "cendor litellm genai"),
        ({"rates": {"input": "2"}, "kind": "image"}, ""),
        ({"variants": [{"above_tokens": 128000, "rates": {"output": "9"}}]}, ""),
        ({"rates": {"input": "0", "output": "0"}}, "litellm genai"),
        ({"rates": PAIR | {"reasoning": "3"}}, "litellm genai"),
        ({"rates": PAIR | {"request_per_call": "0.005"}}, "genai"),
        ({"variants": [{"above_tokens": 32000, "rates": DEARER}]}, "litellm genai"),
        ({"variants": [{"above_tokens": 262144, "rates": DEARER}]}, "genai"),
        ({"variants": [{"windows": [NIGHT], "rates": PAIR}]}, "cendor litellm genai"),
        (
            {"variants": [{"windows": [NIGHT | {"days": [6]}], "rates": PAIR}]},
            "cendor litellm genai",
        ),
    ],
)
def test_a_row_is_left_out_of_a_format_that_would_misprice_it(fields, carried_by):
    found = exported(row(**fields))
    assert [name for name, models in found.items() if models.get("acme-1")] == carried_by.split()


def test_cendor_is_kept_from_its_own_defaults():
    models = exported(row() | row(seller="groq", rates={"input": "0", "output": "0"}))["cendor"]
    assert models["acme-1"]["cache_write"] == models["acme-1"]["input"]
    assert models["groq/acme-1"] == {}


def test_a_cache_rate_that_a_vendor_s_rule_gives_is_spelled_out():
    found = exported(row("claude-acme-4", "anthropic", lab="anthropic"))
    assert found["genai"]["claude-acme-4"]["prices"]["cache_read_mtok"] == Decimal("0.2")


def test_a_spelling_that_two_rows_claim_names_neither():
    rows = row("a", aliases=["both", "b", "only-a"]) | row("b", aliases=["both"])
    assert sorted(exported(rows)["litellm"]) == ["a", "b", "only-a"]


def test_a_bedrock_profile_has_its_region_s_price():
    dearer = {"input": "2.2", "output": "8.8"}
    variants = [{"region": "eu-west-1", "rates": dearer}, {"region": "us", "rates": dearer}]
    keys = {"modelsdev": "amazon-bedrock/global.acme.one-v1:0"}
    models = exported(row("one", "bedrock", variants=variants, keys=keys))["litellm"]
    assert {key: fields["input_cost_per_token"] * 10**6 for key, fields in models.items()} == {
        "acme.one-v1:0": 2,
        "global.acme.one-v1:0": 2,
        "us.acme.one-v1:0": Decimal("2.2"),
        "eu.acme.one-v1:0": Decimal("2.2"),
        "bedrock/eu-west-1/acme.one-v1:0": Decimal("2.2"),
    }


def test_off_peak_hours():
    half = {"input": "1", "output": "4"}
    found = exported(row(variants=[{"windows": [NIGHT], "rates": half}]))
    assert found["genai"]["acme-1"]["prices"][1] == {
        "constraint": {"start_time": "16:00:00Z", "end_time": "00:00:00Z"},
        "prices": {"input_mtok": 1, "output_mtok": 4},
    }
    assert found["litellm"]["acme-1"]["off_peak_pricing"]["windows"] == [
        {"hours_utc": ["16:00-00:00"], "weekdays": NIGHT["days"]}
    ]


def test_a_cache_rate_moves_with_input_where_a_variant_omits_it():
    variants = [{"region": "eu", "rates": {"input": "3", "output": "9"}}]
    variants.append({"above_tokens": 200_000, "rates": {"input": "4", "output": "9"}})
    found = exported(row("one", "azure", PAIR | {"cache_read": "0.2"}, variants=variants))
    assert found["litellm"]["azure/eu/one"]["cache_read_input_token_cost"] == Decimal("0.3e-6")
    assert found["genai"]["one"]["prices"]["cache_read_mtok"]["tiers"][0]["price"] == Decimal("0.4")


def test_litellms_own_map_keeps_all_but_the_prices_that_we_have():
    theirs = {
        "acme-1": {"litellm_provider": "openai", "mode": "responses", "input_cost_per_token": 1},
        "whisper-9": {"litellm_provider": "openai", "input_cost_per_second": 1},
        "odd": {"cost": float("nan"), "half": "\ud800", "whole": "\U0001f600"},
    }
    found = exported(row(), json.dumps(theirs).encode())["litellm"]
    assert (found["acme-1"]["mode"], found["whisper-9"]) == ("responses", theirs["whisper-9"])
    assert found["acme-1"]["input_cost_per_token"] == Decimal("2e-6")
    assert found["odd"] == {"cost": None, "half": "\ufffd", "whole": "\U0001f600"}


def test_the_litellm_export_waits_for_its_map():
    assert list(files_of(row(), b"")) == ["compat/cendor.json", "compat/genai-prices.json"]


def test_a_price_that_we_hold_back_is_not_republished_in_litellms_map():
    slip = {"litellm_provider": "groq", "input_cost_per_token": 3, "output_cost_per_token": 15}
    theirs = {
        "groq/withheld": slip,
        "groq/its-alias": {"alias_of": "groq/withheld"},
        "groq/held": slip | {"input_cost_per_token_batches": 3, "mode": "chat"},
        "groq/held-with-a-fee": slip,
        "groq/unknown": slip,
    }
    rows = row("held", "groq", held={}, keys={"litellm": "groq/held"})
    rows |= row("held-with-a-fee", "groq", PAIR | {"request_per_call": "0.01"}, held={})
    found = exported(rows, json.dumps(theirs).encode(), withheld={"groq/withheld": {}})["litellm"]
    assert sorted(found) == ["groq/held", "groq/unknown"]
    assert found["groq/held"]["mode"] == "chat"
    assert max(rate for name, rate in found["groq/held"].items() if "cost" in name) < 1


def test_a_model_s_own_date_is_not_given_as_its_price_s():
    rows = row("a", as_of="2026-01-02", as_of_basis="observed")
    rows |= row("b", as_of="2026-01-02", as_of_basis="entry")
    provenance = json.loads(files_of(rows)["compat/cendor.json"])["_provenance"]
    assert provenance == {"a": {"src": "litellm", "asof": "2026-01-02"}, "b": {"src": "litellm"}}
