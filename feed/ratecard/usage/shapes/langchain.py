"""LangChain's `usage_metadata`, whose input holds cache reads and writes."""

from ratecard.model.price import Json
from ratecard.usage.counts import Usage
from ratecard.usage.responses import with_original, with_response
from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes.anthropic import LIFETIMES
from ratecard.usage.values import part


def _on_each_tier(details: dict[str, str]) -> dict[str, str]:
    """On a tier, each name has the tier before it, and the tier's own name counts the rest."""
    tiered = dict(details)
    for tier in ("flex", "priority", "fast", "ultrafast"):
        tiered |= {f"{tier}_{name}": f"{details[name]} tier:{tier}" for name in details}
        tiered[tier] = f"tier:{tier}"
    return tiered


def with_message(counts: Usage, message: Json) -> Usage:
    """A message keeps the provider's own usage, tier and tool calls beside LangChain's counts."""
    metadata = part(message, "response_metadata")
    if original := metadata.get("token_usage") or metadata.get("usage"):
        counts = with_original(counts, original)
    content = message.get("content")
    if type(content) is list:
        metadata = {**metadata, "content": content, "output": content}
    return with_response(counts, metadata)


SHAPE = Shape(
    "langchain",
    {
        "input_tokens": "input",
        "output_tokens": "output",
        "total_tokens": "total",
        **under(
            "input_token_details",
            _on_each_tier({"cache_read": "cache_read", "cache_creation": "cache_write"})
            | {"audio": "input_audio", "image": "input_image", "text": "free", **LIFETIMES},
        ),
        **under(
            "output_token_details",
            _on_each_tier({"reasoning": "reasoning"})
            | {"audio": "output_audio", "image": "output_image", "text": "free"},
        ),
    },
    marks=("input_tokens", "output_tokens"),
)
