"""The usage that the AI SDK's providers and middleware pass on, from version 6."""

from ratecard.usage.shape import Shape

SHAPE = Shape(
    "ai_sdk_provider",
    {
        "inputTokens.total": "input",
        "inputTokens.noCache": "free",
        "inputTokens.cacheRead": "cache_read",
        "inputTokens.cacheWrite": "cache_write",
        "outputTokens.total": "output",
        "outputTokens.text": "free",
        "outputTokens.reasoning": "reasoning",
        "raw.*": "free",
    },
    marks=("outputTokens.total",),
    original="raw",
)
