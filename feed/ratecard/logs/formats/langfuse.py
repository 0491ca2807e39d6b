"""Langfuse's observations, from its blob export or its API. Every count stands apart."""

from ratecard.logs.formats.format import Format, row_by_row, with_charge
from ratecard.logs.records import FREE, NO_CALL, Entry, Problem, Record, nested, when
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape
from ratecard.usage.values import whole_number

_PREDICTIONS = ("output_accepted_prediction_tokens", "output_rejected_prediction_tokens")
_MEANINGS = {
    "input": ("input", "input_tokens", "prompt_tokens"),
    "output": ("output", "output_tokens", "completion_tokens"),
    "total": ("total", "total_tokens"),
    "cache_read": (
        "input_cached_tokens",
        "input_cache_read",
        "cache_read_input_tokens",
        "cached_tokens",
    ),
    "cache_write": (
        "input_cache_creation",
        "cache_creation_input_tokens",
        "input_cache_write_tokens",
    ),
    "cache_write_short": ("input_cache_creation_5m", "input_ephemeral_5m_input_tokens"),
    "cache_write_1h": ("input_cache_creation_1h", "input_ephemeral_1h_input_tokens"),
    "reasoning": ("output_reasoning_tokens", "output_reasoning", "reasoning_tokens"),
    **{f"{side}_audio": (f"{side}_audio", f"{side}_audio_tokens") for side in ("input", "output")},
    "kept": _PREDICTIONS,
}


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    for side in ("input", "output"):
        found[side] = found.get(side, 0) + found.get(f"{side}_audio", 0)
    found["output"] += sum(whole_number(usage.get(name) or 0, name) for name in _PREDICTIONS)


_SHAPE = Shape(
    "langfuse",
    {name: meaning for meaning, names in _MEANINGS.items() for name in names},
    apart=("cache_read", "cache_write", "reasoning"),
    adjust=_adjust,
)


def _read(line: int, row: Json) -> Entry:
    fields = {name.lower().replace("_", ""): value for name, value in row.items()}
    get, usage = fields.get, nested(fields, "usagedetails")
    if get("type", "GENERATION") not in ("GENERATION", "EMBEDDING"):
        return NO_CALL
    if not usage:
        return (
            FREE
            if get("level") == "ERROR"
            else Problem(line, "no usage", "a generation has no usage_details")
        )
    # Langfuse works its cost out itself, and has none for a model that it does not know.
    counts = with_charge(
        read_as(_SHAPE, usage), nested(fields, "costdetails").get("total"), "cost_details.total"
    )
    model = get("providedmodelname") or get("model")
    call_id = f"langfuse {get('traceid')} {get('id')}" if get("id") else None
    return Record(line, model, counts, *when(get("starttime")), None, None, None, row, call_id)


def _claims(row: Json) -> bool:
    return not row.keys().isdisjoint(("usage_details", "usageDetails", "usagedetails"))


FORMAT = Format("langfuse", _claims, row_by_row(_read))
