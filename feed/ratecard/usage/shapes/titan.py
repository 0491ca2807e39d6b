"""The bodies that Titan and Llama return through Bedrock's InvokeModel."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape
from ratecard.usage.values import entries, whole_number


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    if results := entries(usage, "results"):
        counts = (result.get("tokenCount") for result in results)
        found["output"] = sum(whole_number(count, "results.tokenCount") for count in counts)


SHAPE = Shape(
    "titan",
    {
        "inputTextTokenCount": "input",
        "totalOutputTextTokenCount": "output",
        "results": "kept",
        "prompt_token_count": "input",
        "generation_token_count": "output",
        **dict.fromkeys(("embedding", "embeddingsByType.*", "outputText", "generation"), "free"),
    },
    adjust=_adjust,
)
