"""Claude Code's transcripts. Each content block has a line, which repeats its message's usage."""

from collections.abc import Iterator
from typing import Any, TypedDict

from ratecard.logs.formats.format import MISREAD, Format, not_an_object, problem, with_charge
from ratecard.logs.records import NO_CALL, REPEATED, Entry, Record, Rows, when
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.responses import with_response

_MARKS = ("parentUuid", "leafUuid", "isSidechain")
_BOOKKEEPING = ("file-history-snapshot", "queue-operation", "permission-mode", "last-prompt")


class _Message(TypedDict, total=False):
    id: Any
    model: Any
    usage: Any
    stop_reason: Any
    stop_details: Any


class _Call(TypedDict, total=False):
    message: _Message | str | None
    timestamp: Any
    costUSD: Any


class _Progress(TypedDict, total=False):
    message: _Call | str | None


class _Line(_Call, total=False):
    data: _Progress | str | None


def _read(rows: Rows, shared: Json) -> Iterator[Entry]:
    before = None
    for line, fields in rows:
        if type(fields) is not dict:
            yield not_an_object(line, fields)
            continue
        try:
            call = fields
            if type(data := fields.get("data")) is dict and type(data.get("message")) is dict:
                call = data["message"]  # a subagent's progress
            message = call.get("message")
            if (
                type(message) is not dict
                or not (usage := message.get("usage"))
                or message.get("model") == "<synthetic>"
            ):
                yield NO_CALL
                continue
            call_id, is_refusal = message.get("id"), message.get("stop_reason") == "refusal"
            if call_id and (call_id, usage, is_refusal) == before:
                yield REPEATED
                continue
            counts = read_as("anthropic", usage)
            counts = with_response(counts, message) if is_refusal else counts
            counts = with_charge(counts, call.get("costUSD"), "costUSD")
            at = when(call.get("timestamp") or fields.get("timestamp"))
            before = (call_id, usage, is_refusal)
            yield Record(
                line,
                message.get("model"),
                counts,
                *at,
                None,
                None,
                None,
                fields,
                call_id and str(call_id),
            )
        except MISREAD as error:
            yield problem(line, error)


def _claims(row: Json) -> bool:
    kind = row.get("type")
    is_turn = kind in ("user", "assistant") and type(row.get("message")) is dict
    return (
        (is_turn and row.keys().isdisjoint(("seller", "tier", "region")))
        or kind in _BOOKKEEPING
        or any(mark in row for mark in _MARKS)
    )


FORMAT = Format("claude-code", _claims, _read, _Line)
