"""Telling what kind of model a row is, and whether its rates are truly per token."""

import re
from decimal import Decimal
from functools import lru_cache

from ratecard.model.observation import ModelKind
from ratecard.model.price import BASE, Price

# The words by which sources give a model's type.
MODEL_TYPES: dict[str | None, ModelKind] = {
    **dict.fromkeys(("embedding", "embeddings"), "embedding"),
    **dict.fromkeys(("rerank", "reranking"), "rerank"),
    **dict.fromkeys(("image", "image_generation", "image_edit"), "image"),
    **dict.fromkeys(("speech", "transcription", "audio_speech", "audio_transcription"), "audio"),
    **dict.fromkeys(("video", "decision"), "other"),
}
_KIND_WORDS: dict[ModelKind, re.Pattern[str]] = {
    "rerank": re.compile("rerank"),
    "embedding": re.compile(r"embed|voyage-|minilm|mpnet|(?<![a-z])(bge|gte|e5)(?![a-z0-9])"),
    "image": re.compile(r"image|nano-banana|flux[-.]|stable-diffusion|sdxl"),
    "audio": re.compile(r"whisper|transcrib|speech|(?<![a-z])(tts|stt|asr)(?![a-z])"),
    "other": re.compile("decision|decider|moderation"),
}


@lru_cache(maxsize=1 << 16)
def kind_by_name(name: str) -> ModelKind:
    """Tell, for a source that gives no type, whether a model may lack an output rate."""
    lowered = name.lower()
    return next((kind for kind, words in _KIND_WORDS.items() if words.search(lowered)), "chat")


def out_of_scope(price: Price, kind: ModelKind) -> str | None:
    """Say why a row is no token price, if it is none.

    Sources put prices per second, character or diffusion step in their token fields.
    Those that really bill tokens charge more for output than for input.
    """
    rates = price.get(BASE, {})
    if "input" not in rates and (kind != "chat" or "output" not in rates):
        return "no price per token"
    output = rates.get("output") or rates.get("output_audio", Decimal(0))
    if kind == "audio" and 0 <= output <= rates["input"]:
        return "billed by the second or character"
    if kind == "image" and "output_image" not in rates and 0 <= output <= rates["input"]:
        return "billed by the image or step"
    return None
