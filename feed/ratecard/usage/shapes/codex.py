"""The Codex CLI's token usage."""

from ratecard.usage.shape import Shape

SHAPE = Shape(
    "codex",
    {
        "input_tokens": "input",
        "output_tokens": "output",
        "cached_input_tokens": "cache_read",
        "cache_write_input_tokens": "cache_write",
        "reasoning_output_tokens": "reasoning",
        "total_tokens": "total",
    },
)
