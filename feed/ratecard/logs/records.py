"""One call as a log holds it, whichever envelope it came in."""

from datetime import datetime
from typing import Any, NamedTuple

from ratecard.errors import InvalidUsage
from ratecard.layout import compact
from ratecard.moments import read_moment
from ratecard.price import Day, Json
from ratecard.usage.counts import Counts, Usage, to_usage
from ratecard.usage.normalize import read_counts
from ratecard.usage.responses import USAGE_KEYS, with_response
from ratecard.usage.shapes import is_usage_field

MODEL_KEYS = ("model", "modelVersion", "model_version", "modelId", "model_id", "model_name")
TIME_KEYS = (
    *("timestamp", "created", "created_at", "createTime", "create_time"),
    *("time", "datetime", "date", "processed_time"),
)
# Where batch results and logging wrappers put the provider's response.
_ENVELOPES = ("response", "body", "result", "message", "modelOutput")
# Fields that only a batch's results have: OpenAI and Anthropic, Gemini, Vertex, Bedrock.
_BATCH_MARKS = (
    {"custom_id", "response"},
    {"custom_id", "result"},
    {"key", "response"},
    {"processed_time", "response"},
    {"recordId", "modelOutput"},
)
_new = tuple.__new__


class Record(NamedTuple):
    line: int
    model: str | None
    counts: Counts
    day: Day | None  # in UTC
    moment: datetime | None  # in UTC; None if the log gives no time of day
    seller: str | None
    tier: str | None
    region: str | None
    fields: Json  # the line as it was written

    @property
    def usage(self) -> Usage:
        return to_usage(self.counts)

    @property
    def at(self) -> datetime | Day | None:
        return self.moment or self.day

    def field(self, path: str) -> str | None:
        """Give any field as text. `metadata.team` looks inside; so does a name in an envelope."""
        value: Any = self.fields.get(path)
        if value is None:
            for value in _layers(self.fields):
                for name in path.split("."):
                    value = value.get(name) if type(value) is dict else None
                if value is not None:
                    break
        return value if value is None or type(value) is str else compact(value)


class Problem(NamedTuple):
    """A line that holds no call that could be read."""

    line: int
    cause: str
    detail: str


def read_record(line: int, fields: Any) -> Record | Problem:
    if type(fields) is not dict:
        return Problem(line, "unreadable line", "it is not a JSON object")
    get = fields.get
    try:
        if (usage := get("usage")) and (model := get("model")):
            counts = read_counts(usage)
            if "service_tier" in fields or "output" in fields or "serviceTier" in fields:
                counts = with_response(counts, fields)
            at = get("timestamp") or get("created") or _first([fields], TIME_KEYS)
            seller, tier, region = get("seller"), get("tier"), get("region")
        elif found := _unwrap(fields):
            model, counts, at, seller, tier, region = found
        else:
            return Problem(line, "no usage", _why_no_usage(fields))
    except InvalidUsage as error:
        return Problem(line, "invalid usage", str(error))
    try:
        day, moment = (None, None) if at is None else read_moment(at)
    except InvalidUsage as error:
        return Problem(line, "invalid time", str(error))
    return _new(Record, (line, model, counts, day, moment, seller, tier, region, fields))


def _layers(fields: Json) -> list[Json]:
    """List the line and the envelopes in it, outermost first."""
    layers = [fields]
    for layer in layers:
        for key in _ENVELOPES:
            if key in layer and type(layer[key]) is dict:
                layers.append(layer[key])
                break
    return layers


def _first(layers: list[Json], keys: tuple[str, ...]) -> Any:
    for layer in layers:
        for key in keys:
            if key in layer and layer[key] not in (None, ""):
                return layer[key]
    return None


def _unwrap(fields: Json) -> tuple[Any, Counts, Any, Any, Any, Any] | None:
    layers = _layers(fields)
    inward_out = layers[::-1]
    if usage := _first(inward_out, USAGE_KEYS):
        counts = read_counts(usage)
    elif flat := {name: value for name, value in fields.items() if is_usage_field(name)}:
        counts = read_counts(flat)
    else:
        return None
    for layer in inward_out:
        counts = with_response(counts, layer)
    seller, tier = fields.get("seller"), fields.get("tier")
    if len(layers) > 1 and any(map(fields.keys().__ge__, _BATCH_MARKS)):
        tier = tier or "batch"
        seller = seller or ("bedrock" if "recordId" in fields else None)
        seller = seller or ("vertex" if "processed_time" in fields else None)
    model, at = _first(layers, MODEL_KEYS), _first(layers, TIME_KEYS)
    return model, counts, at, seller, tier, fields.get("region")


def _why_no_usage(fields: Json) -> str:
    for layer in _layers(fields):
        if layer.get("error") or layer.get("type") in ("errored", "canceled", "expired"):
            return "the request failed, was canceled or expired"
    return "it has neither a usage object nor token counts"
