"""Langfuse's observations, from its exports, its API or a trace's download."""

import re
from collections import Counter
from collections.abc import Iterator

from ratecard.logs.dates import when
from ratecard.logs.formats.format import Format, guarded, with_charge
from ratecard.logs.formats.traces import Kind, in_trace
from ratecard.logs.records import Entry, Problem, Record, nested
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape
from ratecard.usage.values import entries, part, whole_number

_KINDS: dict[str, Kind] = {"GENERATION": "call", "EMBEDDING": "embedding"}
_DETAILS = ("usage_details", "usageDetails", "usagedetails")
_MEANINGS = {
    "input": ("input", "input_tokens", "prompt_tokens"),
    "output": ("output", "output_tokens", "completion_tokens"),
    "total": ("total", "total_tokens"),
    "cache_read": (
        *("input_cached_tokens", "input_cache_read", "cache_read_input_tokens", "cached_tokens"),
        *("cached_content_token_count", "input_priority_cache_read", "input_flex_cache_read"),
    ),
    "cache_write": (
        "input_cache_creation",
        "cache_creation_input_tokens",
        "input_cache_write_tokens",
    ),
    "cache_write_short": ("input_cache_creation_5m", "*_ephemeral_5m_input_tokens"),
    "cache_write_1h": ("input_cache_creation_1h", "*_ephemeral_1h_input_tokens"),
    "reasoning": (
        *("output_reasoning_tokens", "output_reasoning", "reasoning_tokens"),
        *("thoughts_token_count", "output_priority_reasoning", "output_flex_reasoning"),
    ),
    **{f"tier:{t}": (f"input_{t}", f"output_{t}") for t in ("priority", "flex")},
    "kept": ("*_prediction_tokens", "input_modality_*", "output_modality_*", "cached_modality_*"),
    **{f"{side}_audio": (f"{side}_audio", f"{side}_audio_tokens") for side in ("input", "output")},
}
# Vertex numbers its modalities. The others are billed as text.
_MEDIA = {"2": "image", "3": "video", "4": "audio", **{m: m for m in ("image", "video", "audio")}}


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """Langfuse takes each detail out of its whole, except those of the priority tier."""
    more = Counter[str]({side: found.get(f"{side}_audio", 0) for side in ("input", "output")})
    for name, value in usage.items():
        side, _, detail = name.lower().partition("_")
        medium = _MEDIA.get(re.split(r"[._]", detail)[-1])
        if detail.startswith("priority_"):
            more[side] -= whole_number(value, name)
        elif detail.startswith("modality_") and side == "cached":
            parts = [f"cache_read_{medium}", f"input_{medium}"] if medium else []
            more.update(dict.fromkeys(("cached", *parts), whole_number(value, name)))
        elif detail.startswith("modality_") or detail.endswith(("flex", "_prediction_tokens")):
            parts = [f"{side}_{medium}"] if medium else []
            more.update(dict.fromkeys((side, *parts), whole_number(value or 0, name)))
    if cached := more.pop("cached", 0):
        found["cache_read"] = cached
    elif "cached_content_token_count" in usage:  # Google's own count is part of the input.
        more["input"] -= found.get("cache_read", 0)
    found.update((name, found.get(name, 0) + count) for name, count in more.items() if count)


_SHAPE = Shape(
    "langfuse",
    {name: meaning for meaning, names in _MEANINGS.items() for name in names},
    apart=("cache_read", "cache_write", "reasoning"),
    adjust=_adjust,
)


def _observations(row: Json) -> list[Json]:
    return entries(row, "observations") or entries(part(row, "trace"), "observations")


def _read(line: int, row: Json) -> Iterator[Entry]:
    for observation in _observations(row) or [row]:
        get = {name.lower().replace("_", ""): value for name, value in observation.items()}.get
        [entry] = guarded(_call, line, observation)
        kind = _KINDS.get(get("type", "GENERATION"), "sum")
        yield in_trace(entry, get("traceid"), get("id"), get("parentobservationid"), kind)


def _call(line: int, row: Json) -> Iterator[Entry]:
    fields = {name.lower().replace("_", ""): value for name, value in row.items()}
    get, counts = fields.get, nested(fields, "usagedetails")
    if any(counts.values()):
        # Langfuse works its cost out itself, and has none for a model that it does not know.
        stated = nested(fields, "costdetails").get("total")
        usage = with_charge(read_as(_SHAPE, counts), stated, "cost_details.total")
        model = get("providedmodelname") or get("model")
        yield Record(line, model, usage, *when(get("starttime")), fields=row)
    elif get("type", "GENERATION") not in _KINDS:
        yield "no call"
    elif counts or get("level") == "ERROR":
        yield "free"
    else:
        yield Problem(line, "no usage", "a generation has no usage_details")


def _claims(row: Json) -> bool:
    return any(not one.keys().isdisjoint(_DETAILS) for one in _observations(row) or [row])


FORMAT = Format("langfuse", (*_DETAILS, "observations", "trace"), _claims, lambda: _read)
