"""The Vercel AI SDK. From version 6, its input holds cache reads and writes for every provider."""

from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import Usage, plain_usage, with_passes
from ratecard.usage.normalize import normalize_usage, read_as
from ratecard.usage.shape import Shape, under
from ratecard.usage.tally import add_note
from ratecard.usage.values import entries, part

_WRITES_MISSING = (
    "before version 6, the AI SDK's usage omits Claude's cache writes: "
    "pass the whole result, with its providerMetadata"
)


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """Before version 6, Claude's input count was passed on as it came, without the cache."""
    if "inputTokenDetails" in usage or "input" not in found:
        return
    providers, name = part(usage, "providerMetadata"), str(model).lower()
    read = found.get("cache_read", 0)
    is_claude = not providers and "claude" in name and "openrouter" not in name
    if is_claude or "anthropic" in providers or "bedrock" in providers or read > found["input"]:
        found["input"] += read + found.get("cache_write", 0)
        if not providers:
            # Reads show that the caller uses the cache. Most calls with none do not.
            add_note(found, Note("cache_missing" if read else "cache_assumed", _WRITES_MISSING))


def with_result(counts: Usage, result: Json, model: str | None) -> Usage:
    """A result's `usage` may be its last step's alone, and once lacked the provider's counts."""
    steps = [step for step in entries(result, "steps") if step.get("usage")]
    if len(steps) > 1:
        passes = [(None, normalize_usage(step, model)) for step in steps]
        notes = tuple(dict.fromkeys(note for _, step in passes for note in step.notes))
        return with_passes(plain_usage(*counts[:7]), passes)._replace(notes=notes)
    usage = part(result, "totalUsage") or part(result, "usage")
    if "inputTokens" not in usage and "promptTokens" not in usage:
        return counts
    if "inputTokenDetails" in usage:
        # Only a step's usage has the provider's own beside it.
        return normalize_usage(steps[0] if steps else usage, model)
    return read_as("ai_sdk", {**usage, "providerMetadata": part(result, "providerMetadata")}, model)


SHAPE = Shape(
    "ai_sdk",
    {
        "promptTokens": "input",
        "completionTokens": "output",
        "inputTokens": "input",
        "outputTokens": "output",
        "totalTokens": "total",
        "cachedInputTokens": "cache_read",
        "reasoningTokens": "reasoning",
        "inputTokenDetails.noCacheTokens": "free",
        "inputTokenDetails.cacheReadTokens": "cache_read",
        "inputTokenDetails.cacheWriteTokens": "cache_write",
        "outputTokenDetails.textTokens": "free",
        "outputTokenDetails.reasoningTokens": "reasoning",
        "raw.*": "free",
        **under(
            "providerMetadata",
            {
                "openai.cachedPromptTokens": "cache_read",
                "openai.reasoningTokens": "reasoning",
                "openai.serviceTier": "tier",
                "anthropic.cacheReadInputTokens": "cache_read",
                "anthropic.cacheCreationInputTokens": "cache_write",
                "anthropic.usage.cache_creation.ephemeral_1h_input_tokens": "cache_write_1h",
                "anthropic.usage.server_tool_use.web_search_requests": "web_searches",
                "bedrock.usage.cacheReadInputTokens": "cache_read",
                "bedrock.usage.cacheWriteInputTokens": "cache_write",
                "deepseek.promptCacheHitTokens": "cache_read",
                "openrouter.usage.cost": "charge",
                "*": "free",
            },
        ),
    },
    adjust=_adjust,
    original="raw",
)
