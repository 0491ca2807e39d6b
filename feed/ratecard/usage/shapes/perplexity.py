"""Perplexity's Sonar models."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape
from ratecard.usage.shapes.openai_chat import SHAPE as CHAT

FIELDS = {
    "citation_tokens": "citation",
    "num_search_queries": "web_searches",
    "search_context_size": "option",
}


def add_reasoning(found: Json, usage: Json, model: str | None) -> None:
    """Deep research counts its reasoning beside the output."""
    if usage.get("reasoning_tokens") and usage.get("citation_tokens") is not None:
        found["output"] = found.get("output", 0) + found["reasoning"]


SHAPE = Shape(
    "perplexity",
    {**CHAT.fields, **FIELDS},
    marks=CHAT.marks,
    adjust=add_reasoning,
)
