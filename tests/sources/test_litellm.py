import pytest

from ratecard.model.observation import Observation, Problem, Remark, Skipped
from ratecard_sources.litellm import SOURCE
from support.documents import litellm_row, only_price, read


def test_suffixes_stack_and_float_noise_goes():
    row = litellm_row(
        9.499999999999999e-07,
        cache_creation_input_token_cost_above_1hr=2e-06,
        cache_creation_input_token_cost_above_12hr_above_272k_tokens_batches=1.25e-05,
        input_cost_per_audio_token_flex=5e-07,
        supports_reasoning=True,
        search_context_cost_per_query={
            "search_context_size_low": 0.005,
            "search_context_size_medium": 0.008,
        },
    )
    assert only_price(read(SOURCE, {"gpt-9": row})) == {
        "rates": {
            "input": "0.95",
            "output": "8",
            "cache_write_1h": "2",
            "web_search_per_call": "0.008",
            "web_search_low_per_call": "0.005",
        },
        "variants": [
            {"tier": "batch", "above_tokens": 272000, "rates": {"cache_write_12h": "12.5"}},
            {"tier": "flex", "rates": {"input_audio": "0.5"}},
        ],
    }


@pytest.mark.parametrize(
    ("key", "provider", "place"),
    [
        ("gemini-2.5-pro", "vertex_ai-language-models", ("vertex", "gemini-2.5-pro", "")),
        ("gemini/gemini-2.5-pro", "gemini", ("google", "gemini-2.5-pro", "")),
        ("glm-4-7-251222", "volcengine", ("volcengine", "glm-4-7-251222", "")),
        ("azure/eu/gpt-4o", "azure", ("azure", "gpt-4o", "eu")),
        ("azure/global-standard/gpt-4o", "azure", ("azure", "gpt-4o", "global")),
        ("bedrock/us-gov-west-1/meta.x", "bedrock", ("bedrock", "meta.x", "us-gov-west-1")),
        ("bedrock/claude_platform/claude-x", "bedrock", ("aws-claude-platform", "claude-x", "")),
        ("perplexity/perplexity/sonar", "perplexity", ("perplexity-agent", "perplexity/sonar", "")),
    ],
)
def test_the_seller_comes_from_the_provider_field(key, provider, place):
    (found,) = read(SOURCE, {key: litellm_row(provider=provider)})
    assert (found.seller, found.name, found.region) == place


def test_ranges_give_the_base_and_long_context():
    ranges = [litellm_row(1e-06, range=[0, 32000.0]), litellm_row(3e-06, range=[32000.0, 1e6])]
    price = only_price(
        read(SOURCE, {"q": {"litellm_provider": "dashscope", "tiered_pricing": ranges}})
    )
    assert (price["rates"]["input"], price["variants"][0]["above_tokens"]) == ("1", 32000)


def test_off_peak_weekdays_move_from_their_zone_to_utc():
    off_peak = {
        "input_cost_per_token": 1e-06,
        "weekday_timezone": "Asia/Shanghai",
        "windows": [{"hours_utc": "00:00-00:00", "weekdays": ["sunday"]}],
        "hours_utc": ["23:00-01:00"],
    }
    (variant,) = only_price(read(SOURCE, {"d": litellm_row(off_peak_pricing=off_peak)}))["variants"]
    assert variant["windows"] == [
        {"days": [1, 2, 3, 4, 5], "hours": ["00:00-01:00", "23:00-24:00"]},
        {"days": [6], "hours": ["00:00-01:00", "16:00-24:00"]},
        {"days": [7], "hours": ["00:00-16:00", "23:00-24:00"]},
    ]


def test_stated_multipliers_become_variants_and_fast_excludes_batch():
    row = litellm_row(
        input_cost_per_token_batches=1e-06, provider_specific_entry={"us": 1.1, "fast": 2}
    )
    variants = only_price(read(SOURCE, {"c": row}))["variants"]
    assert {(v.get("region"), v.get("tier")): v["rates"]["input"] for v in variants} == {
        (None, "batch"): "1",
        (None, "fast"): "4",
        ("us", None): "2.2",
        ("us", "batch"): "1.1",
        ("us", "fast"): "4.4",
    }


def test_a_future_price_is_only_scheduled():
    later = {"effective_at": "2027-02-01T08:00:00Z", "input_cost_per_token": 3e-06}
    (found,) = read(SOURCE, {"g": litellm_row(scheduled_pricing=[later])})
    assert (only_price([found])["rates"]["input"], found.scheduled[0].start) == ("2", "2027-02-01")


def test_every_row_is_mapped_skipped_or_reported():
    document = {
        "sample_spec": {"litellm_provider": "one of many"},
        "old": {"alias_of": "gpt-9"},
        "dall-e": {
            "litellm_provider": "openai",
            "mode": "image_generation",
            "output_cost_per_image": 1,
        },
        "speech": litellm_row(0.0001, None, mode="audio_speech"),
        "sdxl": litellm_row(1.3e-10, 1.3e-10, mode="image_generation"),
        "yuan": litellm_row(currency="CNY"),
        "nan": litellm_row(float("nan")),
        "huge": litellm_row(1e300),
        "text": "a row?",
        "gpt-9": litellm_row(thinking_cost_per_token=1e-06),
    }
    kinds = [type(found) for found in read(SOURCE, document)]
    assert kinds == [Skipped] * 2 + [Observation] + [Skipped] * 3 + [Problem] * 3 + [
        Observation,
        Remark,
    ]


def test_an_azure_key_is_azures_though_an_old_file_names_openai():
    row = litellm_row(provider="text-completion-openai", source="https://a.example/p?sig=1")
    (found,) = read(SOURCE, {"azure/gpt-35-turbo-instruct": row})
    assert (found.seller, found.name) == ("azure", "gpt-35-turbo-instruct")
    assert found.cites == "https://a.example/p"
