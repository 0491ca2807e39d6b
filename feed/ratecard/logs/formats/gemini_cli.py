"""Gemini CLI's sessions: one document, or lines in which a message is written again as it grows."""

from collections.abc import Iterator

from ratecard.logs.dates import when
from ratecard.logs.formats.format import Format, call_id, guarded, unless_counted
from ratecard.logs.records import Entry, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, part

_NAMES = {
    "input": "promptTokenCount",
    "output": "candidatesTokenCount",
    "cached": "cachedContentTokenCount",
    "thoughts": "thoughtsTokenCount",
    "tool": "toolUsePromptTokenCount",
    "total": "totalTokenCount",
}


def _read(line: int, row: Json) -> Iterator[Entry]:
    for message in entries(part(row, "$set") or row, "messages") or [row]:
        yield from guarded(_message, line, row | message)


def _message(line: int, fields: Json) -> Iterator[Entry]:
    if not (tokens := part(fields, "tokens")):
        yield unless_counted(line, {k: v for k, v in fields.items() if type(v) is not list})
        return
    usage = read_as("gemini", {_NAMES.get(name, name): count for name, count in tokens.items()})
    at = when(fields.get("timestamp"))
    own = call_id(fields.get("id"), at)
    yield Record(line, fields.get("model"), usage, *at, call_id=own, fields=fields)


def _claims(row: Json) -> bool:
    is_session = {"sessionId", "projectHash"} <= row.keys() or "$set" in row
    return is_session or row.get("type") == "gemini"


FORMAT = Format("gemini-cli", ("projectHash", "$set", "type"), _claims, lambda: _read)
