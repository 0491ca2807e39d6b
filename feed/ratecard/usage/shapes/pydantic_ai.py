"""pydantic-ai's `RequestUsage` and `RunUsage`, whose input holds cache reads and writes."""

from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.shape import Shape, under
from ratecard.usage.tally import add_note
from ratecard.usage.values import part, whole_number

# The provider's own counts, which the named fields have taken in.
DETAILS = {
    "advisor_*_tokens": "unpriced",
    **dict.fromkeys(
        (
            *("input_tokens", "output_tokens", "reasoning_tokens", "thinking_tokens"),
            *("thoughts_tokens", "audio_tokens", "image_tokens", "text_tokens", "cached_tokens"),
            *("cache_*_tokens", "prompt_cache_*_tokens", "cached_content_tokens", "compaction_*"),
            *("*_prediction_tokens", "*_prompt_tokens", "*_candidates_tokens", "*_cache_tokens"),
            *("*_response_tokens", "*_iterations", "*_audio_tokens", "*_text_tokens"),
            *("ephemeral_*", "web_search_requests", "cost_in_usd_ticks"),
        ),
        "free",
    ),
}


def _adjust(found: Json, usage: Json, model: str | None) -> None:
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


SHAPE = Shape(
    "pydantic_ai",
    {
        "input_tokens": "input",
        "output_tokens": "output",
        "request_tokens": "input",
        "response_tokens": "output",
        "total_tokens": "total",
        "cache_read_tokens": "cache_read",
        "cache_write_tokens": "cache_write",
        "cache_write_5m_tokens": "cache_write_short",
        "cache_write_1h_tokens": "cache_write_1h",
        "output_reasoning_tokens": "reasoning",
        "output_citation_tokens": "unpriced",
        **{
            name: meaning
            for kind in ("audio", "image", "video")
            for name, meaning in (
                (f"input_{kind}_tokens", f"input_{kind}"),
                (f"output_{kind}_tokens", f"output_{kind}"),
                (f"cache_{kind}_read_tokens", f"cache_read_{kind}"),
            )
        },
        **dict.fromkeys(("*_text_tokens", "cache_text_*", "*_tool_tokens"), "free"),
        "audio_seconds": "audio_seconds",
        "web_searches": "web_searches",
        "storage_searches": "file_searches",
        "social_searches": "tool",
        "code_executions": "tool",
        "requests": "requests",
        "unmeasured_requests": "kept",
        "tool_calls": "free",
        "cost": "free",  # its own estimate, and no charge
        **under("details", DETAILS),
        "details.ephemeral_1h_input_tokens": "kept",
        "details.web_search_requests": "kept",
    },
    marks=("details", "details.*", "request_tokens", "output_reasoning_tokens"),
    adjust=_adjust,
)
