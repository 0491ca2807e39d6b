"""One call as a log holds it, whichever envelope it came in."""

from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from ratecard.errors import InvalidTime, InvalidUsage
from ratecard.feeds.layout import compact
from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard.model.times import read_moment
from ratecard.usage.counts import Counts, Usage, to_usage
from ratecard.usage.normalize import read_counts
from ratecard.usage.responses import RESPONSE_KEYS, USAGE_KEYS, with_response
from ratecard.usage.shapes import is_usage_field

MODEL_KEYS = ("model", "modelVersion", "model_version", "modelId", "model_id", "model_name")
TIME_KEYS = (
    *("timestamp", "created", "created_at", "createTime", "create_time"),
    *("time", "datetime", "date", "day", "ts", "start_time", "startTime", "processed_time"),
)
# Where batch results and logging wrappers put the provider's response.
_ENVELOPES = ("response", "body", "result", "message", "modelOutput")
# Fields that only a batch's results have: OpenAI, Anthropic, Vertex, Gemini, Bedrock.
_BATCHES: dict[tuple[str, ...], str] = {
    ("custom_id", "response"): "",
    ("custom_id", "result"): "",
    ("processed_time", "response"): "vertex",
    ("key", "response"): "",
    ("recordId", "modelOutput"): "bedrock",
}
_BEYOND_FLAT = frozenset(_ENVELOPES + RESPONSE_KEYS)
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
            for layer, _ in _layers(self.fields):
                value = layer
                for name in path.split("."):
                    value = value.get(name) if type(value) is dict else None
                if value is not None:
                    break
        if value is None:
            value = next((v for k, v in self.fields.items() if k.lower() == path.lower()), None)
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
        # The commonest record, flat and with the usual names, needs no search for its parts.
        usage, model, at = get("usage"), get("model"), get("timestamp")
        if usage and model and at and _BEYOND_FLAT.isdisjoint(fields):
            counts, (day, moment) = read_counts(usage), read_moment(at)
            seller, tier, region = get("seller"), get("tier"), get("region")
            return _new(Record, (line, model, counts, day, moment, seller, tier, region, fields))
        return _unwrap(line, fields)
    except InvalidTime as error:
        return Problem(line, "invalid time", str(error))
    except InvalidUsage as error:
        return Problem(line, "invalid usage", str(error))


class _Shape(NamedTuple):
    """Which fields of an object matter. A log has few shapes, so each is worked out once."""

    envelopes: tuple[str, ...]
    usage: tuple[str, ...]
    counts: tuple[str, ...]
    model: tuple[str, ...]
    time: tuple[str, ...]
    is_response: bool
    batch_seller: str | None  # empty for a batch whose seller the model's id tells


@lru_cache(maxsize=1024)
def _shape(names: tuple[str, ...]) -> _Shape:
    def among(keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(key for key in keys if key in names)

    return _Shape(
        among(_ENVELOPES),
        among(USAGE_KEYS),
        tuple(filter(is_usage_field, names)),
        among(MODEL_KEYS),
        among(TIME_KEYS),
        bool(among(RESPONSE_KEYS)),
        next((seller for marks, seller in _BATCHES.items() if among(marks) == marks), None),
    )


def _layers(fields: Json) -> list[tuple[Json, _Shape]]:
    """List the line and the envelopes in it, outermost first."""
    layers = [(fields, _shape(tuple(fields)))]
    for layer, shape in layers:
        for key in shape.envelopes:
            if type(inner := layer[key]) is dict:
                layers.append((inner, _shape(tuple(inner))))
                break
    return layers


def _unwrap(line: int, fields: Json) -> Record | Problem:
    """The outermost model and time count, since a wrapper may know better; the innermost usage."""
    layers = _layers(fields)
    model = at = usage = None
    for layer, shape in layers:
        for key in shape.model:
            model = model or layer[key]
        for key in shape.time:
            at = layer[key] if at in (None, "") else at
        for key in shape.usage:
            usage = layer[key] or usage
    outer = layers[0][1]
    if not (usage or outer.counts):
        return Problem(line, "no usage", _why_no_usage(fields))
    counts = read_counts(usage or {name: fields[name] for name in outer.counts})
    for layer, shape in reversed(layers):
        if shape.is_response:
            counts = with_response(counts, layer)
    seller, tier = fields.get("seller"), fields.get("tier")
    if outer.batch_seller is not None:
        seller, tier = seller or outer.batch_seller, tier or "batch"
    day, moment = (None, None) if at in (None, "") else read_moment(at)
    region = fields.get("region")
    return _new(Record, (line, model, counts, day, moment, seller, tier, region, fields))


def _why_no_usage(fields: Json) -> str:
    for layer, _ in _layers(fields):
        if layer.get("error") or layer.get("type") in ("errored", "canceled", "expired"):
            return "the request failed, was canceled or expired"
    return "it has neither a usage object nor token counts"
