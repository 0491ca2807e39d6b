"""Anthropic's usage export, from its Admin API or its console. Every count stands apart."""

from ratecard.errors import InvalidUsage
from ratecard.logs.formats.buckets import by_result, results_of
from ratecard.logs.formats.format import Format
from ratecard.logs.records import NO_CALL, SUMMED, Entry, Record, nested, when
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes import fields_in

_LABELS = (
    *(
        "starting_at",
        "ending_at",
        "usage_date_utc",
        "model",
        "model_version",
        "api_key",
        "api_key_id",
    ),
    *(
        "workspace",
        "workspace_id",
        "usage_type",
        "service_tier",
        "context_window",
        "inference_geo",
        "speed",
    ),
)
_LONG = 200_000
_INPUTS = ("uncached_input_tokens", "usage_input_tokens_no_cache")
_SHAPE = Shape(
    "anthropic_usage_export",
    {
        **dict.fromkeys((*_LABELS, "group.*"), "free"),
        "uncached_input_tokens": "input",
        "output_tokens": "output",
        "cache_read_input_tokens": "cache_read",
        **under("cache_creation", fields_in("lifetimes")),
        **fields_in("server tools"),
        "usage_input_tokens_no_cache": "input",
        "usage_input_tokens_cache_write_5m": "cache_write_short",
        "usage_input_tokens_cache_write_1h": "cache_write_1h",
        "usage_input_tokens_cache_read": "cache_read",
        "usage_output_tokens": "output",
        "web_search_count": "web_searches",
        "requests": "requests",
        "speed": "speed",
        "inference_geo": "region",
    },
    apart=("cache_read", "cache_write"),
)


def _read(line: int, fields: Json, call_id: str) -> Entry:
    if "usage" in fields:  # the analytics API
        call_id = f"{call_id} {fields.get('group')}"
        fields = (
            {k: v for k, v in fields.items() if k != "usage"}
            | nested(fields, "group")
            | nested(fields, "usage")
        )
    filled = {name: value for name, value in fields.items() if value not in (None, "", "--")}
    if filled.keys() <= set(_LABELS):
        return NO_CALL
    # Unlike `--`, an empty input count is one that was lost.
    lost = {name: None for name in _INPUTS if fields.get(name, 0) in (None, "")}
    get, counts = filled.get, read_as(_SHAPE, filled | lost)
    day = when(get("starting_at") or get("usage_date_utc"))[0]
    tier = get("service_tier") or get("usage_type")
    size = _prompt_size(get("context_window"), bool(get("requests")))
    model = get("model") or get("model_version")
    return Record(
        line,
        model,
        counts,
        day,
        None,
        "anthropic",
        None if tier == "message" else tier,
        None,
        fields,
        call_id,
        size,
    )


def _prompt_size(window: str | None, has_requests: bool) -> int | None:
    if not window:
        return None if has_requests else SUMMED
    if not window.strip().lower().endswith(("200k", "1m")):
        raise InvalidUsage(f"cannot tell how the context_window {window!r:.40} is billed")
    return _LONG + 1 if window.strip().lower().endswith("1m") or ">" in window else 0


def _claims(row: Json) -> bool:
    holders = (*results_of(row), row["usage"] if type(row.get("usage")) is dict else {})
    is_api = "starting_at" in row and any("uncached_input_tokens" in one for one in holders)
    return is_api or "usage_input_tokens_no_cache" in row


FORMAT = Format("anthropic-usage", _claims, by_result(_read, _LABELS))
