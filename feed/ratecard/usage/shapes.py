"""Telling from its field names whose usage a dict is."""

import re
from collections.abc import Collection
from functools import lru_cache

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage import providers
from ratecard.usage.counts import COUNT_FIELDS, RARE_FIELDS, Counts
from ratecard.usage.providers import CHAT_EXTENSIONS, GEMINI_SPELLINGS, Reader

_COUNT_NAME = re.compile(r"tokens$|token.?count$|^cache.?(read|write|creation|d)s?$", re.IGNORECASE)
_PAIR = frozenset({"input_tokens", "output_tokens"})
_CHAT = frozenset({"prompt_tokens", "completion_tokens"})
_ANTHROPIC_CACHE = frozenset({"cache_read_input_tokens", "cache_creation_input_tokens"})
_ANTHROPIC = _ANTHROPIC_CACHE | {
    "cache_creation",
    "server_tool_use",
    "iterations",
    "inference_geo",
    "speed",
}
INPUT_FIELDS = ("input_tokens", "prompt_tokens", "inputTokens", *(n[0] for n in GEMINI_SPELLINGS))
# Not Gemini's, which is null whenever it is zero.
OUTPUT_FIELDS = ("output_tokens", "completion_tokens", "outputTokens")
_CONVERSE = frozenset(
    {"inputTokens", "outputTokens", "cacheDetails"}
    | {f"cache{way}Input{unit}" for way in ("Read", "Write") for unit in ("Tokens", "TokenCount")}
)
_NORMALIZED = frozenset({*COUNT_FIELDS, "cached_tokens"})
# Sums and breakdowns of counts that are read elsewhere.
_REDUNDANT = frozenset(
    {
        "total_tokens",
        "totalTokens",
        "totalTokenCount",
        "total_token_count",
        "prompt_cache_miss_tokens",
        "toolUsePromptTokensDetails",
        "tool_use_prompt_tokens_details",
        "tool_use_tokens_by_modality",
    }
)


def _with_details(names: frozenset[str], suffix: str) -> frozenset[str]:
    return names | {name.removesuffix("_tokens") + suffix for name in names}


_CHAT_FIELDS = _with_details(_CHAT, "_tokens_details")
_RESPONSES_FIELDS = _with_details(_PAIR, "_tokens_details")
# The fields that mark a shape, its reader, and all that it reads. The first match wins.
_SHAPES: tuple[tuple[Collection[str], Reader, Collection[str]], ...] = (
    (_CHAT, providers.read_chat, _CHAT_FIELDS),
    (("input_tokens_details",), providers.read_responses, _RESPONSES_FIELDS),
    (("input_token_details",), providers.read_realtime, _with_details(_PAIR, "_token_details")),
    (_ANTHROPIC, providers.read_anthropic, _ANTHROPIC | _PAIR | {"output_tokens_details"}),
    (("output_tokens_details",), providers.read_responses, _RESPONSES_FIELDS),
    (("inputTokens", "outputTokens"), providers.read_converse, _CONVERSE),
    *((names[:2], providers.gemini_reader(names), names) for names in GEMINI_SPELLINGS),
    (RARE_FIELDS, providers.read_normalized_in_full, _NORMALIZED),
    (_NORMALIZED, providers.read_normalized, _NORMALIZED),
)
USAGE_FIELDS = frozenset(CHAT_EXTENSIONS.union(_REDUNDANT, *(read for _, _, read in _SHAPES)))


def reader_for(names: Collection[str]) -> Reader:
    present = set(names)
    if present >= _PAIR and present - _REDUNDANT == _PAIR:
        return providers.read_pair
    shape = next((shape for shape in _SHAPES if not present.isdisjoint(shape[0])), None)
    if not shape or (
        not any(map(_is_count, present.intersection(shape[2]))) and present.isdisjoint(COUNT_FIELDS)
    ):
        raise InvalidUsage(
            f"no token counts among the fields {sorted(map(str, present))!s:.200}: pass a "
            "provider's usage or response, or input_tokens and output_tokens"
        )
    _, reader, read = shape
    if reader is providers.read_chat and present & CHAT_EXTENSIONS:
        reader, read = providers.read_extended_chat, _CHAT_FIELDS | CHAT_EXTENSIONS
    unread = sorted(name for name in present.difference(read, _REDUNDANT) if _is_count(name))
    return _refusing(reader, unread) if unread else reader


@lru_cache(maxsize=1024)
def is_usage_field(name: str) -> bool:
    """Tell a flat record's counts from its other fields, such as the request's `max_tokens`."""
    return name in USAGE_FIELDS or (_is_count(name) and not name.lower().startswith("max"))


def _is_count(name: object) -> bool:
    return _COUNT_NAME.search(str(name)) is not None


def _refusing(reader: Reader, unread: list[str]) -> Reader:
    """Tokens under a name that this shape does not have may be billable, so they are an error."""

    def read(usage: Json) -> Counts:
        counts = reader(usage)
        for name in unread:
            # Some gateways repeat input and output under a second provider's names.
            repeated = name in _PAIR and usage[name] in counts[:2]
            if usage[name] and not repeated:
                raise InvalidUsage(
                    f"cannot tell how {name} is billed beside the other fields of this usage: "
                    "give one provider's usage as it came, or use only the names of ratecard.Usage"
                )
        return counts

    return read
