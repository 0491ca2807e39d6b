"""Langfuse's observations, from its exports, its API or a trace's download."""

import re
from collections import Counter
from collections.abc import Iterator

from ratecard.logs.formats.format import Format, by_word, call, guarded, shape, unless_counted
from ratecard.logs.formats.traces import Kind, in_trace
from ratecard.logs.records import Entry, Problem, nested
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, part, whole_number

_KINDS: dict[str, Kind] = {"GENERATION": "call", "EMBEDDING": "embedding"}
_DETAILS = ("usage_details", "usageDetails", "usagedetails")


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """Langfuse takes each detail out of its whole, except those of the priority tier."""
    more = Counter[str]({side: found.get(f"{side}_audio", 0) for side in ("input", "output")})
    for name, value in usage.items():
        side, _, detail = name.lower().partition("_")
        medium = by_word("langfuse", "media").get(re.split(r"[._]", detail)[-1])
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


_SHAPE = shape("langfuse", _adjust)


def _observations(row: Json) -> list[Json]:
    return entries(row, "observations") or entries(part(row, "trace"), "observations")


def _read(line: int, row: Json) -> Iterator[Entry]:
    for observation in _observations(row) or [row]:
        fields = {name.lower().replace("_", ""): value for name, value in observation.items()}
        get, [entry] = fields.get, guarded(_call, line, observation | fields)
        kind = _KINDS.get(get("type", "GENERATION"), "sum")
        yield in_trace(entry, get("traceid"), get("id"), get("parentobservationid"), kind)


def _call(line: int, fields: Json) -> Entry:
    get, counts = fields.get, nested(fields, "usagedetails")
    if any(counts.values()):
        # Langfuse works its cost out itself, and has none for a model that it does not know.
        usage, stated = read_as(_SHAPE, counts), nested(fields, "costdetails").get("total")
        model = get("providedmodelname") or get("model")
        return call(line, fields, model, usage, get("starttime"), charge=stated)
    if get("type", "GENERATION") not in _KINDS:
        return unless_counted(line, {name: get(name) for name in ("usage", "prompttokens")})
    is_free = counts or get("level") == "ERROR"
    return "free" if is_free else Problem(line, "no usage", "a generation has no usage_details")


def _claims(row: Json) -> bool:
    return any(not one.keys().isdisjoint(_DETAILS) for one in _observations(row) or [row])


FORMATS = (Format("langfuse", (*_DETAILS, "observations", "trace"), _claims, lambda: _read),)
