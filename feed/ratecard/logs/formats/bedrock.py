"""Bedrock's model invocation logs."""

from ratecard.identity.bedrock import split_profile
from ratecard.logs.formats.format import Format, row_by_row
from ratecard.logs.records import FREE, Entry, Problem, Record, nested, when
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.responses import with_original, with_response
from ratecard.usage.values import part


def _read(line: int, fields: Json) -> Entry:
    sides = nested(fields, "input") | nested(fields, "output")
    usage = {
        name: count
        for name, count in sides.items()
        if "Body" not in name and "ContentType" not in name
    }
    if fields.get("errorCode") and not usage.get("outputTokenCount"):
        return FREE
    if not usage:
        return Problem(line, "no usage", "it has no inputTokenCount")
    counts = read_as("converse", usage)
    # Only the body, where it is logged, has the cache's lifetimes and the tier.
    body = sides.get("outputBodyJson")
    body = _streamed(body) if type(body) is list else part(sides, "outputBodyJson")
    if body.get("usage"):
        has_cache = "cacheReadInputTokenCount" in usage or "cacheWriteInputTokenCount" in usage
        counts = with_original(counts, body["usage"], is_fuller=not has_cache)
    counts = with_response(
        counts,
        {**body, **{k: fields[k] for k in ("serviceTier", "performanceConfig") if k in fields}},
    )
    model = str(fields["modelId"])
    # A profile sets the price, wherever it was called from.
    region = None if split_profile(model.rpartition("/")[2])[0] else fields.get("region")
    return Record(
        line,
        model,
        counts,
        *when(fields.get("timestamp")),
        "bedrock",
        None,
        region,
        fields,
        fields.get("requestId"),
    )


def _streamed(events: list[Json]) -> Json:
    usage: Json = {}
    for event in (event for event in events if type(event) is dict):
        usage |= part(part(event, "message"), "usage") | part(event, "usage")
    return {"usage": usage}


def _claims(row: Json) -> bool:
    return row.get("schemaType") == "ModelInvocationLog"


FORMAT = Format("bedrock", _claims, row_by_row(_read))
