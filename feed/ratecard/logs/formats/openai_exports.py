"""OpenAI's usage and cost exports, from its API or its dashboard."""

from ratecard.logs.dates import when
from ratecard.logs.formats.buckets import by_result, dollars, results_of
from ratecard.logs.formats.format import Format, is_true
from ratecard.logs.records import Charge, Entry, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape

_LABELS = (
    *("project_id", "user_id", "api_key_id", "batch", "service_tier", "size", "source"),
    *("context_level", "line_item", "organization_id"),
)
_OTHERS = (
    *(*_LABELS, "model", "start_time", "end_time", "start_time_iso", "end_time_iso", "object"),
    *("project_name", "api_key_name", "organization_name"),
)
_MEDIA = ("audio", "image")


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """Its audio and image counts leave out what was cached."""
    for medium in _MEDIA:
        cached = found.get(f"cache_read_{medium}", 0)
        found[f"input_{medium}"] = found.get(f"input_{medium}", 0) + cached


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
        **{f"{side}_{m}_tokens": f"{side}_{m}" for side in ("input", "output") for m in _MEDIA},
        **{f"input_cached_{m}_tokens": f"cache_read_{m}" for m in _MEDIA},
        "images": "images",
        "size": "option",
        "characters": "characters",
        "seconds": "audio_seconds",
        "num_model_requests": "requests",
    },
    adjust=_adjust,
)


def _usage(line: int, fields: Json) -> Entry:
    filled = {name: value for name, value in fields.items() if value not in (None, "")}
    if filled.keys() <= set(_OTHERS):
        return "no call"  # a day with no use
    usage, day = read_as(_SHAPE, filled), when(fields["start_time"])[0]
    tier = "batch" if is_true(fields.get("batch"), "batch") else fields.get("service_tier")
    size = None if filled.get("num_model_requests") else 0
    return Record(line, fields.get("model"), usage, day, None, "openai", tier, prompt_size=size)


def _cost(line: int, fields: Json) -> Entry:
    amount = fields.get("amount") or {
        "value": fields["amount_value"],
        "currency": fields.get("amount_currency"),
    }
    if amount["value"] in (None, "") and not fields.get("line_item"):
        return "no call"
    # An item is like `gpt-5, cached input`, or names a tool.
    item = str(fields.get("line_item") or "").strip()
    model, comma, _ = item.rpartition("|")[2].partition(",")
    value = dollars(amount["value"], amount.get("currency"), "the amount")
    day = when(fields["start_time"] or "?")[0] or ""
    return Charge(line, model.strip() if comma else None, item, value, day, "openai")


def _is_usage(row: Json) -> bool:
    return row.get("results") == [] or any(
        "num_model_requests" in result or str(result.get("object")).startswith("organization.usage")
        for result in results_of(row)
    )


def _is_cost(row: Json) -> bool:
    return any("amount_value" in one or type(one.get("amount")) is dict for one in results_of(row))


USAGE = Format("openai-usage", ("start_time",), _is_usage, by_result(_usage, _LABELS))
COSTS = Format("openai-costs", ("start_time",), _is_cost, by_result(_cost, _LABELS))
