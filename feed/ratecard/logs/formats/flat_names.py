"""What people call the fields of a log of their own."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from ratecard.logs.formats.format import by_word, words
from ratecard.logs.records import ENVELOPES
from ratecard.usage.responses import MEDIA_KEYS, RESPONSE_KEYS, USAGE_KEYS
from ratecard.usage.shape import is_no_count
from ratecard.usage.shapes import is_usage_field, top_level_fields

_MODELS, _TIMES, _IDS = (words("calls", name) for name in ("models", "times", "ids"))
_LABELS = words("calls", "labels", "hints", "endpoints")
_COUNT_WORDS = re.compile(
    r"tok|cach|input|output|prompt|completion|reason|think|thought|search|image|audio|video"
    r"|generat|(^|_)(in|out|read|write|count|n|units?|usage|quantity)s?$",
    re.IGNORECASE,
)
_NO_COUNT_WORDS = re.compile(
    r"[$€£¥]|cost|price|usd|spend|per_|ttl|key|hash|score|bytes|chars|length|budget|effort"
    r"|retr(y|ies)|error|message|latency|time|^(?!.*cach).*(ratio|rate|percent|pct|%)",
    re.IGNORECASE,
)


class Layout(NamedTuple):
    """Which fields of an object matter. A log has few layouts, so each is worked out once."""

    envelopes: tuple[str, ...]
    usage: tuple[str, ...]
    counts: dict[str, str]  # their usual names, by the line's
    doubtful: tuple[str, ...]  # not understood, and a number under one may change the bill
    others: tuple[str, ...]
    model: tuple[str, ...]
    time: tuple[str, ...]
    labels: dict[str, str]  # the line's names for seller, tier, region and so on
    is_response: bool
    has_terms: bool  # whether it may name a seller, tier or region


@lru_cache(maxsize=1024)
def layout_of(*names: str) -> Layout:
    usual = dict(zip(usual_names(*names), names, strict=True))

    def among(keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(usual[key] for key in keys if key in usual)

    envelopes = tuple(key for key in ENVELOPES if key in names)
    usage = tuple(key for key in USAGE_KEYS if key in names) or among(("usage",))
    counts = {name: meant for meant, name in usual.items() if is_count(meant)}
    labels = {key: usual[key] for key in (*_LABELS, *_IDS) if key in usual}
    model, time = among(_MODELS), among(_TIMES)
    known = {*counts, *usage, *envelopes, *model, *time, *labels.values()}
    others = tuple(name for name in names if name not in known)
    doubtful = tuple(filter(_may_be_a_count, others))
    is_response = any(key in names and key not in counts for key in (*RESPONSE_KEYS, *MEDIA_KEYS))
    has_terms = bool(labels.keys() - _IDS or {"request", "meta", "metadata"} & {*names})
    fields = (envelopes, usage, counts, doubtful, others, model, time, labels)
    return Layout(*fields, is_response, has_terms)


def _folded(name: str) -> str:
    """A sign of money or of a share stays, so that `Input $` is no count."""
    return re.sub(r"[^a-z0-9.$€£¥%]", "", re.sub(r"[ _(]+utc\)?$", "", name.lower()))


@cache
def _known() -> dict[str, str]:
    """Sorted, so that a loose spelling such as `Input Tokens` gets the snake_case name."""
    others = ("usage", "requests", "total_tokens", "response_id")
    names = sorted((*top_level_fields(), *_MODELS, *_TIMES, *_LABELS, *others))
    return {_folded(name): name for name in names} | {name: name for name in (*names, *_IDS)}


@lru_cache(maxsize=1024)
def usual_names(*names: str) -> tuple[str, ...]:
    """Respell loose names. `output` is a count only where no other name gives that count."""
    known, synonyms = _known(), by_word("calls", "synonyms")
    found = [known.get(name) or known.get(_folded(name), name) for name in names]
    for usual in dict.fromkeys(synonyms.values()):
        meaning = {"cached_tokens": "cache_read"}.get(usual, usual.removesuffix("_tokens"))
        if usual not in found and top_level_fields(meaning).isdisjoint(found):
            found = [usual if synonyms.get(_folded(name)) == usual else name for name in found]
    # Of two names that are respelled alike, the later stays as it is, and so is not lost.
    return tuple(one if found.index(one) == at else names[at] for at, one in enumerate(found))


@lru_cache(maxsize=1024)
def is_count(name: str) -> bool:
    is_nested = name.startswith("usage.")
    return (
        name == "requests"
        or is_usage_field(name.removeprefix("usage."))
        or (is_nested and "tokens" in name)
    )


def _may_be_a_count(name: str) -> bool:
    plain = re.sub(r"[^\w$€£¥%]+", "_", name).strip("_")
    is_other = is_no_count(plain) or is_no_count(plain.lower()) or _NO_COUNT_WORDS.search(plain)
    return bool(_COUNT_WORDS.search(plain)) and not is_other
