"""OpenAI's Chat Completions, and what the APIs that copy it add."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes.anthropic import LIFETIMES, SERVER_TOOLS
from ratecard.usage.values import exact_number, part

INPUT_DETAILS = {
    "cached_tokens": "cache_read",
    "cache_write_tokens": "cache_write",
    "text_tokens": "free",
    "audio_tokens": "input_audio",
    "image_tokens": "input_image",
    "video_tokens": "input_video",
    "cached_tokens_details.text_tokens": "free",
    "cached_tokens_details.audio_tokens": "cache_read_audio",
    "cached_tokens_details.image_tokens": "cache_read_image",
    "cache_write_tokens_details.ttl_30m_tokens": "cache_write_short",
    "cache_write_tokens_details.ttl_12h_tokens": "cache_write_12h",
    # Alibaba and Perplexity
    "cache_read_input_tokens": "cache_read",
    "cache_creation_input_tokens": "cache_write",
    **under("cache_creation", LIFETIMES),
}
OUTPUT_DETAILS = {
    "reasoning_tokens": "reasoning",
    "text_tokens": "free",
    "audio_tokens": "output_audio",
    "image_tokens": "output_image",
    "video_tokens": "output_video",
    "accepted_prediction_tokens": "free",
    "rejected_prediction_tokens": "free",
}
EXTRAS = {
    "total_tokens": "total",
    "reasoning_tokens": "reasoning",
    "service_tier": "tier",
    **SERVER_TOOLS,
    "server_tool_use_details.web_search_requests": "web_searches",
    "server_tool_use_details.*": "free",
    # OpenRouter, DeepInfra and Perplexity state their charge.
    "cost": "charge",
    "estimated_cost": "charge",
    "cost.total_cost": "charge",
    "cost.*": "free",
    "cost_details.*": "free",
    "is_byok": "kept",
}


def add_upstream_charge(found: Json, usage: Json, model: str | None) -> None:
    """Only OpenRouter has `is_byok`. With the caller's own key, its `cost` is only its fee."""
    if usage.get("is_byok") is None:
        return
    found["seller"] = "openrouter"
    upstream = part(usage, "cost_details").get("upstream_inference_cost")
    if usage["is_byok"] and upstream:
        found["charge"] = found.get("charge", 0) + exact_number(upstream, "upstream_inference_cost")


SHAPE = Shape(
    "openai_chat",
    {
        "prompt_tokens": "input",
        "completion_tokens": "output",
        **under("prompt_tokens_details", INPUT_DETAILS),
        **under("completion_tokens_details", OUTPUT_DETAILS),
        **EXTRAS,
        # DeepSeek, Moonshot, and gateways to Claude
        "prompt_cache_hit_tokens": "cache_read",
        "prompt_cache_miss_tokens": "free",
        "cached_tokens": "cache_read",
        "cache_read_tokens": "cache_read",
        "cache_read_input_tokens": "cache_read",
        "cache_creation_input_tokens": "cache_write",
        **under("cache_creation", LIFETIMES),
        "input_tokens": "repeat",
        "output_tokens": "repeat",
        # Timings of Azure, Cerebras and llama.cpp
        "latency_checkpoint.*": "free",
        "time_info.*": "free",
        "timings.*": "free",
    },
    marks=("prompt_tokens", "completion_tokens"),
    adjust=add_upstream_charge,
)
