"""Facts from a row of a source's list. An odd value is left out, and never costs the price."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Any, cast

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
    max_input: Any = None,
    max_output: Any = None,
    cache_min: Any = None,
    modalities: Any = None,
    capabilities: Mapping[str, Any] | None = None,
    released: Any = None,
    shutdown: Any = None,
    successor: Any = None,
    routed_to: Any = None,
) -> Iterator[ModelFacts]:
    """`modalities` is the object that holds `input_modalities` and `output_modalities`."""
    facts = {
        "context_tokens": _count(context),
        "max_input_tokens": _count(max_input),
        "max_output_tokens": _count(max_output),
        "cache_min_tokens": _count(cache_min),
        "input_modalities": _modalities(at(modalities, "input_modalities")),
        "output_modalities": _modalities(at(modalities, "output_modalities")),
        "capabilities": {n: has for n, has in (capabilities or {}).items() if type(has) is bool},
        "released_on": type(released) in (int, str) and _day(released),
        "shutdown_on": type(shutdown) in (int, str) and _day(shutdown),
        "successor": isinstance(successor, str) and successor,
        "routed_to": isinstance(routed_to, str) and routed_to,
    }
    if known := {name: fact for name, fact in facts.items() if fact}:
        yield ModelFacts(seller, model, key or model, cast(StatedFacts, known))


def _count(value: Any) -> int | None:
    if type(value) is Decimal and value.is_finite() and 0 < value < 10**12 and not value % 1:
        return int(value)
    return value if type(value) is int and value > 0 else None


def _modalities(words: Any) -> list[str]:
    return list(_our_words(*map(str, words))) if isinstance(words, list) else []


@lru_cache(maxsize=1024)
def _our_words(*words: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_MODALITIES[word] for word in words if word in _MODALITIES))


@lru_cache(maxsize=1 << 14)
def _day(value: int | str) -> Day | None:
    """Read Unix seconds, or text that starts with an ISO day."""
    day = None
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            day = date.fromisoformat(value[:10]).isoformat()
        elif value > 0:
            day = datetime.fromtimestamp(value, UTC).date().isoformat()
    return day if day and day < _NEVER else None
