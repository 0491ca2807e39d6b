"""What a whole response adds to its usage: the tier it ran on, its tools, and a refusal."""

from functools import cache, lru_cache
from importlib import import_module
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import Counts, with_note
from ratecard.usage.values import entries, fields_of, is_object, part

USAGE_KEYS = ("usage", "usageMetadata", "usage_metadata", "amazon-bedrock-invocationMetrics")
# The fields of a response that may change its bill.
RESPONSE_KEYS = (
    *("service_tier", "serviceTier", "performanceConfig", "output", "tool_usage", "candidates"),
    *("stop_reason", "container", "response_metadata", "providerMetadata", "steps", "totalUsage"),
)
MEDIA_KEYS = (
    *("data", "seconds", "duration", "text", "usage_info", "meta", "embeddings", "predictions"),
    *("generated_images", "generatedImages", "generated_videos", "generatedVideos"),
)
MARKS = frozenset((*USAGE_KEYS, *MEDIA_KEYS, "totalUsage"))
_PLAIN_OUTPUT = ("message", "reasoning", "function_call", "text")


@cache
def _module(name: str) -> Any:
    """Most programs need few of these, and each would add to the time of the first price."""
    return import_module(f"ratecard.usage.{name}")


@lru_cache(maxsize=1024)
def _layout(names: tuple[str, ...]) -> tuple[str | None, bool]:
    """Give the field that holds the usage, and whether this may be a media response."""
    key = next((key for key in (*USAGE_KEYS, "totalUsage") if key in names), None)
    return key, "tool_choice" not in names and any(key in names for key in MEDIA_KEYS)


def read(response: Json, names: tuple[str, ...], model: str | None) -> Counts | None:
    """Read a whole response; None if this is a usage itself."""
    key, may_be_media = _layout(names)
    counts: Counts | None = _module("media").read(response) if may_be_media else None
    if counts or not key:
        return counts
    if (usage := response[key]) is None:
        raise InvalidUsage("the response has no usage; a stream has it in its last event")
    try:
        return with_response(_module("normalize").read_counts(usage, model or ""), response, model)
    except RecursionError:
        raise InvalidUsage("the usage has an unexpected form: it is nested too deeply") from None


def with_response(counts: Counts, response: Json, model: str | None = None) -> Counts:
    if "providerMetadata" in response or "steps" in response or "totalUsage" in response:
        counts = _module("shapes.ai_sdk").with_result(counts, response, model)
    if "response_metadata" in response:
        counts = _module("shapes.langchain").with_message(counts, response)
    if not counts[5] and (tier := response.get("service_tier") or response.get("serviceTier")):
        counts = _with_tier(counts, tier if type(tier) is str else _wrapped_tier(tier))
    if "performanceConfig" in response:
        latency = part(response, "performanceConfig").get("latency")
        counts = _with_tier(counts, "latency-optimized") if latency == "optimized" else counts
    if _used_tools(response):
        counts = _module("hosted_tools").with_tools(counts, response)
    if "stop_reason" in response and (
        response["stop_reason"] == "refusal" or (counts[7] and "passes" in counts[7])
    ):
        counts = _module("refusals").without_free_refusals(counts, response)
    return counts


def with_original(counts: Counts, original: Any, *, is_fuller: bool = False) -> Counts:
    """Prefer the provider's own usage to a framework's copy, which loses lifetimes and tools.

    It must be of the same call, unless it `is_fuller`: the copy has no cache counts at all.
    """
    try:
        own: Counts = _module("normalize").read_counts(original)
    except InvalidUsage as error:
        text = f"the provider's own usage, which came with the call, is left out: {error}"
        return with_note(counts, Note("original_unread", text))
    same_call = (is_fuller or own[0] + own[3] == counts[0] + counts[3]) and own[1] == counts[1]
    if (same_call and own[2] >= counts[2]) or "passes" in (own[7] or ()):
        return _with_tier(own, own[5] or counts[5])
    return counts


def _with_tier(counts: Counts, tier: str | None) -> Counts:
    return (*counts[:5], tier, counts[6], counts[7])


def _wrapped_tier(tier: Any) -> str | None:
    """Bedrock gives its tier as the `type` of an object, and some SDKs as an enum."""
    if isinstance(tier, str):
        return str(getattr(tier, "value", tier))
    name = fields_of(tier).get("type") if is_object(tier) else tier
    if name is None or isinstance(name, str):
        return name
    raise InvalidUsage(f"the response's service tier must be text, not {tier!r:.40}")


def _used_tools(response: Json) -> bool:
    if "output" in response:
        for item in entries(response, "output"):
            if item.get("type") not in _PLAIN_OUTPUT:
                return True
    elif "candidates" in response:
        for item in entries(response, "candidates"):
            if item.get("groundingMetadata") or item.get("grounding_metadata"):
                return True
    if "tool_usage" in response and (stated := part(response, "tool_usage")):
        # Nearly every response has this, with both of these at zero.
        images, searches = part(stated, "image_gen"), part(stated, "web_search")
        is_usual = len(stated) == 2 and len(searches) == 1 and images.get("total_tokens") == 0
        return not is_usual or searches.get("num_requests") != 0
    return bool(response.get("container"))
