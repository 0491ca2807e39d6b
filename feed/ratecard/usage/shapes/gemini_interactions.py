"""Gemini's Interactions API."""

from ratecard.usage.shape import Shape
from ratecard.usage.shapes.gemini import by_modality

SHAPE = Shape(
    "gemini_interactions",
    {
        "total_input_tokens": "input",
        "total_output_tokens": "output",
        "total_cached_tokens": "cache_read",
        "total_thought_tokens": "reasoning",
        "total_tool_use_tokens": "tool_input",
        "total_tokens": "total",
        "initial_input_tokens": "free",
        **by_modality("input_tokens_by_modality", "input", "tokens"),
        **by_modality("output_tokens_by_modality", "output", "tokens"),
        **by_modality("cached_tokens_by_modality", "cache_read", "tokens"),
        "tool_use_tokens_by_modality.*.tokens": "free",
        "grounding_tool_count.*.count": "tool",
        "total_audio_seconds": "unpriced",
        "total_audio_video_seconds": "unpriced",
        "total_standby_seconds": "unpriced",
        "service_tier": "tier",
        "traffic_type": "tier",
    },
    apart=("reasoning",),
    omits_zeros=True,
)
