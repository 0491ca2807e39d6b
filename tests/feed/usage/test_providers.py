from decimal import Decimal
from types import SimpleNamespace

import pytest

from ratecard import InvalidUsage, Usage, normalize_usage

CACHED = Usage(1800, 200, cache_read_tokens=800, cache_write_tokens=300)
ANTHROPIC = {
    "input_tokens": 1000,
    "output_tokens": 200,
    "cache_read_input_tokens": 800,
    "cache_creation_input_tokens": 300,
}
DETAILS = {"cached_tokens": 800, "cache_write_tokens": 300}
CHAT = {"prompt_tokens": 2100, "completion_tokens": 200, "prompt_tokens_details": DETAILS}
RESPONSES = {"input_tokens": 2100, "output_tokens": 200, "input_tokens_details": DETAILS}
THINKING = Usage(1000, 1000, cache_read_tokens=400, reasoning_tokens=900)


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        (ANTHROPIC, CACHED),
        (CHAT, CACHED),
        (RESPONSES, CACHED),
        (CACHED, CACHED),
        (CACHED._asdict(), CACHED),
        (SimpleNamespace(**ANTHROPIC), CACHED),
        ({name: str(count) for name, count in ANTHROPIC.items()}, CACHED),
        ({name: float(count) for name, count in ANTHROPIC.items()}, CACHED),
        ({name: Decimal(count) for name, count in ANTHROPIC.items()}, CACHED),
        (
            {
                "inputTokens": 1000,
                "outputTokens": 200,
                "totalTokens": 1,
                "cacheReadInputTokens": 800,
                "cacheWriteInputTokens": 300,
                "cacheDetails": [{"ttl": "1h", "inputTokens": 100}],
            },
            CACHED._replace(cache_write_1h_tokens=100),
        ),
        ({**ANTHROPIC, "prompt_tokens": 2100, "completion_tokens": 200, "input_tokens": 0}, CACHED),
        (
            {
                "promptTokenCount": 1000,
                "candidatesTokenCount": 100,
                "thoughtsTokenCount": 900,
                "cachedContentTokenCount": 400,
            },
            THINKING,
        ),
        (
            {
                "prompt_token_count": 1000,
                "candidates_token_count": 100,
                "thoughts_token_count": 900,
                "cached_content_token_count": 400,
                "tool_use_prompt_token_count": None,
            },
            THINKING,
        ),
        (
            {
                "total_input_tokens": 1000,
                "total_output_tokens": 100,
                "total_thought_tokens": 900,
                "total_cached_tokens": 400,
            },
            THINKING,
        ),
        (
            {
                "prompt_tokens": 1000,
                "completion_tokens": 100,
                "total_tokens": 2000,
                "prompt_cache_hit_tokens": 400,
                "completion_tokens_details": {"reasoning_tokens": 900},
            },
            THINKING,
        ),
        ({"prompt_tokens": 8, "total_tokens": 8}, Usage(8)),
        ({"input_tokens": 8, "output_tokens": 1, "cached_tokens": 8}, Usage(8, 1, 8)),
        ({**ANTHROPIC, "cache_creation": None, "speed": "fast"}, CACHED._replace(tier="fast")),
        ({"usage": CHAT, "service_tier": "flex"}, CACHED._replace(tier="flex")),
        (
            {"usage": {"inputTokens": 1, "outputTokens": 2}, "serviceTier": {"type": "flex"}},
            Usage(1, 2, tier="flex"),
        ),
    ],
)
def test_each_shape_reads_the_same_the_first_time_and_after(usage, expected):
    assert normalize_usage(usage) == expected
    assert normalize_usage(usage) == expected


def test_sdk_objects():
    from anthropic.types import Usage as AnthropicUsage
    from openai.types import CompletionUsage
    from openai.types.chat import ChatCompletion
    from openai.types.responses import ResponseUsage

    assert normalize_usage(AnthropicUsage(**ANTHROPIC)) == CACHED
    assert normalize_usage(CompletionUsage(**CHAT, total_tokens=2300)) == CACHED
    assert normalize_usage(ResponseUsage.construct(**RESPONSES)) == CACHED
    whole = ChatCompletion.construct(usage=CHAT, service_tier="priority", choices=[])
    assert normalize_usage(whole) == CACHED._replace(tier="priority")


@pytest.mark.parametrize(
    ("usage", "cause"),
    [
        (None, "expected a usage"),
        ("1000", "expected a usage"),
        ({}, "no token counts"),
        ({"total_tokens": 5}, "no token counts"),
        ({"tokens": {"input_tokens": 5}}, "no token counts"),
        ({"speed": "fast"}, "no token counts"),
        ({"input_tokens": None, "output_tokens": None}, "no token counts"),
        ({"input_tokens": None, "output_tokens": 1}, "null or empty"),
        ({"usage": None}, "has no usage"),
        ({"input_tokens": -1, "output_tokens": 1}, "input_tokens must be a whole number"),
        ({"input_tokens": 1.5, "output_tokens": 1}, "input_tokens must be"),
        ({"input_tokens": True, "output_tokens": 1}, "input_tokens must be"),
        ({"input_tokens": float("nan"), "output_tokens": 1}, "input_tokens must be"),
        ({"input_tokens": 10**30, "output_tokens": 1}, "input_tokens must be"),
        ({"input_tokens": 1, "output_tokens": []}, "output_tokens must be"),
        ({"inputTokens": {"total": 5}, "outputTokens": 1}, "inputTokens must be"),
        ({**CHAT, "prompt_tokens_details": {"cached_tokens": [1]}}, "cached_tokens must be"),
        ({"usage": CHAT, "service_tier": 3}, "service tier must be text"),
        ({"usage": CHAT, "serviceTier": {"type": []}}, "service tier must be text"),
        ({**ANTHROPIC, "input_tokens": -5}, "input_tokens must be"),
        (Usage(10, cache_read_tokens=11), "impossible counts"),
        (Usage(10, 5, reasoning_tokens=6), "impossible counts"),
        (Usage(cache_write_tokens=5, cache_write_1h_tokens=6), "impossible counts"),
        ({**CHAT, "prompt_tokens": 1000}, "impossible counts"),
        ({**ANTHROPIC, "cache_creation": {"ephemeral_1h_input_tokens": 301}}, "add up to 301"),
        ({"input_tokens": 9, "output_tokens": 1, "cachedTokens": 9}, "how cachedTokens is billed"),
        ({**RESPONSES, "cache_read_input_tokens": 800}, "how cache_read_input_tokens is billed"),
        ({**CHAT, "prompt_tokens_details": [1]}, "unexpected form"),
    ],
)
def test_bad_usage_raises_the_first_time_and_after(usage, cause):
    for good in (ANTHROPIC, CHAT, {"input_tokens": 1, "output_tokens": 1}):
        normalize_usage(good)
    for _ in range(2):
        with pytest.raises(InvalidUsage, match=cause):
            normalize_usage(usage)
