"""The facts that a source may state: what is plausible, and how the store writes it."""

from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from ratecard.model.row import Day

_FIRST_YEAR = 2015
_MODALITIES = ("text", "image", "audio", "video", "pdf", "embedding")
_CAPABILITIES = ("tools", "reasoning", "structured_output", "caching", "web_search")


class Field(NamedTuple):
    key: str  # in the store
    # From a stated value and the day of its capture to the stored value, or None if implausible.
    store: Callable[[Any, Day], Any]


def _tokens(least: int, most: int) -> Callable[[Any, Day], int | None]:
    return lambda value, day: value if type(value) is int and least <= value <= most else None


def _day(value: Any, day: Day) -> Day | None:
    try:
        stated = date.fromisoformat(value)
    except (TypeError, ValueError):
        return None
    return stated.isoformat() if stated.year >= _FIRST_YEAR else None


def _release_day(value: Any, day: Day) -> Day | None:
    stated = _day(value, day)
    return stated if stated and years_ahead(stated, day) <= 1 else None


def _modalities(value: Any, day: Day) -> str | None:
    return " ".join([word for word in _MODALITIES if word in value]) or None


def _capabilities(value: Any, day: Day) -> str | None:
    """Write `tools -reasoning` for a model that has the one and lacks the other."""
    known = [name for name in _CAPABILITIES if type(value.get(name)) is bool]
    return " ".join([name if value[name] else f"-{name}" for name in known]) or None


def _name(value: Any, day: Day) -> str | None:
    return value if isinstance(value, str) and len(value) <= 200 and value.isprintable() else None


def years_ahead(stated: Day, day: Day) -> int:
    return int(stated[:4]) - int(day[:4])


@lru_cache(maxsize=1024)
def capabilities_in(stored: str) -> tuple[tuple[str, bool], ...]:
    return tuple((word.removeprefix("-"), word[0] != "-") for word in stored.split())


# What a model is. Any of a row's names may tell.
TRAITS = {
    "context_tokens": Field("context", _tokens(16, 100_000_000)),
    "max_input_tokens": Field("input", _tokens(16, 100_000_000)),
    "max_output_tokens": Field("output", _tokens(2, 10_000_000)),
    "cache_min_tokens": Field("cache_min", _tokens(1, 100_000)),
    "input_modalities": Field("takes", _modalities),
    "output_modalities": Field("gives", _modalities),
    "capabilities": Field("can", _capabilities),
    "released_on": Field("released", _release_day),
}
# Other models, which a source names as the seller does and facts.json by row id.
POINTERS = {"successor": Field("successor", _name), "routed_to": Field("routed_to", _name)}
# What becomes of one name. It holds for no other.
LIFECYCLE = {"shutdown_on": Field("shutdown_on", _day), **POINTERS}
FIELDS = TRAITS | LIFECYCLE
