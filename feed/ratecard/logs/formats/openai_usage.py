"""OpenAI's usage export, from its Usage API or its dashboard."""

from ratecard.logs.formats.buckets import by_result, results_of
from ratecard.logs.formats.format import Format
from ratecard.logs.records import NO_CALL, SUMMED, Entry, Record, is_true, when
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape

_LABELS = (
    *("start_time", "end_time", "project_id", "user_id", "api_key_id", "model", "batch"),
    *("service_tier", "size", "source", "context_level"),
)
_OTHERS = (
    *_LABELS,
    "start_time_iso",
    "end_time_iso",
    "object",
    "project_name",
    "api_key_name",
    "organization_name",
)


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """Its audio and image counts leave out what was cached."""
    for medium in ("audio", "image"):
        found[f"input_{medium}"] = found.get(f"input_{medium}", 0) + found.get(
            f"cache_read_{medium}", 0
        )


_SHAPE = Shape(
    "openai_usage_export",
    {
        **dict.fromkeys(_OTHERS, "free"),
        "input_tokens": "input",
        "output_tokens": "output",
        "input_cached_tokens": "cache_read",
        "input_cache_write_tokens": "cache_write",
        "input_cache_write_30m_tokens": "cache_write_short",
        "input_cache_write_12h_tokens": "cache_write_12h",
        **dict.fromkeys(("input_uncached_tokens", "*_text_tokens"), "free"),
        **{
            f"{side}_{m}_tokens": f"{side}_{m}"
            for side in ("input", "output")
            for m in ("audio", "image")
        },
        **{f"input_cached_{m}_tokens": f"cache_read_{m}" for m in ("audio", "image")},
        "images": "images",
        "size": "option",
        "characters": "characters",
        "seconds": "audio_seconds",
        "num_model_requests": "requests",
    },
    adjust=_adjust,
)


def _read(line: int, fields: Json, call_id: str) -> Entry:
    filled = {name: value for name, value in fields.items() if value not in (None, "")}
    if filled.keys() <= set(_OTHERS):
        return NO_CALL  # a day with no use
    counts, day = read_as(_SHAPE, filled), when(fields["start_time"])[0]
    tier = "batch" if is_true(fields.get("batch")) else fields.get("service_tier")
    size = None if filled.get("num_model_requests") else SUMMED
    return Record(
        line, fields.get("model"), counts, day, None, "openai", tier, None, fields, call_id, size
    )


def _claims(row: Json) -> bool:
    return "start_time" in row and any(
        "num_model_requests" in result or str(result.get("object")).startswith("organization.usage")
        for result in results_of(row)
    )


FORMAT = Format(
    "openai-usage",
    _claims,
    by_result(_read, _LABELS),
    is_count=lambda column: "tokens" in column or column == "num_model_requests",
)
