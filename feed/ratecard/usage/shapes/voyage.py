"""Embeddings and rerankers that report only a total: Voyage, Jina, and the AI SDK's `embed`."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape
from ratecard.usage.tally import no_counts


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """With no model and no response around it, a total could be any call's."""
    if model is None and len(usage) == 1:
        raise no_counts(usage)


SHAPE = Shape(
    "voyage",
    {
        **dict.fromkeys(("total_tokens", "totalTokens", "tokens"), "total"),
        **dict.fromkeys(("text_tokens", "embeddings", "results", "chunk_texts"), "free"),
    },
    marks=("total_tokens", "totalTokens", "tokens"),
    adjust=_adjust,
)
