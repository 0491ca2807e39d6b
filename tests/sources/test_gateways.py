import pytest

from ratecard.model.observation import ModelFacts, Skipped, SourceError
from ratecard_sources import openrouter, vercel
from support.documents import only_price, read

PROMPT = {"prompt": "0.000002", "completion": "0.00001"}
INPUT = {"input": "0.000002", "output": "0.00001"}


def at_openrouter(pricing, name="openai/gpt-9", outputs=("text",)):
    row = {"id": name, "pricing": pricing, "architecture": {"output_modalities": outputs}}
    found = read(openrouter.SOURCE, {"data": [row]})
    return [finding for finding in found if not isinstance(finding, ModelFacts)]


def at_vercel(pricing, kind="language"):
    return read(vercel.SOURCE, {"data": [{"id": "openai/gpt-9", "type": kind, "pricing": pricing}]})


def test_the_two_spellings_of_a_search_fee_give_one_rate():
    ours = {"input": "2", "output": "10", "web_search_per_call": "0.01"}
    assert only_price(at_openrouter({**PROMPT, "web_search": "0.01"}))["rates"] == ours
    assert only_price(at_vercel({**INPUT, "web_search": "10"}))["rates"] == ours


def test_openrouter_overrides_by_size_and_by_hour():
    overrides = [
        {"min_prompt_tokens": 272000, "prompt": "0.000004"},
        {"utc_start": 1000, "utc_end": 100, "prompt": "0.000001"},
        {"utc_start": 100, "utc_end": 400, **PROMPT},
        {"utc_start": 400, "utc_end": 630, "prompt": "0.000001"},
    ]
    night, long = only_price(at_openrouter({**PROMPT, "overrides": overrides}))["variants"]
    assert night["windows"][0]["hours"] == ["00:00-01:00", "04:00-06:30", "10:00-24:00"]
    assert long == {"above_tokens": 272000, "rates": {"input": "4"}}


def test_a_language_model_that_draws_is_an_image_model_with_its_prices():
    sizes = [{"size": "default", "cost": "0.1"}, {"size": "4K", "cost": "0.2"}]
    row = {"id": "google/gemini-9", "modalities": {"output": ["text", "image"]}}
    row["pricing"] = {**INPUT, "image_dimension_quality_pricing": sizes}
    found = read(vercel.SOURCE, {"data": [row]})
    assert found[0].kind == "image"
    assert only_price(found)["rates"] == {"input": "2", "output": "10", "per_image": "0.1"}
    (found,) = at_openrouter({"prompt": "0.00001", "completion": "0.00001"}, "a", ["image", "text"])
    assert found.kind == "image"


@pytest.mark.parametrize(
    ("name", "aliases"),
    [("a/b", ("a/b-1",)), ("a/b:free", ("a/b-1:free",)), ("a/b:batch", ()), ("~a/b-latest", ())],
)
def test_openrouters_slug_is_an_alias_of_the_id_that_owns_it(name, aliases):
    row = {"id": name, "canonical_slug": "a/b-1", "pricing": PROMPT}
    assert read(openrouter.SOURCE, {"data": [row]})[0].aliases == aliases


def test_only_an_id_that_says_free_is_free():
    assert [at_openrouter(PROMPT, name)[0].free for name in ("a/b:free", "a/freeze")] == [
        True,
        False,
    ]


def test_openrouter_storage_slices_are_no_cache_write():
    found = at_openrouter(
        {**PROMPT, "input_cache_write": "0.0000000833333333333333"}, "google/gemini-9"
    )
    assert "cache_write" not in only_price(found)["rates"]


def test_openrouter_list_that_goes_on_is_refused_not_cut():
    with pytest.raises(SourceError, match="next page"):
        read(openrouter.SOURCE, {"data": [], "links": {"next": "/models?page=2"}})


def test_vercel_nested_sets_keep_their_parents_conditions():
    steps = [{"cost": "0.000004"}, {"cost": "0.000008", "min": 200001}]
    pricing = {
        **INPUT,
        "varies_by_provider": True,
        "service_tiers": {"flex": {"long_context": {"threshold": 272000, "input": "0.000002"}}},
        "regional": {"us": {"fast": {"input": "0.000004", "input_tiers": steps}}},
    }
    assert only_price(at_vercel(pricing))["variants"] == [
        {"tier": "flex", "above_tokens": 272000, "rates": {"input": "2"}},
        {"tier": "fast", "region": "us", "rates": {"input": "4"}},
        {"tier": "fast", "above_tokens": 200000, "region": "us", "rates": {"input": "8"}},
    ]


def test_sentinels_and_other_units_are_skipped():
    found = [
        *at_openrouter({"prompt": "-1", "completion": "-1"}),
        *at_openrouter({"prompt": "0.006", "completion": "0"}, outputs=["transcription"]),
        *at_vercel({}),
        *at_vercel({"input": "0.000015"}, "speech"),
    ]
    assert [type(finding) for finding in found] == [Skipped] * 4


def test_a_price_by_the_image_is_not_billed_beside_a_token_estimate():
    found = at_vercel({"input": "0.000000003", "image": "0.035"}, "image")
    assert only_price(found) == {"rates": {"per_image": "0.035"}}
