"""Finding a call's parts in a line, whichever envelope it came in."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from ratecard.errors import InvalidUsage
from ratecard.logs.formats import flat_names
from ratecard.logs.formats.format import may_hold_a_call
from ratecard.logs.records import ENVELOPES, FREE, NO_CALL, Entry, Problem, Record, is_true, when
from ratecard.model.price import Json
from ratecard.usage.counts import Usage
from ratecard.usage.normalize import normalize_usage
from ratecard.usage.responses import MEDIA_KEYS, RESPONSE_KEYS, USAGE_KEYS, read, with_response
from ratecard.usage.values import is_nonzero_number, part, whole_number

# A log's own `id` may be a row number, or one request's for several calls. These are a provider's.
_PROVIDERS_ID = re.compile(r"(chatcmpl|cmpl|gen)-|(msg|resp)_")
# Local servers number their responses from a few hundred ids.
_REUSED_ID = re.compile(r"chatcmpl-\d{1,3}")
_GEMINI_BATCH = frozenset(("key", "response", "request", "metadata", "error", "status"))
_NOT_RUN = ("errored", "canceled", "expired")


class Layout(NamedTuple):
    """Which fields of an object matter. A log has few layouts, so each is worked out once."""

    envelopes: tuple[str, ...]
    usage: tuple[str, ...]
    counts: dict[str, str]  # their usual names, by the line's
    doubtful: tuple[str, ...]
    model: tuple[str, ...]
    time: tuple[str, ...]
    labels: dict[str, str]  # the line's names for seller, tier, region and so on
    is_response: bool
    is_flat: bool  # it has nothing that matters but usage or counts, model, time and labels


@lru_cache(maxsize=1024)
def layout_of(names: tuple[str, ...]) -> Layout:
    usual = dict(zip(flat_names.usual_names(names), names, strict=True))

    def among(keys: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(usual[key] for key in keys if key in usual)

    envelopes, usage = (
        tuple(key for key in keys if key in names) for keys in (ENVELOPES, USAGE_KEYS)
    )
    usage = usage or among(("usage",))
    counts = {name: meant for meant, name in usual.items() if flat_names.is_count(meant)}
    labels: dict[str, str] = {
        key: usual[key]
        for key in ("seller", "tier", "region", "batch", "requests", "options")
        if key in usual
    }
    others = (name for name in names if name not in (*counts, *usage))
    doubtful = () if usage or not counts else tuple(filter(flat_names.may_be_a_count, others))
    is_response = any(key in names for key in (*RESPONSE_KEYS, *MEDIA_KEYS))
    rare = (
        *envelopes,
        *doubtful,
        *among(("id", "responseId", "response_id", "batch", "options", "type")),
    )
    is_flat = not (is_response or rare or (usage and "requests" in labels))
    model, time = among(flat_names.MODEL_KEYS), among(flat_names.TIME_KEYS)
    return Layout(envelopes, usage, counts, doubtful, model, time, labels, is_response, is_flat)


def _layers(fields: Json) -> list[tuple[Json, Layout]]:
    """List the line and the envelopes in it, outermost first."""
    layers = [(fields, layout_of(tuple(fields)))]
    for layer, layout in layers:
        for key in layout.envelopes:
            if type(inner := layer[key]) is dict:
                layers.append((inner, layout_of(tuple(inner))))
                break
    return layers


def unwrap(line: int, fields: Json) -> Entry:
    """The outermost model and time count, since a wrapper may know better; the innermost usage."""
    layers = _layers(fields)
    model = at = call_id = None
    for layer, layout in layers:
        for key in layout.model:
            model = model or layer[key]
        for key in layout.time:
            at = layer[key] if at in (None, "") else at
        call_id = _call_id(layer) or call_id
    model = model or part(layers[-1][0], "response_metadata").get("model_name")
    labels = {key: fields[name] for key, name in layers[0][1].labels.items()}
    if (counts := _counts(layers, model, labels)) is None:
        return _without_usage(line, layers, call_id)
    seller, tier = labels.get("seller"), labels.get("tier")
    if (batch_seller := _batch_seller(fields)) is not None or is_true(labels.get("batch")):
        seller, tier = seller or batch_seller, tier or "batch"
    return Record(
        line, model, counts, *when(at), seller, tier, labels.get("region"), fields, call_id
    )


def _counts(layers: list[tuple[Json, Layout]], model: Any, labels: Json) -> Usage | None:
    fields, outer = layers[0]
    holders = [layer for layer, layout in layers if any(layer[key] for key in layout.usage)]
    innermost = holders[-1] if holders else layers[-1][0]
    name = model if type(model) is str else ""
    if holders:
        usage = next(innermost[key] for key in layout_of(tuple(innermost)).usage if innermost[key])
        whole = {key: value for key, value in innermost.items() if key not in USAGE_KEYS}
        counts = normalize_usage({**whole, "usage": usage}, name)
    elif own := _own_counts(fields, outer):
        counts, innermost = normalize_usage(own, name), {}
    elif layers[-1][1].usage or not (media := read(innermost, name)):
        return None
    else:
        counts = media
    for layer, layout in reversed(layers):
        if layout.is_response and layer is not innermost:
            counts = with_response(counts, layer, name)
    if holders and (requests := labels.get("requests")) not in (None, "", 1):
        counts = counts._replace(requests=whole_number(requests, "requests"))
    if options := part(labels, "options") | _options(fields, counts):
        counts = counts._replace(options={**counts.options, **options})
    return counts


def _options(fields: Json, counts: Usage) -> Json:
    if not counts.units:
        return {}
    names = ("size", "quality", "resolution", "audio")
    return {
        name: str(fields[name]).lower()
        for name in names
        if fields.get(name) not in (None, "", "auto")
    }


def _own_counts(fields: Json, layout: Layout) -> Json:
    """A response's `output` or a row's `input` may be text, and then is no count."""
    counts = {
        usual: fields[name]
        for name, usual in layout.counts.items()
        if name == usual or not isinstance(fields[name], list | dict)
    }
    if counts.keys() <= {"requests", "speed", "inference_geo"}:
        return {}
    for name in layout.doubtful:
        if is_nonzero_number(fields[name]):
            raise InvalidUsage(
                f"cannot tell how {name:.100} is billed: give it a name of ratecard.Usage, "
                "such as output_tokens or cache_read_tokens, or leave it out"
            )
    return counts


def _call_id(layer: Json) -> str | None:
    found = layer.get("id")
    if type(found) is str and (
        _PROVIDERS_ID.match(found) or layer.get("role") == "assistant" or "object" in layer
    ):
        return f"{found} {layer.get('created')}" if _REUSED_ID.fullmatch(found) else found
    found = layer.get("responseId") or layer.get("response_id")
    return found if type(found) is str else None


def _batch_seller(fields: Json) -> str | None:
    """Know a batch's result by its envelope. Empty where the model's id tells the seller."""
    if "recordId" in fields and ("modelOutput" in fields or "modelInput" in fields):
        return "bedrock"
    if "processed_time" in fields and "response" in fields:
        return "vertex"
    if "custom_id" in fields and (
        "body" in part(fields, "response") or "type" in part(fields, "result")
    ):
        return ""
    is_gemini = "key" in fields and fields.keys() <= _GEMINI_BATCH
    return (
        "" if is_gemini and not part(fields, "response").keys().isdisjoint(USAGE_KEYS[1:]) else None
    )


def _without_usage(line: int, layers: list[tuple[Json, Layout]], call_id: str | None) -> Entry:
    fields = layers[0][0]
    for layer, _ in layers:
        status = layer.get("status_code")
        if (
            layer.get("error")
            or layer.get("type") in _NOT_RUN
            or (type(status) is int and status >= 400)
        ):
            return FREE
    if call_id or may_hold_a_call(_names_in(fields)):
        return Problem(line, "no usage", "it has neither a usage object nor token counts", call_id)
    return NO_CALL


def _names_in(value: Any) -> list[Any]:
    """What a user wrote may speak of tokens, so only the fields' names count."""
    if type(value) is dict:
        return [[name, _names_in(inner)] for name, inner in value.items()]
    return list(map(_names_in, value)) if type(value) is list else []
