"""Mistral's chat, audio, agent and OCR usage."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape
from ratecard.usage.shapes.openai_chat import SHAPE as CHAT

FIELDS = {
    "num_cached_tokens": "cache_read",
    "prompt_token_details.cached_tokens": "cache_read",
    "prompt_audio_seconds": "audio_seconds",
    "request_count": "requests",
    "connector_tokens": "tool_input",
    "connectors.*": "tool",
    "pages_processed": "pages",
    "doc_size_bytes": "free",
}


def bill_audio_by_length(found: Json, usage: Json, model: str | None) -> None:
    """Audio is billed by the second, though the total or the prompt counts its tokens."""
    if usage.get("prompt_audio_seconds"):
        audio, total = found.pop("input_audio", 0), found.pop("total", 0)
        prompt = found.get("input", 0)
        if audio <= prompt and total <= prompt + found.get("output", 0):
            found["input"] = prompt - audio


SHAPE = Shape(
    "mistral",
    {**CHAT.fields, **FIELDS},
    marks=(*CHAT.marks, "pages_processed"),
    adjust=bill_audio_by_length,
)
