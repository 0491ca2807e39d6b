"""What people call the fields of a log of their own."""

import re
from functools import cache, lru_cache

from ratecard.usage.shape import is_no_count
from ratecard.usage.shapes import is_usage_field, top_level_fields

MODEL_KEYS = ("model", "modelVersion", "model_version", "modelId", "model_id", "model_name")
TIME_KEYS = (
    *("timestamp", "created", "created_at", "createTime", "create_time"),
    *("time", "datetime", "date", "day", "ts", "start_time", "startTime", "processed_time"),
    *("usage_date", "request_time", "event_time", "started_at"),
)
REQUESTS = (
    "requests",
    "request_count",
    "num_requests",
    "n_requests",
    "calls",
    "call_count",
    "num_calls",
    "n_calls",
)
_SYNONYMS = {
    "input_tokens": (
        "input",
        "in",
        "prompt",
        "tokensin",
        "intokens",
        "tokensinput",
        "tokensprompt",
    ),
    "output_tokens": (
        "output",
        "out",
        "completion",
        "tokensout",
        "outtokens",
        "tokensoutput",
        "tokenscompletion",
    ),
    "cached_tokens": ("cached", "cachedinput", "tokenscached"),
    "reasoning_tokens": ("tokensreasoning",),
    "requests": tuple(name.replace("_", "") for name in REQUESTS),
    "batch": ("isbatch", "batched"),
}
_COUNT_WORDS = re.compile(
    r"tok|cach|input|output|prompt|completion|reason|think|thought|search|image|audio|video"
    r"|generat|(^|_)(in|out|read|write|count|n|units?|usage|quantity)s?$",
    re.IGNORECASE,
)
_NO_COUNT_WORDS = re.compile(
    r"cost|price|usd|spend|ratio|rate|percent|pct|per_|ttl|key|hash|score|bytes|chars|length|budget|effort"
    r"|retr(y|ies)|error|message|latency|time|hit$",
    re.IGNORECASE,
)


def _folded(name: str) -> str:
    return re.sub(r"[^a-z0-9.]", "", re.sub(r"[ _(]+utc\)?$", "", name.lower()))


@cache
def _known() -> dict[str, str]:
    """Sorted, so that a loose spelling such as `Input Tokens` gets the snake_case name."""
    labels = ("usage", "seller", "tier", "service_tier", "region", "batch", "total_tokens")
    names = sorted((*top_level_fields(), *MODEL_KEYS, *TIME_KEYS, *labels))
    return {_folded(name): name for name in names} | {name: name for name in names}


@lru_cache(maxsize=1024)
def usual_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """Respell loose names. `output` is a count only where no other name gives that count."""
    known = _known()
    found = [known.get(name) or known.get(_folded(name), name) for name in names]
    for usual, synonyms in _SYNONYMS.items():
        meaning = {"cached_tokens": "cache_read"}.get(usual, usual.removesuffix("_tokens"))
        if usual not in found and top_level_fields(meaning).isdisjoint(found):
            found = [usual if _folded(name) in synonyms else name for name in found]
    return tuple(found)


@lru_cache(maxsize=1024)
def is_count(name: str) -> bool:
    is_nested = name.startswith("usage.")
    return (
        name == "requests"
        or is_usage_field(name.removeprefix("usage."))
        or (is_nested and "tokens" in name)
    )


@lru_cache(maxsize=1024)
def may_be_a_count(name: str) -> bool:
    """Tell a name that is not understood, and under which a number may change the bill."""
    plain = re.sub(r"\W+", "_", name).strip("_")
    is_other = is_no_count(plain) or is_no_count(plain.lower()) or _NO_COUNT_WORDS.search(plain)
    return bool(_COUNT_WORDS.search(plain)) and not is_other
