"""One reader for each provider's usage. They trust their input; `normalize` checks the result."""

from collections.abc import Callable
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage.counts import RARE_FIELDS, Counts, to_usage

Reader = Callable[[Json], Counts]
_NONE: Json = {}


def _some(**fields: Any) -> Json | None:
    return {name: value for name, value in fields.items() if value} or None


def read_pair(usage: Json) -> Counts:
    return usage["input_tokens"], usage["output_tokens"], 0, 0, 0, None, None, None


def read_normalized(usage: Json) -> Counts:
    get = usage.get
    return (
        get("input_tokens", 0),
        get("output_tokens", 0),
        get("cache_read_tokens") or get("cached_tokens", 0),
        get("cache_write_tokens", 0),
        get("reasoning_tokens", 0),
        get("tier") or get("service_tier"),
        get("region"),
        None,
    )


def read_normalized_in_full(usage: Json) -> Counts:
    rare = {name: usage[name] for name in RARE_FIELDS if usage.get(name)}
    return (*read_normalized(usage)[:7], rare or None)


def read_anthropic(usage: Json) -> Counts:
    get = usage.get
    read = get("cache_read_input_tokens") or 0
    written = get("cache_creation_input_tokens") or 0
    rare: Json | None = None
    if lifetimes := get("cache_creation"):
        hour = lifetimes.get("ephemeral_1h_input_tokens") or 0
        split = hour + (lifetimes.get("ephemeral_5m_input_tokens") or 0)
        if split > written:
            written = _total_of_split(written, split)
        if hour:
            rare = {"cache_write_1h_tokens": hour}
    if (tools := get("server_tool_use")) and (searches := tools.get("web_search_requests")):
        rare = {**(rare or _NONE), "web_searches": searches}
    details = get("output_tokens_details")
    counts = (
        get("input_tokens", 0) + read,
        get("output_tokens", 0),
        read,
        written,
        details.get("thinking_tokens") or 0 if details else 0,
        "fast" if get("speed") == "fast" else get("service_tier"),
        get("inference_geo"),
        rare,
    )
    return _with_iterations(counts, usage["iterations"]) if get("iterations") else counts


def _total_of_split(written: int, split: int) -> int:
    if written:
        raise InvalidUsage(
            f"impossible counts: the cache writes by lifetime add up to {split:,}, "
            f"but their total is {written:,}"
        )
    return split


def _with_iterations(top: Counts, iterations: list[Json]) -> Counts:
    """The top-level counts omit compaction and advisors, so the iterations replace them."""
    passes = tuple((step.get("model"), to_usage(read_anthropic(step))) for step in iterations)
    prompt, output, read, written, hour = (
        sum(getattr(usage, f"{name}_tokens") for _, usage in passes)
        for name in ("input", "output", "cache_read", "cache_write", "cache_write_1h")
    )
    searches = (top[7] or _NONE).get("web_searches")
    rare = _some(passes=passes, cache_write_1h_tokens=hour, web_searches=searches)
    return prompt, output, read, written, top[4], top[5], top[6], rare


def _openai_reader(input_key: str, output_key: str, details_suffix: str) -> Reader:
    """Chat, Responses and Realtime differ only in names. The input holds reads and writes."""
    input_details = input_key.removesuffix("_tokens") + details_suffix
    output_details = output_key.removesuffix("_tokens") + details_suffix

    def read_openai(usage: Json) -> Counts:
        get = usage.get
        prompt, output = get(input_key, 0), get(output_key, 0)
        read = written = reasoning = 0
        rare: Json | None = None
        if details := get(input_details):
            read = details.get("cached_tokens") or 0
            written = details.get("cache_write_tokens") or 0
            if written or details.get("audio_tokens") or details.get("image_tokens"):
                prompt -= written
                rare = _openai_input_parts(details)
        if details := get(output_details):
            reasoning = details.get("reasoning_tokens") or 0
            if reasoning and get("total_tokens") == prompt + written + output + reasoning:
                output += reasoning  # xAI counts reasoning beside the output, as its total shows.
            if details.get("audio_tokens") or details.get("image_tokens"):
                rare = _some(
                    **(rare or _NONE),
                    output_audio_tokens=details.get("audio_tokens"),
                    output_image_tokens=details.get("image_tokens"),
                )
        return prompt, output, read, written, reasoning, get("service_tier"), None, rare

    return read_openai


def _openai_input_parts(details: Json) -> Json | None:
    cached = details.get("cached_tokens_details") or _NONE
    lifetimes = details.get("cache_write_tokens_details") or _NONE
    return _some(
        cache_write_12h_tokens=lifetimes.get("ttl_12h_tokens"),
        input_audio_tokens=details.get("audio_tokens"),
        input_image_tokens=details.get("image_tokens"),
        cache_read_audio_tokens=cached.get("audio_tokens"),
        cache_read_image_tokens=cached.get("image_tokens"),
    )


read_chat = _openai_reader("prompt_tokens", "completion_tokens", "_tokens_details")
read_responses = _openai_reader("input_tokens", "output_tokens", "_tokens_details")
read_realtime = _openai_reader("input_tokens", "output_tokens", "_token_details")

# What compatible APIs add to Chat's usage: DeepSeek, Moonshot, Perplexity, OpenRouter, LiteLLM.
CHAT_EXTENSIONS = frozenset(
    {
        "prompt_cache_hit_tokens",
        "cached_tokens",
        "cache_read_tokens",
        "cache_read_input_tokens",
        "cache_creation_input_tokens",
        "reasoning_tokens",
        "citation_tokens",
        "num_search_queries",
        "server_tool_use",
    }
)


def read_extended_chat(usage: Json) -> Counts:
    get = usage.get
    prompt, output, read, written, reasoning, tier, region, rare = read_chat(usage)
    read = (
        read
        or get("prompt_cache_hit_tokens")
        or get("cached_tokens")
        or get("cache_read_tokens")
        or get("cache_read_input_tokens")
        or 0
    )
    if not written:
        written = get("cache_creation_input_tokens") or 0
        prompt -= written
    if not reasoning and (reasoning := get("reasoning_tokens") or 0) and "citation_tokens" in usage:
        output += reasoning  # Perplexity counts it beside the output.
    lifetimes = (get("prompt_tokens_details") or _NONE).get("cache_creation_token_details")
    searches = (get("server_tool_use") or _NONE).get("web_search_requests")
    rare = _some(
        **(rare or _NONE),
        cache_write_1h_tokens=(lifetimes or _NONE).get("ephemeral_1h_input_tokens"),
        citation_tokens=get("citation_tokens"),
        web_searches=searches or get("num_search_queries"),
    )
    return prompt, output, read, written, reasoning, tier, region, rare


def read_converse(usage: Json) -> Counts:
    get = usage.get
    read = get("cacheReadInputTokens") or get("cacheReadInputTokenCount") or 0
    written = get("cacheWriteInputTokens") or get("cacheWriteInputTokenCount") or 0
    rare = None
    if details := get("cacheDetails"):
        if unknown := {entry["ttl"] for entry in details} - {"5m", "1h"}:
            raise InvalidUsage(f"unknown cache lifetime {unknown.pop()!r}: Bedrock has 5m and 1h")
        if (split := sum(entry["inputTokens"] for entry in details)) > written:
            written = _total_of_split(written, split)
        hour = sum(entry["inputTokens"] for entry in details if entry["ttl"] == "1h")
        rare = _some(cache_write_1h_tokens=hour)
    return get("inputTokens", 0) + read, get("outputTokens", 0), read, written, 0, None, None, rare


# In each spelling: prompt, candidates, cached, thoughts and tool-use counts; the first three by
# modality; a modality's count; the two fields that may name the tier.
GEMINI_SPELLINGS = tuple(
    tuple(names.split())
    for names in (
        "promptTokenCount candidatesTokenCount cachedContentTokenCount thoughtsTokenCount "
        "toolUsePromptTokenCount promptTokensDetails candidatesTokensDetails cacheTokensDetails "
        "tokenCount serviceTier trafficType",
        "prompt_token_count candidates_token_count cached_content_token_count "
        "thoughts_token_count tool_use_prompt_token_count prompt_tokens_details "
        "candidates_tokens_details cache_tokens_details token_count service_tier traffic_type",
        "total_input_tokens total_output_tokens total_cached_tokens total_thought_tokens "
        "total_tool_use_tokens input_tokens_by_modality output_tokens_by_modality "
        "cached_tokens_by_modality tokens service_tier traffic_type",
    )
)
_TOOL_USE = "tool-use prompt tokens are billed as input; Google does not say when it charges them"


def gemini_reader(names: tuple[str, ...]) -> Reader:
    prompt_key, output_key, cached_key, thoughts_key, tools_key = names[:5]
    sides = tuple(zip(names[5:8], ("input", "output", "cache_read"), strict=True))
    count_key, tier_key, traffic_key = names[8:]

    def read_gemini(usage: Json) -> Counts:
        get = usage.get
        rare: Json = {}
        for key, side in sides:
            for entry in get(key) or ():
                modality = entry.get("modality", "").lower()
                if modality in ("audio", "image", "video") and entry.get(count_key):
                    field = f"{side}_{modality}_tokens"
                    rare[field] = rare.get(field, 0) + entry[count_key]
        # Cached video has no rate of its own, so it is an ordinary cache read.
        if cached_video := rare.pop("cache_read_video_tokens", 0):
            rare["input_video_tokens"] = rare.get("input_video_tokens", 0) - cached_video
        if tools := get(tools_key) or 0:
            rare["notes"] = (_TOOL_USE,)
        thoughts = get(thoughts_key) or 0
        return (
            get(prompt_key, 0) + tools,
            (get(output_key) or 0) + thoughts,
            get(cached_key) or 0,
            0,
            thoughts,
            get(tier_key) or get(traffic_key),
            None,
            rare or None,
        )

    return read_gemini
