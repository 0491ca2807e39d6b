"""What a whole response adds to its usage: its seller, time and tier, its tools, and a refusal."""

from functools import cache
from importlib import import_module
from typing import Any

from ratecard.errors import InvalidTime, InvalidUsage
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.model.times import read_moment
from ratecard.usage.counts import Usage, with_note
from ratecard.usage.tally import UnknownCount
from ratecard.usage.values import fields_of, is_object, part, shown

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
TIME_KEYS = ("created", "created_at", "createTime", "create_time", "timestamp")
# How a seller's ids begin, or a field that only its responses have.
SELLER_MARKS = {
    "gen-": "openrouter",
    "msg_bdrk_": "bedrock",
    "msg_vrtx_": "vertex",
    "x_groq": "groq",
    "prompt_filter_results": "azure",
}


@cache
def _module(name: str) -> Any:
    """Most programs need few of these, and each would add to the time of the first price."""
    return import_module(f"ratecard.usage.{name}")


def read(response: Json, model: str | None) -> Usage | None:
    """Read a whole response; None if this is a usage itself."""
    if "tool_choice" not in response and not response.keys().isdisjoint(MEDIA_KEYS):
        media: Usage | None = _module("media").read(response)
        if media:
            return _with_origin(media, response)
    key = next((key for key in (*USAGE_KEYS, "totalUsage") if key in response), None)
    if not key:
        return None
    if response[key] is None:
        raise InvalidUsage("the response has no usage; a stream has it in its last event")
    try:
        usage = _module("normalize").normalize_usage(response[key], model or "")
        return _with_origin(with_response(usage, response, model), response)
    except RecursionError:
        raise InvalidUsage("the usage has an unexpected form: it is nested too deeply") from None


def _with_origin(usage: Usage, response: Json) -> Usage:
    """Add who served the call and when, as far as the response shows."""
    seller = at = None
    call_id = response.get("id")
    for mark, name in SELLER_MARKS.items():
        if response.get(mark) or (type(call_id) is str and call_id.startswith(mark)):
            seller = seller or name
    for time in filter(None, map(response.get, TIME_KEYS)):
        try:
            day, moment = read_moment(time)
        except InvalidTime:  # Some servers count from their own start.
            continue
        at = at or (moment.isoformat() if moment else day)
    return (
        usage._replace(seller=seller or usage.seller, at=at or usage.at) if seller or at else usage
    )


def with_response(usage: Usage, response: Json, model: str | None = None) -> Usage:
    if "providerMetadata" in response or "steps" in response or "totalUsage" in response:
        usage = _module("frameworks").with_ai_sdk_result(usage, response, model)
    if "response_metadata" in response:
        usage = _module("frameworks").with_langchain_message(usage, response)
        usage = _with_origin(usage, part(response, "response_metadata"))
    if not usage.tier and (tier := response.get("service_tier") or response.get("serviceTier")):
        usage = usage._replace(tier=tier if type(tier) is str else _wrapped_tier(tier))
    if part(response, "performanceConfig").get("latency") == "optimized":
        usage = usage._replace(tier="latency-optimized")
    if any(map(response.get, ("output", "tool_usage", "candidates", "container"))):
        usage = _module("hosted_tools").with_tools(usage, response)
    if "stop_reason" in response and (response["stop_reason"] == "refusal" or usage.passes):
        usage = _module("refusals").without_free_refusals(usage, response)
    return usage


def with_original(usage: Usage, original: Any, *, is_fuller: bool = False) -> Usage:
    """Prefer the provider's own usage to a framework's copy, which loses lifetimes and tools.

    It must be of the same call, unless it `is_fuller`: the copy has no cache counts at all.
    """
    try:
        own: Usage = _module("normalize").normalize_usage(original)
    except InvalidUsage as error:
        code = "unpriced_count" if isinstance(error, UnknownCount) else "original_unread"
        text = f"the provider's own usage, which came with the call, is left out: {error}"
        return with_note(usage, Note(code, text))
    same_prompt = is_fuller or own.prompt_tokens == usage.prompt_tokens
    same_call = same_prompt and own.output_tokens == usage.output_tokens
    if (same_call and own.cache_read_tokens >= usage.cache_read_tokens) or own.passes:
        return own._replace(tier=own.tier or usage.tier)
    return usage


def _wrapped_tier(tier: Any) -> str | None:
    """Bedrock gives its tier as the `type` of an object, and some SDKs as an enum."""
    if isinstance(tier, str):
        return str(getattr(tier, "value", tier))
    name = fields_of(tier).get("type") if is_object(tier) else tier
    if name is None or isinstance(name, str):
        return name
    raise InvalidUsage(f"the response's service tier must be text, not {shown(tier)}")
