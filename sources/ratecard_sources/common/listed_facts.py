"""Facts from a row of a source's list. An odd value is left out, and never costs the price."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache
from typing import Any, cast

from ratecard.model.observation import ModelFacts, StatedFacts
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
    values = {}
    for name, steps, word, only_true in _paths(source):
        value = row
        for step in steps:  # as `at` does, without a call for each fact of each row
            value = value.get(step) if isinstance(value, dict) else None
        if word:  # an empty list says nothing
            value = word in value if value and isinstance(value, list) else None
        if value or (value is False and not only_true):
            values[name] = value
    return values


@cache
def _paths(source: str) -> list[tuple[str, list[str], str, bool]]:
    paths = []
    for name, path in _PATHS.get(source, {}).items():
        steps, _, word = path.removesuffix(" if true").partition(" has ")
        paths.append((name, steps.split("."), word, path.endswith(" if true")))
    return paths


def stated(seller: str, model: str, key: str = "", **values: Any) -> Iterator[ModelFacts]:
    """Take each value under the name of a fact, or of a capability."""
    facts: dict[str, Any] = {}
    for name, value in values.items():
        if name in _CAPABILITIES:
            if type(value) is bool:
                facts.setdefault("capabilities", {})[name] = value
        elif fact := _READERS[name](value):
            facts[name] = fact
    if facts:
        yield ModelFacts(seller, model, key or model, cast(StatedFacts, facts))


def _count(value: Any) -> int | None:
    if type(value) is Decimal and value.is_finite() and 0 < value < 10**12 and not value % 1:
        return int(value)
    return value if type(value) is int and value > 0 else None


def _modalities(words: Any) -> list[str]:
    known = map(_MODALITIES.get, map(str, words)) if isinstance(words, list) else ()
    return list(dict.fromkeys(filter(None, known)))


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
