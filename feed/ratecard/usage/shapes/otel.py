"""OpenTelemetry's and OpenInference's attributes, whose input holds cache reads and writes."""

from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes.pydantic_ai import DETAILS

_SIDES = {"input": "input", "output": "output", "cache_read.input": "cache_read"}

SHAPE = Shape(
    "otel",
    {
        **under(
            "gen_ai.usage",
            {
                "input_tokens": "input",
                "output_tokens": "output",
                "cache_read.input_tokens": "cache_read",
                "cache_creation.input_tokens": "cache_write",
                "reasoning.output_tokens": "reasoning",
                "text.*_tokens": "free",
                **{
                    f"{medium}.{name}_tokens": f"{side}_{medium}"
                    for medium in ("image", "audio", "video")
                    for name, side in _SIDES.items()
                },
                # Earlier conventions, and what instrumentations used before there was one
                "prompt_tokens": "input",
                "completion_tokens": "output",
                "total_tokens": "total",
                "cache_read_input_tokens": "cache_read",
                "cache_creation_input_tokens": "cache_write",
                "cache_write.input_tokens": "cache_write",
                "cache_write_input_tokens": "cache_write",
                "cached_tokens": "cache_read",
                "input_tokens.cached": "cache_read",
                "input_tokens.cache_write": "cache_write",
                "output_tokens.reasoning": "reasoning",
                "reasoning_tokens": "reasoning",
                "cost": "charge",
                **under("details", DETAILS),
                "details.cache_read_tokens": "cache_read",
                "details.cache_write_tokens": "cache_write",
                "details.ephemeral_1h_input_tokens": "cache_write_1h",
                "details.input_audio_tokens": "input_audio",
                "details.output_audio_tokens": "output_audio",
                "details.cache_audio_read_tokens": "cache_read_audio",
                "details.web_search_requests": "web_searches",
                "*": "unknown",
            },
        ),
        **under(
            "llm.token_count",
            {
                "prompt": "input",
                "completion": "output",
                "total": "total",
                "prompt_details.cache_read": "cache_read",
                "prompt_details.cache_write": "cache_write",
                "prompt_details.audio": "input_audio",
                "completion_details.reasoning": "reasoning",
                "completion_details.audio": "output_audio",
                "*": "unknown",
            },
        ),
        "llm.usage.total_tokens": "total",
        "openai.response.service_tier": "tier",
        "gen_ai.openai.response.service_tier": "tier",
        # A span's other attributes
        **dict.fromkeys(("gen_ai.*", "server.*", "http.*", "llm.*", "ai.*", "logfire.*"), "free"),
    },
    marks=("gen_ai.usage.*", "llm.token_count.*"),
)
