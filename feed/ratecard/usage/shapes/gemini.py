"""Gemini's generateContent and Live APIs, as JSON or as the Python SDK names the fields."""

import re

from ratecard.usage.shape import Shape


def by_modality(name: str, side: str, count: str) -> dict[str, str]:
    media = {kind: f"{side}_{kind}" for kind in ("audio", "image", "video")}
    as_text = dict.fromkeys(("text", "document", "modality_unspecified"), "free")
    return {f"{name}.{kind}.{count}": meaning for kind, meaning in (media | as_text).items()}


_FIELDS = {
    "promptTokenCount": "input",
    "candidatesTokenCount": "output",
    "responseTokenCount": "output",
    "cachedContentTokenCount": "cache_read",
    "thoughtsTokenCount": "reasoning",
    "toolUsePromptTokenCount": "tool_input",
    "totalTokenCount": "total",
    "initialPromptTokenCount": "free",
    **by_modality("promptTokensDetails", "input", "tokenCount"),
    **by_modality("promptTokenDetails", "input", "tokenCount"),  # as embeddings spell it
    **by_modality("candidatesTokensDetails", "output", "tokenCount"),
    **by_modality("responseTokensDetails", "output", "tokenCount"),
    **by_modality("cacheTokensDetails", "cache_read", "tokenCount"),
    "toolUsePromptTokensDetails.*.tokenCount": "free",
    "serviceTier": "tier",
    "trafficType": "tier",
}

SHAPE = Shape(
    "gemini",
    _FIELDS | {re.sub("(?=[A-Z])", "_", path).lower(): _FIELDS[path] for path in _FIELDS},
    apart=("reasoning",),
    omits_zeros=True,
)
