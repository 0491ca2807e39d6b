"""A log of one's own: providers' responses, batch results, or flat records of counts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ratecard.errors import InvalidTime
from ratecard.identity.sellers import region_at, seller_at
from ratecard.logs.dates import when
from ratecard.logs.formats.flat_names import layout_of
from ratecard.logs.formats.format import is_true, seller_of, unless_counted, words
from ratecard.logs.formats.own_counts import Layers, usage_in
from ratecard.logs.records import Entry, Hint, Problem, Record, nested
from ratecard.model.price import Json
from ratecard.usage.responses import USAGE_KEYS
from ratecard.usage.shapes import top_level_fields
from ratecard.usage.values import part

_PROVIDERS_ID = re.compile(r"(chatcmpl|cmpl|gen)-|(msg|resp)_")
# Shorter ids are row numbers, or come from local servers, which reuse them.
_UNIQUE_ID = re.compile(r"(?=.*[1-9A-Za-z])[\w+/=.:-]{16,}")
_GEMINI_BATCH = frozenset(("key", "response", "request", "metadata", "error", "status"))
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?\b|\w{3,9}\.? \d|\d\d?[ -]\w{3}|1\d{9}")
_TIME_WORDS = re.compile(r"(_|\b)(at|ts|on|when|epoch)$|time|date|[a-z]At$")
_OTHER_TIMES = re.compile(r"expir|release|sign|birth|due|updat|modif|version|reset|cutoff", re.I)
_TOTAL = re.compile(r"(?i)(.* |\W*|sub)(total[es]?|totaal|summ?[ea]?|gesamt\w*)\W*$")


class Calls:
    """Reads one file."""

    def __init__(self, name: str) -> None:
        self.tokens = 0  # of the rows so far, by which a row of totals is known
        self._name = name
        self._started: Json = {}

    def __call__(self, line: int, fields: Json) -> Entry:
        # Anthropic's stream gives the input when it starts, and the output with no id or model.
        if fields.get("type") == "message_start":
            self._started = fields
        elif fields.get("type") == "message_delta" and self._started:
            given = {name: count for name, count in fields["usage"].items() if count is not None}
            message = self._started["message"] | fields.get("delta", {})
            fields = self._started | {"message": message | {"usage": message["usage"] | given}}
        entry = self._entry(line, fields)
        if type(entry) is Record:
            is_bare = not (entry.model or entry.day or _texts(fields))
            if entry.size == self.tokens > 0 and (
                is_bare or any(map(_TOTAL.match, _texts(fields)))
            ):
                return "total"
            self.tokens += 0 if is_bare else entry.size
        return entry

    def _entry(self, line: int, fields: Json) -> Entry:
        """The outermost model and time count, since a wrapper may know better."""
        layers, model = _layers(fields), None
        for layer, layout in layers:
            for key in layout.model:
                model = model or layer[key]
        model = model or part(layers[-1][0], "response_metadata").get("model_name")
        usage = usage_in(layers, model if type(model) is str else "")
        day, moment = _time(layers)
        own = self._call_id(layers, day, usage and (usage[:5], moment))
        if usage is None:
            return _without_usage(line, layers, own)
        if not day:
            day, moment = when(usage.at)
        elif usage.at:
            usage = usage._replace(at=None)
        record = Record(line, model, usage, day, moment, call_id=own)
        if len(layers) > 1 or layers[0][1].has_terms:
            _add_terms(record, layers)
        return record

    def _call_id(self, layers: Layers, day: object, content: object) -> str | None:
        """Two lines are one call only by an id that a provider gave."""
        for layer, layout in reversed(layers):
            if layout.labels.keys().isdisjoint(words("calls", "ids")):
                continue
            given = layer.get("responseId") or layer.get(layout.labels.get("response_id", ""))
            own = layer.get("id")
            is_response = "object" in layer or "choices" in layer or "stop_reason" in layer
            if type(own) is str and (is_response or _PROVIDERS_ID.match(own)):
                given = own
            if type(given) is not str:
                continue
            if _UNIQUE_ID.fullmatch(given):
                return given
            if _PROVIDERS_ID.match(given) or "usageMetadata" in layer:
                if "created" in layer:
                    return f"{given} {layer['created']} {layer.get('model')}"
                is_chunk = "usageMetadata" in layer or layers[0][0].get("type") == "message_start"
                return f"{self._name} {given} {day} {'' if is_chunk else content}"
        return None


def _layers(fields: Json) -> Layers:
    layers, has_usage = [(fields, layout_of(*fields))], False
    for layer, layout in layers:
        has_usage = has_usage or bool(layout.counts) or any(map(layer.get, layout.usage))
        for key in layout.envelopes:
            if type(inner := layer[key]) is dict:
                layers.append((inner, layout_of(*inner)))
                break
    if not has_usage and len(holders := list(_holders(fields))) == 1:
        layers.append((holders[0], layout_of(*holders[0])))
    return layers


def _holders(value: Json) -> Iterator[Json]:
    """Find usage objects under names that are no known envelope."""
    for inner in value.values():
        if type(inner) is dict:
            has_usage = any(part(inner, key) for key in USAGE_KEYS)
            yield from [inner] if has_usage else _holders(inner)


def _time(layers: Layers) -> tuple[Any, Any]:
    """A date under any other name is the call's, unless there are several."""
    for layer, layout in layers:
        given = [layer[key] for key in layout.time if layer[key] not in (None, "")]
        if len(given) > 1 and re.fullmatch(r"\d\d?:[\d:.]+( ?[AP]M)?", str(given[1])):
            return when(f"{given[0]} {given[1]}")
        if given:
            return when(given[0])
    fields, found = layers[0][0], {}
    others = {name: fields[name] for name in layers[0][1].others}
    for name, value in (part(fields, "metadata") | part(fields, "meta") | others).items():
        is_timely = (type(value) is str and not value.isdigit()) or _TIME_WORDS.search(name)
        if is_timely and _DATE.match(str(value)) and not _OTHER_TIMES.search(name):
            try:
                found[name] = when(value)
            except InvalidTime:
                if re.match(r"\d\d?[-/.]\d\d?[-/.]\d{4}", str(value)):
                    raise
    if len({day for day, _ in found.values()}) > 1:
        raise InvalidTime(f"the time may be any of {', '.join(found):.200}: name it timestamp")
    return next(iter(found.values()), (None, None))


def _add_terms(record: Record, layers: Layers) -> None:
    """Find the seller, tier and region, in the line itself or in what it says of the request."""
    (fields, layout), usage = layers[0], record.usage
    get = {key: fields[name] for key, name in layout.labels.items()}.get
    inner = part(fields, "request") | part(fields, "meta") | part(fields, "metadata")
    urls = (get(name) for name in words("calls", "endpoints"))
    hosts = (re.sub(r"^\w+://|[:/].*", "", url) for url in urls if type(url) is str)
    host = next(filter(seller_at, hosts), "")
    named = (*map(get, words("calls", "hints")), inner.get("provider"))
    hints = "\n".join(name for name in named if type(name) is str and seller_of(name, record.model))
    # A gateway's own response names the host behind it, which does not bill the caller.
    provider = (
        None if usage.seller and len(layers) == 1 else seller_of(get("provider"), record.model)
    )
    batch = _batch_seller(fields)
    seller = batch or seller_at(host) or provider or Hint(hints) or None
    record.seller = seller if get("seller") in (None, "") else get("seller")
    record.region = region_at(host) if get("region") in (None, "") else get("region")
    record.tier = get("tier")
    is_batch = batch is not None or is_true(get("batch"), "batch") or inner.get("batch") is True
    if is_batch and record.tier in (None, "", "standard"):
        record.tier = "batch"
    if not usage.tier and (asked := get("service_tier") or inner.get("service_tier")):
        record.counts = usage._replace(tier=asked if asked != "auto" else None)


def _batch_seller(fields: Json) -> str | None:
    """Know a batch's result by its envelope. Empty where the model's id tells the seller."""
    if "recordId" in fields and ("modelOutput" in fields or "modelInput" in fields):
        return "bedrock"
    if "processed_time" in fields and "response" in fields:
        return "vertex"
    response = part(fields, "response")
    if "custom_id" in fields and ("body" in response or "type" in part(fields, "result")):
        return ""
    is_gemini = "key" in fields and fields.keys() <= _GEMINI_BATCH
    return "" if is_gemini and not response.keys().isdisjoint(USAGE_KEYS[1:]) else None


def _without_usage(line: int, layers: Layers, call_id: str | None) -> Entry:
    fields = layers[0][0]
    for layer, _ in layers:
        status = layer.get("status_code")
        has_failed = layer.get("error") or (type(status) is int and status >= 400)
        if has_failed or layer.get("type") in ("errored", "canceled", "expired"):
            return unless_counted(line, fields, "free")
    is_call = any(layout.model or layout.usage or layout.counts for _, layout in layers)
    missing = Problem(line, "no usage", "it has neither a usage object nor token counts", call_id)
    return unless_counted(line, fields, missing if call_id or is_call else "no call")


def _texts(row: Json) -> list[str]:
    """List a row's values that are more than a number."""
    texts = (value[:80] for value in row.values() if type(value) is str)
    return [text for text in texts if not re.fullmatch(r"[-$%]?[\d.,]*[-$%]?", text)]


def is_total(row: Json) -> bool:
    """Tell a row that says `Total` where others have a model or a time, and has only numbers."""
    layout, texts = layout_of(*row), _texts(row)
    has_place = layout.model or layout.time or "usage_date_utc" in row
    return bool(has_place and len(texts) == 1 and _TOTAL.match(texts[0]))


def from_table(row: Json) -> Json:
    """Rebuild objects from cells of JSON and from columns such as `usage.input_tokens`."""
    fields: Json = {}
    for column, cell in row.items():
        with suppress(*([] if column == "usage" else [ValueError])):
            cell = nested(row, column) or cell
        *path, last = column.split(".") if column.startswith("usage.") else (column,)
        # An empty count is kept, since it is not a zero.
        if cell not in (None, "") or last in top_level_fields("input", "output"):
            holder = fields
            for name in path:
                holder = holder.setdefault(name, {})
            holder[last] = cell
    return fields
