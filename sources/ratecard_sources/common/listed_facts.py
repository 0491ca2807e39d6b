"""Facts from a row of a seller's list. An odd value is left out, and never costs the price."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

from ratecard.model.observation import ModelFacts, StatedFacts
from ratecard.model.row import Day

_MODALITIES = {word: word for word in ("text", "image", "audio", "video", "pdf", "embedding")} | {
    "file": "pdf",
    "embeddings": "embedding",
    "speech": "audio",
    "transcription": "text",
}
_NEVER = "2090"  # OpenRouter writes 2098-12-31 for a model with no end


def at(row: Any, *path: str) -> Any:
    """Follow field names into a row that has not been validated."""
    for name in path:
        row = row.get(name) if isinstance(row, dict) else None
    return row


def flags(fields: Any, **names: str) -> dict[str, Any]:
    """Read capabilities from true-or-false fields, given as `ours="theirs"`."""
    return {ours: at(fields, theirs) for ours, theirs in names.items()}


def among(words: Any, **names: str) -> dict[str, Any]:
    """Read capabilities from a list of those that a model has. An empty list says nothing."""
    if not (words and isinstance(words, list)):
        return {}
    return {ours: theirs in words for ours, theirs in names.items()}


def stated(
    seller: str,
    model: str,
    *,
    key: str = "",
    context: Any = None,
    max_output: Any = None,
    modalities: Any = None,
    capabilities: Mapping[str, Any] | None = None,
    released: Any = None,
    shutdown: Any = None,
) -> Iterator[ModelFacts]:
    """`modalities` is the object that holds `input_modalities` and `output_modalities`."""
    facts: StatedFacts = {}
    if _is_count(context):
        facts["context_tokens"] = context
    if _is_count(max_output):
        facts["max_output_tokens"] = max_output
    if words := _modalities(at(modalities, "input_modalities")):
        facts["input_modalities"] = words
    if words := _modalities(at(modalities, "output_modalities")):
        facts["output_modalities"] = words
    if known := {name: has for name, has in (capabilities or {}).items() if isinstance(has, bool)}:
        facts["capabilities"] = known
    if day := _day(released):
        facts["released_on"] = day
    if day := _day(shutdown):
        facts["shutdown_on"] = day
    if facts:
        yield ModelFacts(seller, model, key or model, facts)


def _is_count(value: Any) -> bool:
    return type(value) is int and value > 0


def _modalities(words: Any) -> list[str]:
    known = (_MODALITIES.get(str(word)) for word in words) if isinstance(words, list) else ()
    return list(dict.fromkeys(filter(None, known)))


def _day(value: Any) -> Day | None:
    """Read Unix seconds, or text that starts with an ISO day."""
    day = None
    with suppress(ValueError, OverflowError, OSError):
        if _is_count(value):
            day = datetime.fromtimestamp(value, UTC).date().isoformat()
        elif isinstance(value, str):
            day = date.fromisoformat(value[:10]).isoformat()
    return day if day and day < _NEVER else None
