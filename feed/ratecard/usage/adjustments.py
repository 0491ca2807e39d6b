"""What a table of fields cannot say about each maker's usage."""

from collections.abc import Callable
from decimal import Decimal

from ratecard.errors import InvalidUsage
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage import normalize
from ratecard.usage.tally import add_note, hosted_tool, no_counts
from ratecard.usage.values import entries, exact_number, part, whole_number

DECLINED = Note(
    "refusal_unknown",
    "an attempt that was declined before any output may be billed or free: "
    "pass the whole response, which gives its category",
)
_OWN_SPEED = Note(
    "pass_speed", "an advisor, or a model that declined, is billed at standard speed, not as fast"
)
_WRITES_MISSING = (
    "before version 6, the AI SDK's usage omits Claude's cache writes: "
    "pass the whole result, with its providerMetadata"
)
_AS_GIVEN = frozenset(("passes", "notes", "remarks", "units_repeat_tokens"))


def _ratecard(found: Json, usage: Json, model: str | None) -> None:
    if _AS_GIVEN.isdisjoint(usage):
        return
    found.update((name, usage[name]) for name in _AS_GIVEN if usage.get(name))
    try:
        if "passes" in found:
            found["passes"] = tuple(
                (name, normalize.normalize_usage(step)) for name, step in found["passes"]
            )
    except InvalidUsage:
        raise
    except (TypeError, ValueError):
        raise InvalidUsage("passes must be pairs of a model and a usage") from None


def _anthropic(found: Json, usage: Json, model: str | None) -> None:
    """The top-level counts omit compaction, advisors and declined attempts: iterations have all."""
    if not usage.get("iterations"):
        return
    steps = entries(usage, "iterations")
    if not steps or len(steps) != len(usage["iterations"]):
        raise InvalidUsage("the usage has an unexpected form: iterations must be a list of usages")
    served = next((step for step in steps if step.get("type") == "fallback_message"), None)
    is_fast = found.get("speed") == "fast"
    passes = []
    for step in steps:
        used = normalize.read_as("anthropic", step)
        declined = (
            served and step.get("type") == "message" and step.get("model") != served.get("model")
        )
        if declined and not used.output_tokens and DECLINED not in found.get("notes", ()):
            add_note(found, DECLINED)
        if not used.tier and (step.get("type") == "advisor_message" or (declined and is_fast)):
            used = used._replace(tier="standard")
            if is_fast:
                found["remarks"] = (_OWN_SPEED,)
        passes.append((step.get("model"), used))
    for name in ("input", "output", "cache_read", "cache_write", "cache_write_1h"):
        found[name] = sum(getattr(used, f"{name}_tokens") for _, used in passes)
    found["input"] -= found["cache_read"]
    found.pop("cache_write_short", None)
    found["passes"] = tuple(passes)


def _openrouter(found: Json, usage: Json, model: str | None) -> None:
    """Only OpenRouter has `is_byok`. With the caller's own key, its `cost` is only its fee."""
    if usage.get("is_byok") is None:
        return
    found["seller"] = "openrouter"
    upstream = part(usage, "cost_details").get("upstream_inference_cost")
    if usage["is_byok"] and upstream:
        found["charge"] = found.get("charge", 0) + exact_number(upstream, "upstream_inference_cost")


def _mistral(found: Json, usage: Json, model: str | None) -> None:
    """Audio is billed by the second, though the total or the prompt counts its tokens."""
    if usage.get("prompt_audio_seconds"):
        audio, total = found.pop("input_audio", 0), found.pop("total", 0)
        prompt = found.get("input", 0)
        if audio <= prompt and total <= prompt + found.get("output", 0):
            found["input"] = prompt - audio


def _perplexity(found: Json, usage: Json, model: str | None) -> None:
    """Deep research counts its reasoning beside the output."""
    if usage.get("reasoning_tokens") and usage.get("citation_tokens") is not None:
        found["output"] = found.get("output", 0) + found["reasoning"]


def _xai(found: Json, usage: Json, model: str | None) -> None:
    if (ticks := usage.get("cost_in_usd_ticks")) is not None:
        found["charge"] = Decimal(f"{whole_number(ticks, 'cost_in_usd_ticks')}E-10")
    if usage.get("num_server_side_tools_used") and not usage.get("server_side_tool_usage_details"):
        add_note(found, hosted_tool("num_server_side_tools_used"))


def _litellm(found: Json, usage: Json, model: str | None) -> None:
    for adjust in (_openrouter, _mistral, _perplexity, _xai):
        adjust(found, usage, model)


def _openai_images(found: Json, usage: Json, model: str | None) -> None:
    """Output that is not broken down is the image."""
    found.setdefault("output_image", found.get("output", 0))
    found.setdefault("input", 0)
    _xai(found, usage, model)


def _openai_duration(found: Json, usage: Json, model: str | None) -> None:
    if usage.get("type") != "duration":
        raise InvalidUsage("cannot tell how seconds is billed: give audio_seconds or video_seconds")


def _ai_sdk(found: Json, usage: Json, model: str | None) -> None:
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


def _pydantic_ai(found: Json, usage: Json, model: str | None) -> None:
    found.setdefault("input", 0)  # An object has only the counts that were set.
    details = part(usage, "details")
    for name, meaning in (
        ("ephemeral_1h_input_tokens", "cache_write_1h"),
        ("web_search_requests", "web_searches"),
    ):
        if details.get(name) and not found.get(meaning):
            found[meaning] = whole_number(details[name], f"details.{name}")
    if usage.get("unmeasured_requests"):
        text = "some requests of this run reported no usage, and are left out"
        add_note(found, Note("unmeasured_requests", text))


def _cohere(found: Json, usage: Json, model: str | None) -> None:
    """An image's tokens stand beside the input, and are billed in place of the image."""
    if image_tokens := found.get("input_image"):
        found["input"] = found.get("input", 0) + image_tokens
        found.pop("images", None)


def _titan(found: Json, usage: Json, model: str | None) -> None:
    if results := entries(usage, "results"):
        counts = (result.get("tokenCount") for result in results)
        found["output"] = sum(whole_number(count, "results.tokenCount") for count in counts)


def _voyage(found: Json, usage: Json, model: str | None) -> None:
    """With no model and no response around it, a total could be any call's."""
    if model is None and len(usage) == 1:
        raise no_counts(usage)


ADJUSTMENTS: dict[str, Callable[[Json, Json, str | None], None]] = {
    "ratecard": _ratecard,
    "anthropic": _anthropic,
    "openai_chat": _openrouter,
    "openai_responses": _openrouter,
    "mistral": _mistral,
    "perplexity": _perplexity,
    "xai": _xai,
    "litellm": _litellm,
    "openai_images": _openai_images,
    "openai_duration": _openai_duration,
    "ai_sdk": _ai_sdk,
    "pydantic_ai": _pydantic_ai,
    "cohere": _cohere,
    "titan": _titan,
    "voyage": _voyage,
}
