"""OpenTelemetry's and OpenInference's spans: from OTLP, Tempo or Jaeger, or one to a record."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ratecard.identity.sellers import region_at, seller_at
from ratecard.logs.dates import when
from ratecard.logs.formats.format import Format, counts_in, guarded, seller_of
from ratecard.logs.formats.traces import Kind, in_trace
from ratecard.logs.records import Entry, Problem, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, flatten, part

_RESOURCES = ("resourceSpans", "resource_spans", "batches")
_SCOPES = ("scopeSpans", "scope_spans", "instrumentationLibrarySpans")
_TRACES, _SPANS = ("traceId", "traceID", "trace_id"), ("spanId", "spanID", "span_id")
_PARENTS = ("parentSpanId", "parentSpanID", "parent_span_id", "parent_id")
_STARTS = ("startTimeUnixNano", "start_time_unix_nano", "start_time", "startTime")
_MODELS = (
    "gen_ai.response.model",
    "gen_ai.request.model",
    "llm.model_name",
    "embedding.model_name",
)
_PROVIDERS = ("gen_ai.provider.name", "gen_ai.system", "llm.provider")
_COUNTS = ("gen_ai.usage.", "llm.token_count.")
_READ = (*_COUNTS, "llm.usage.", "openai.response.service", "gen_ai.openai.response.service")
_CALLS = ("chat", "text_completion", "generate_content", "embeddings", "llm")
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("embeddings", "embedding"), "embedding"),
    **dict.fromkeys(("invoke_agent", "create_agent", "invoke_workflow", "execute_tool"), "sum"),
    **dict.fromkeys(("agent", "chain", "tool"), "sum"),
}
# A lab's name is also given for any API that copies its own, so the model's id decides there.
_SELLERS = {
    **dict.fromkeys(("az.ai.openai", "az.ai.inference"), "azure"),
    **dict.fromkeys(("gcp.vertex_ai", "vertex_ai", "vertexai"), "vertex"),
    **dict.fromkeys(("openai", "anthropic", "gcp.gemini", "gcp.gen_ai", "gemini", "google"), ""),
    **dict.fromkeys(("x_ai", "mistral_ai", "langchain", "strands-agents"), ""),
}


def _first(holder: Json, names: tuple[str, ...]) -> Any:
    return next((holder[name] for name in names if holder.get(name)), None)


def _attributes(holder: Json) -> Json:
    found = holder.get("attributes") or holder.get("tags") or {}
    if type(found) is dict:
        return flatten(found)
    return {one["key"]: _plain(one.get("value")) for one in found}


def _plain(value: Any) -> Any:
    return next(iter(value.values()), None) if type(value) is dict else value


def _spans(row: Json) -> Iterator[tuple[Json, Json]]:
    """Give each span with its resource."""
    if "spans" in row:  # Jaeger
        for span in entries(row, "spans"):
            yield span, part(part(row, "processes"), span.get("processID", ""))
    elif row.keys().isdisjoint(_RESOURCES):
        yield row, part(row, "resource")
    for batch in _first(row, _RESOURCES) or ():
        for scope in _first(batch, _SCOPES) or ():
            yield from ((span, part(batch, "resource")) for span in entries(scope, "spans"))


def _read(line: int, row: Json) -> Iterator[Entry]:
    for span, resource in _spans(row):
        fields = {"name": span.get("name") or span.get("operationName")}
        fields |= _attributes(resource) | _attributes(span)
        ids = span | part(span, "context")
        named = _first(fields, ("gen_ai.operation.name", "openinference.span.kind"))
        operation = str(named or span.get("span_kind")).lower()
        [entry] = guarded(partial(_call, span, operation), line, fields)
        parents = [one.get("spanID") for one in entries(span, "references")]
        parent = _first(ids, _PARENTS) or (parents[0] if parents else None)
        is_embedding = "embed" in str(getattr(entry, "model", ""))
        kind = "embedding" if is_embedding else _KINDS.get(operation, "call")
        yield in_trace(entry, _first(ids, _TRACES), _first(ids, _SPANS), parent, kind)


def _call(span: Json, operation: str, line: int, fields: Json) -> Iterator[Entry]:
    counts = {name: value for name, value in fields.items() if name.startswith(_READ)}
    if not any(name.startswith(_COUNTS) for name in counts):
        events = [_attributes(event) for event in entries(span, "events")]
        unread = next(counts_in([fields, events]), None)
        has_failed = fields.get("error.type") or fields.get("error") or _has_failed(span)
        if unread or (operation in _CALLS and not has_failed):
            what = (
                f"cannot tell how {unread[0]:.100} is billed" if unread else "a call has no counts"
            )
            yield Problem(line, "no usage", f"{what}: spans need gen_ai.usage or llm.token_count")
        else:
            yield "free" if operation in _CALLS else "no call"
        return
    model, host = _first(fields, _MODELS), str(fields.get("server.address") or "")
    provider = str(_first(fields, _PROVIDERS) or "").lower()
    provider = _SELLERS.get(provider, _SELLERS.get(short := provider.partition(".")[0], short))
    seller, usage = seller_at(host) or seller_of(provider, model), read_as("otel", counts, model)
    at = when(_first(span, _STARTS))
    yield Record(line, model, usage, *at, seller, None, region_at(host), fields=fields)


def _has_failed(span: Json) -> bool:
    status = part(span, "status") or span
    return _first(status, ("code", "status_code")) in (2, "STATUS_CODE_ERROR", "ERROR")


def _claims(row: Json) -> bool:
    if "attributes" in row:
        return not (row | part(row, "context")).keys().isdisjoint(_SPANS)
    batches = (batch for name in _RESOURCES for batch in entries(row, name))
    is_jaeger = "spans" in row and "traceID" in row
    return is_jaeger or any(not batch.keys().isdisjoint(_SCOPES) for batch in batches)


FORMAT = Format("otlp", (*_RESOURCES, "spans", "attributes"), _claims, lambda: _read)
