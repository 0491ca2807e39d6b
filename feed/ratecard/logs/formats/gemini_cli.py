"""The sessions of Gemini CLI, and of its fork Qwen Code."""

from collections import Counter
from collections.abc import Iterator

from ratecard.logs.formats.format import Format, Read, by_word, call, guarded, shape, unless_counted
from ratecard.logs.records import Entry
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, part

_SHAPE = shape("gemini")


def _session(line: int, row: Json) -> Iterator[Entry]:
    """It is one document, or lines in which a message is written again as it grows."""
    for message in entries(part(row, "$set") or row, "messages") or [row]:
        yield from guarded(_message, line, row | message)


def _message(line: int, fields: Json) -> Entry:
    if not (tokens := part(fields, "tokens")):
        return unless_counted(line, {k: v for k, v in fields.items() if type(v) is not list})
    get, usage = fields.get, read_as(_SHAPE, tokens)
    return call(line, fields, get("model"), usage, get("timestamp"), own=get("id"))


def _start_qwen() -> Read:
    """A call has a telemetry line, its answer's line, or both."""
    unpaired, meanings = Counter[object](), by_word("gemini", "counts")

    def read(line: int, fields: Json) -> Entry:
        event = part(part(fields, "systemPayload"), "uiEvent")
        told = {name: count for name, count in event.items() if name.endswith("_token_count")}
        if not (counts := part(fields, "usageMetadata") or told):
            return "no call"
        get = {meanings.get(name): count or 0 for name, count in counts.items()}.get
        usage = read_as(_SHAPE if told else "gemini", counts)
        # From an OpenAI-style API the output holds the thoughts, as the total then shows.
        if get("total") == (sides := get("input", 0) + get("output", 0)):
            thoughts = min(usage.reasoning_tokens, get("output", 0))
            usage = usage._replace(output_tokens=get("output", 0), reasoning_tokens=thoughts)
        if unpaired[not told, sides]:
            unpaired[not told, sides] -= 1
            return "repeated"
        unpaired[bool(told), sides] += 1
        model = event.get("model") or fields.get("model")
        return call(line, fields, model, usage, fields.get("timestamp"), own=fields.get("uuid"))

    return read


def _is_gemini(row: Json) -> bool:
    return (
        {"sessionId", "projectHash"} <= row.keys() or "$set" in row or row.get("type") == "gemini"
    )


def _is_qwen(row: Json) -> bool:
    is_own = "usageMetadata" in row or "systemPayload" in row or "parts" in part(row, "message")
    return is_own and "uuid" in row


FORMATS = (
    Format("gemini-cli", ("projectHash", "$set", "type"), _is_gemini, lambda: _session),
    Format("qwen-code", ("parentUuid", "systemPayload"), _is_qwen, _start_qwen),
)
