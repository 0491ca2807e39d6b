"""Bedrock's Converse API, and the metrics that end an InvokeModel stream."""

from ratecard.usage.shape import Shape

SHAPE = Shape(
    "converse",
    {
        "inputTokens": "input",
        "outputTokens": "output",
        "totalTokens": "total",
        "cacheReadInputTokens": "cache_read",
        "cacheWriteInputTokens": "cache_write",
        "cacheDetails.5m.inputTokens": "cache_write_short",
        "cacheDetails.1h.inputTokens": "cache_write_1h",
        "inputTokenCount": "input",
        "outputTokenCount": "output",
        "cacheReadInputTokenCount": "cache_read",
        "cacheWriteInputTokenCount": "cache_write",
        "serverToolUsage.*": "tool",
    },
    apart=("cache_read", "cache_write"),
)
