"""OpenTelemetry's spans with `gen_ai.*` attributes: OTLP's JSON, or one plain span to a record."""

from collections.abc import Iterator
from typing import Any

from ratecard.identity.sellers import region_at, seller_at
from ratecard.logs.formats.format import Format, each
from ratecard.logs.records import FREE, NO_CALL, Covered, Entry, Problem, Record, Rows, when
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, part

# These spans add up the calls beneath them, and count only where those were not traced.
_AGENTS = ("invoke_agent", "create_agent", "invoke_workflow", "execute_tool")
_CALLS = ("chat", "text_completion", "generate_content", "embeddings")
# A lab's name is also given for any API that copies its own, so the model's id decides there.
_SELLERS = {
    "aws.bedrock": "bedrock",
    **dict.fromkeys(
        ("azure.ai.openai", "azure.ai.inference", "az.ai.openai", "az.ai.inference"), "azure"
    ),
    **dict.fromkeys(("gcp.vertex_ai", "vertex_ai"), "vertex"),
    **dict.fromkeys(
        ("openai", "anthropic", "gcp.gemini", "gcp.gen_ai", "gemini", "x_ai", "mistral_ai"), ""
    ),
}
_READ = ("gen_ai.usage.", "llm.usage.", "openai.response.service", "gen_ai.openai.response.service")


def _attributes(holder: Json) -> Json:
    found = holder.get("attributes") or {}
    return found if type(found) is dict else {one["key"]: _plain(one.get("value")) for one in found}


def _plain(value: Any) -> Any:
    return next(iter(value.values()), None) if type(value) is dict else value


def _spans(line: int, row: Json) -> Iterator[Entry]:
    if "resourceSpans" not in row:
        yield from _span(line, row, _attributes(part(row, "resource")))
    for resource in entries(row, "resourceSpans"):
        around = _attributes(part(resource, "resource"))
        spans = (
            (line, span)
            for scope in entries(resource, "scopeSpans")
            for span in entries(scope, "spans")
        )
        yield from each(spans, lambda line, span, around=around: _span(line, span, around))  # type: ignore[misc]


def _span(line: int, span: Json, resource: Json) -> Iterator[Entry]:
    fields = {"name": span.get("name"), **resource, **_attributes(span)}
    get, context = fields.get, part(span, "context")
    usage = {name: value for name, value in fields.items() if name.startswith(_READ)}
    if not any(name.startswith("gen_ai.usage.") for name in usage):
        is_call = get("gen_ai.operation.name") in _CALLS
        missing = Problem(line, "no usage", "a call's span has no gen_ai.usage attributes")
        yield NO_CALL if not is_call else FREE if get("error.type") else missing
        return
    trace, own = (
        span.get("traceId") or context.get("trace_id"),
        span.get("spanId") or context.get("span_id"),
    )
    parent = span.get("parentSpanId") or span.get("parent_id")
    is_agent = get("gen_ai.operation.name") in _AGENTS
    joint = "|" if is_agent else ":"
    model = get("gen_ai.response.model") or get("gen_ai.request.model")
    provider = str(get("gen_ai.provider.name") or get("gen_ai.system") or "").lower()
    host = str(get("server.address") or "")
    seller = seller_at(host) or _SELLERS.get(provider, provider.partition(".")[0])
    at = when(span.get("startTimeUnixNano") or span.get("start_time"))
    counts = read_as("otel", usage, model)
    yield Record(
        line,
        model,
        counts,
        *at,
        seller,
        None,
        region_at(host),
        fields,
        own and f"{trace}{joint}{own}",
    )
    if parent:
        yield Covered(f"{trace}{joint}{parent}")
    if trace and not is_agent:
        yield Covered(trace)


def _read(rows: Rows, shared: Json) -> Iterator[Entry]:
    return each(rows, _spans)


def _claims(row: Json) -> bool:
    return "resourceSpans" in row or ("attributes" in row and ("spanId" in row or "context" in row))


FORMAT = Format("otlp", _claims, _read)
