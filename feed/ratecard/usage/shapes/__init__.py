"""The known shapes, one to a module, and telling from its field names whose a usage is."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage.shape import NO_COUNT, QUANTITIES, Shape

# Of two shapes that fit equally well, the earlier is taken. Each is loaded when it is first tried.
NAMES = (
    *("ratecard", "anthropic", "openai_chat", "openai_images", "openai_responses"),
    *("openai_realtime", "converse", "gemini", "gemini_interactions", "langchain", "pydantic_ai"),
    *("ai_sdk", "ai_sdk_provider", "otel", "codex", "mistral", "perplexity", "xai", "litellm"),
    *("cohere", "titan", "openai_duration", "voyage", "opencode"),
)
_BESIDE_COUNTS = ("iterations", "inference_geo", "speed", "total_tokens")
_COUNT_NAME = re.compile(r"tokens$|token.?count$|^cache.?(read|write|creation|d)s?$", re.IGNORECASE)


@cache
def named(name: str) -> Shape:
    if name not in NAMES:
        raise InvalidUsage(f"no usage shape is named {name!r}: choose one of {', '.join(NAMES)}")
    shape: Shape = import_module(f"{__name__}.{name}").SHAPE
    return shape


def recognise(paths: Sequence[str]) -> Shape | None:
    """Of the shapes that have a mark among these paths, give the one that knows the most."""
    best, most = None, 0
    for shape in map(named, NAMES):
        if any(map(shape.is_marked, paths)):
            known = sum(bool(shape.meaning(path)) or shape.is_group(path) for path in paths)
            if known == len(paths):
                return shape
            if known > most:
                best, most = shape, known
    return best


def tables() -> Json:
    """Give every shape as plain data, for a client in another language."""
    data = ("name", "fields", "marks", "apart", "omits_zeros", "original")
    return {
        "no_count": NO_COUNT,
        "shapes": [{key: getattr(named(name), key) for key in data} for name in NAMES],
    }


@cache
def top_level_fields(*meanings: str) -> frozenset[str]:
    """Give the names that have one of these meanings in some shape, or else every count's."""
    return frozenset(
        path if name == "otel" else path.partition(".")[0]
        for name in NAMES
        if name != "opencode"  # Beside other fields, `input` and `output` are more often text.
        for path, meaning in named(name).fields.items()
        if meaning in (meanings or QUANTITIES) and not (meanings and "." in path and name != "otel")
    )


@lru_cache(maxsize=1024)
def is_usage_field(name: str) -> bool:
    """Tell a flat record's counts from its other fields, such as the request's `max_tokens`."""
    return (
        name in top_level_fields()
        or name in _BESIDE_COUNTS
        or bool(_COUNT_NAME.search(name) and not name.lower().startswith("max"))
    )
