"""Facts from a row of a source's list. An odd value is left out, and never costs the price."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from typing import Any, cast

from ratecard.model.observation import ModelFacts, StatedFacts
from ratecard.model.row import Day

_MODALITIES = {word: word for word in ("text", "image", "audio", "video", "pdf", "embedding")} | {
    "file": "pdf",
    "embeddings": "embedding",
    "speech": "audio",
    "transcription": "text",
}
_CAPABILITIES = ("tools", "reasoning", "structured_output", "caching", "web_search")
_NEVER = "2090"  # OpenRouter writes 2098-12-31 for a model with no end


def at(row: Any, *path: str) -> Any:
    """Follow field names into a row that has not been validated."""
    for name in path:
        row = row.get(name) if isinstance(row, dict) else None
    return row


def values_at(row: Any, paths: Mapping[str, str]) -> dict[str, Any]:
    """Look facts up by paths such as `limit.context`, `tags has tool-use` or `tools if true`."""
    values = {}
    for name, path in paths.items():
        steps, word, only_true = _parsed(path)
        value = at(row, *steps)
        if word:  # an empty list says nothing
            value = word in value if value and isinstance(value, list) else None
        if value or (value is False and not only_true):
            values[name] = value
    return values


@cache
def _parsed(path: str) -> tuple[list[str], str, bool]:
    steps, _, word = path.removesuffix(" if true").partition(" has ")
    return steps.split("."), word, path.endswith(" if true")


def stated(seller: str, model: str, key: str = "", **values: Any) -> Iterator[ModelFacts]:
    """Take each value under the name of a fact, or of a capability."""
    read = {n: _READERS[n](value) for n, value in values.items() if n not in _CAPABILITIES}
    read["capabilities"] = {n: values[n] for n in _CAPABILITIES if type(values.get(n)) is bool}
    if known := {name: fact for name, fact in read.items() if fact}:
        yield ModelFacts(seller, model, key or model, cast(StatedFacts, known))


def _count(value: Any) -> int | None:
    if type(value) is Decimal and value.is_finite() and 0 < value < 10**12 and not value % 1:
        return int(value)
    return value if type(value) is int and value > 0 else None


def _modalities(words: Any) -> list[str]:
    listed = map(str, words) if isinstance(words, list) else ()
    return list(dict.fromkeys(_MODALITIES[word] for word in listed if word in _MODALITIES))


def _day(value: Any) -> Day | None:
    """Read Unix seconds or milliseconds, or text that starts with an ISO day."""
    day = None
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            day = date.fromisoformat(value[:10]).isoformat()
        elif type(value) is int and value > 0:
            seconds = value // 1000 if value > 10**11 else value
            day = datetime.fromtimestamp(seconds, UTC).date().isoformat()
    return day if day and day < _NEVER else None


_COUNTS = ("context_tokens", "max_input_tokens", "max_output_tokens", "cache_min_tokens")
_READERS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(_COUNTS, _count),
    **dict.fromkeys(("input_modalities", "output_modalities"), _modalities),
    **dict.fromkeys(("released_on", "shutdown_on"), _day),
    **dict.fromkeys(("successor", "routed_to"), str),
}
