"""Anthropic's Messages API, on any platform."""

from ratecard.errors import InvalidUsage
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape, under
from ratecard.usage.tally import add_note
from ratecard.usage.values import entries

ATTEMPTS = ("message", "fallback_message")
DECLINED = Note(
    "refusal_unknown",
    "an attempt that was declined before any output may be billed or free: "
    "pass the whole response, which gives its category",
)
_OWN_SPEED = Note(
    "pass_speed", "an advisor, or a model that declined, is billed at standard speed, not as fast"
)
LIFETIMES = {
    "ephemeral_5m_input_tokens": "cache_write_short",
    "ephemeral_1h_input_tokens": "cache_write_1h",
}
SERVER_TOOLS = under(
    "server_tool_use",
    {
        "web_search_requests": "web_searches",
        "web_fetch_requests": "free",
        "tool_search_requests": "free",
        "*_requests": "tool",
    },
)


def _adjust(found: Json, usage: Json, model: str | None) -> None:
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
        used = read_as("anthropic", step)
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


SHAPE = Shape(
    "anthropic",
    {
        "input_tokens": "input",
        "output_tokens": "output",
        "cache_read_input_tokens": "cache_read",
        "cache_creation_input_tokens": "cache_write",
        **under("cache_creation", LIFETIMES),
        "output_tokens_details.thinking_tokens": "reasoning",
        **SERVER_TOOLS,
        "total_tokens": "total",
        "service_tier": "tier",
        "speed": "speed",
        "inference_geo": "region",
        "iterations": "kept",
        "fallback_credit.*": "free",
        "cost": "charge",
    },
    apart=("cache_read", "cache_write"),
    adjust=_adjust,
)
