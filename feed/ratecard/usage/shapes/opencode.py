"""opencode's `tokens`, in which no count is part of another."""

from ratecard.usage.shape import Shape

SHAPE = Shape(
    "opencode",
    {
        **{name: name for name in ("input", "output", "reasoning", "total")},
        "cache.read": "cache_read",
        "cache.write": "cache_write",
    },
    marks=("cache.read",),
    apart=("cache_read", "cache_write", "reasoning"),
)
