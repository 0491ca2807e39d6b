"""OpenTelemetry's and OpenInference's spans: from OTLP, Tempo or Jaeger, or one to a record."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ratecard.identity.sellers import region_at, seller_at
from ratecard.logs.formats.format import Format, by_word, call, counts_in, guarded, seller_of, words
from ratecard.logs.formats.traces import in_trace
from ratecard.logs.records import Entry, Problem
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, flatten, part

_RESOURCES, _COUNTS = words("otlp", "resources"), words("otlp", "usage")
_FAILED = (2, "STATUS_CODE_ERROR", "ERROR")


def _first(holder: Json, role: str) -> Any:
    return next((holder[name] for name in words("otlp", role) if holder.get(name)), None)


def _attributes(holder: Json) -> Json:
    found = holder.get("attributes") or holder.get("tags") or {}
    if type(found) is dict:
        return flatten(found)
    pairs = ((one["key"], one.get("value")) for one in found)
    return {key: next(iter(v.values()), None) if type(v) is dict else v for key, v in pairs}


def _spans(row: Json) -> Iterator[tuple[Json, Json]]:
    """Give each span with its resource."""
    if "spans" in row:  # Jaeger
        for span in entries(row, "spans"):
            yield span, part(part(row, "processes"), span.get("processID", ""))
    elif row.keys().isdisjoint(_RESOURCES):
        yield row, part(row, "resource")
    for batch in _first(row, "resources") or ():
        for scope in _first(batch, "scopes") or ():
            yield from ((span, part(batch, "resource")) for span in entries(scope, "spans"))


def _read(line: int, row: Json) -> Iterator[Entry]:
    for span, resource in _spans(row):
        fields = {"name": span.get("name") or span.get("operationName")}
        fields |= _attributes(resource) | _attributes(span)
        operation = str(_first(fields, "operation") or span.get("span_kind")).lower()
        kind: Any = by_word("otlp", "kinds").get(operation)
        [entry] = guarded(partial(_call, span, kind in ("call", "embedding")), line, fields)
        kind = "embedding" if "embed" in str(_first(fields, "model")) else kind or "call"
        ids, linked = span | part(span, "context"), entries(span, "references")
        parent = _first(ids, "parent") or (linked[0].get("spanID") if linked else None)
        yield in_trace(entry, _first(ids, "trace"), _first(ids, "span"), parent, kind)


def _call(span: Json, is_call: bool, line: int, fields: Json) -> Entry:
    prefixes = words("otlp", "usage", "beside_usage")
    counts = {name: value for name, value in fields.items() if name.startswith(prefixes)}
    if not any(name.startswith(_COUNTS) for name in counts):
        status = part(span, "status").get("code") or part(span, "status").get("status_code")
        has_failed = fields.get("error.type") or fields.get("error") or status in _FAILED
        unread = [
            name for name, _ in counts_in([fields, *map(_attributes, entries(span, "events"))])
        ]
        if not unread and (has_failed or not is_call):
            return "free" if is_call else "no call"
        what = f"cannot tell how {unread[0]:.100} is billed" if unread else "a call has no counts"
        return Problem(line, "no usage", f"{what}: spans need gen_ai.usage or llm.token_count")
    model, host = _first(fields, "model"), str(fields.get("server.address") or "")
    provider, known = str(_first(fields, "provider") or "").lower(), by_word("otlp", "sellers")
    provider = known.get(provider, known.get(short := provider.partition(".")[0], short))
    terms = (seller_at(host) or seller_of(provider, model), None, region_at(host))
    return call(line, fields, model, read_as("otel", counts, model), _first(span, "start"), *terms)


def _claims(row: Json) -> bool:
    if "attributes" in row:
        return not (row | part(row, "context")).keys().isdisjoint(words("otlp", "span"))
    batches = (batch for name in _RESOURCES for batch in entries(row, name))
    return {"spans", "traceID"} <= row.keys() or any(_first(one, "scopes") for one in batches)


FORMATS = (Format("otlp", (*_RESOURCES, "spans", "attributes"), _claims, lambda: _read),)
