"""Bedrock's model invocation logs."""

from ratecard.identity.bedrock import split_profile
from ratecard.logs.formats.format import Format, call
from ratecard.logs.records import Entry, Problem, nested
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.responses import with_original, with_response
from ratecard.usage.values import part


def _read(line: int, fields: Json) -> Entry:
    sides = nested(fields, "input") | nested(fields, "output")
    counts = {k: v for k, v in sides.items() if "Body" not in k and "ContentType" not in k}
    if fields.get("errorCode") and not counts.get("outputTokenCount"):
        return "free"
    if not counts:
        return Problem(line, "no usage", "it has no inputTokenCount")
    usage = read_as("converse", counts)
    # Only the body, where it is logged, has the cache's lifetimes and the tier.
    body = sides.get("outputBodyJson")
    body = _streamed(body) if type(body) is list else part(sides, "outputBodyJson")
    if body.get("usage"):
        has_cache = "cacheReadInputTokenCount" in counts or "cacheWriteInputTokenCount" in counts
        usage = with_original(usage, body["usage"], is_fuller=not has_cache)
    settings = {k: fields[k] for k in ("serviceTier", "performanceConfig") if k in fields}
    usage = with_response(usage, body | settings)
    model, at = str(fields["modelId"]), fields.get("timestamp")
    # A profile sets the price, wherever it was called from.
    region = None if split_profile(model.rpartition("/")[2])[0] else fields.get("region")
    return call(
        line, fields, model, usage, at, "bedrock", None, region, own=fields.get("requestId")
    )


def _streamed(events: list[Json]) -> Json:
    usage: Json = {}
    for event in (event for event in events if type(event) is dict):
        usage |= part(part(event, "message"), "usage") | part(event, "usage")
    return {"usage": usage}


def _claims(row: Json) -> bool:
    return bool(row["schemaType"] == "ModelInvocationLog")


FORMATS = (Format("bedrock", ("schemaType",), _claims, lambda: _read),)
