"""Facts from a row of a source's list. An odd value is left out, and never costs the price."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from typing import Any

from ratecard.model.row import Day
from ratecard_sources.common.tables import tables_beside

_MODALITIES = {word: word for word in ("text", "image", "audio", "video", "pdf", "embedding")} | {
    "file": "pdf",
    "embeddings": "embedding",
    "speech": "audio",
    "transcription": "text",
}
_CAPABILITIES = ("tools", "reasoning", "structured_output", "caching", "web_search")
_PATHS = tables_beside(__file__, "listed_facts.toml")
_NEVER = "2090"  # OpenRouter writes 2098-12-31 for a model with no end


def facts_in(source: str, row: Any) -> dict[str, Any]:
    """Look a row's facts up by its source's paths in `listed_facts.toml`."""
    facts: dict[str, Any] = {}
    for name, steps, word, only_true in _paths(source):
        value = row
        for step in steps:  # as `at` does, without a call for each fact of each row
            value = value.get(step) if isinstance(value, dict) else None
        if word:  # an empty list says nothing
            value = word in value if value and isinstance(value, list) else None
        if name in _CAPABILITIES:
            if value is True or (value is False and not only_true):
                facts.setdefault("capabilities", {})[name] = value
        elif value and (fact := _READERS[name](value)):
            facts[name] = fact
    return facts


@cache
def _paths(source: str) -> list[tuple[str, list[str], str, bool]]:
    paths = []
    for name, path in _PATHS.get(source, {}).items():
        steps, _, word = path.removesuffix(" if true").partition(" has ")
        paths.append((name, steps.split("."), word, path.endswith(" if true")))
    return paths


def _count(value: Any) -> int | None:
    if type(value) is Decimal and value.is_finite() and 0 < value < 10**12 and not value % 1:
        return int(value)
    return value if type(value) is int and value > 0 else None


def _modalities(words: Any) -> list[str]:
    known = map(_MODALITIES.get, map(str, words)) if isinstance(words, list) else ()
    return list(dict.fromkeys(filter(None, known)))


def _day(value: Any) -> Day | None:
    """Read Unix seconds or milliseconds, or text that starts with an ISO day."""
    try:
        if type(value) is int and value > 0:
            seconds = value // 1000 if value > 10**11 else value
            value = datetime.fromtimestamp(seconds, UTC).isoformat()
        day = date.fromisoformat(value[:10]).isoformat() if isinstance(value, str) else None
    except (ValueError, OverflowError, OSError):
        return None
    return day if day and day < _NEVER else None


_COUNTS = ("context_tokens", "max_input_tokens", "max_output_tokens", "cache_min_tokens")
_READERS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(_COUNTS, _count),
    **dict.fromkeys(("input_modalities", "output_modalities"), _modalities),
    **dict.fromkeys(("released_on", "shutdown_on"), _day),
}
