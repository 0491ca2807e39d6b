"""Claude Code's transcripts. Each content block has a line, which repeats its message's usage."""

from sys import intern
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Raw, Struct

from ratecard.logs.dates import when
from ratecard.logs.formats.format import MISREAD, Format, Quick, Read, call, unless_counted, words
from ratecard.logs.records import Entry, Problem, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import normalize_usage
from ratecard.usage.values import MAX_COUNT, part

_MARKS, _FOREIGN = words("claude-code", "marks"), words("claude-code", "foreign")


def _start() -> Read:
    sessions = set()

    def read(line: int, fields: Json) -> Entry:
        turn = part(part(fields, "data"), "message") or fields  # a subagent's progress
        message, session = part(turn, "message"), str(fields.get("session_id"))
        if fields.get("type") == "result":  # `claude -p` ends with the sums of its calls.
            advice = "a result only sums calls: use --output-format stream-json"
            return "total" if session in sessions else Problem(line, "invalid usage", advice)
        if (model := message.get("model")) == "<synthetic>":
            return "no call"
        if not message.get("usage"):
            # Objects such as a tool's result only repeat counts, from a subagent's own transcript.
            own = (fields | message).items()
            return unless_counted(line, {k: v for k, v in own if not isinstance(v, dict | list)})
        sessions.add(session)
        usage = normalize_usage(message, model)
        at = turn.get("timestamp") or fields.get("timestamp")
        record = call(line, fields, model, usage, at, charge=turn.get("costUSD"))
        # The lines of one message differ in their times.
        own_id = str(message.get("id") or "")
        record.call_id = own_id and (own_id if len(own_id) >= 16 else f"{own_id} {record.day}")
        return record

    return read


def _claims(row: Json) -> bool:
    kind = row.get("type")
    if not row.keys().isdisjoint(_FOREIGN):
        return kind == "result" and "num_turns" in row
    is_turn = kind in ("user", "assistant") and type(row.get("message")) is dict
    return is_turn or kind in words("claude-code", "bookkeeping") or bool(row.keys() & _MARKS)


# An ordinary line, typed so that the decoder skips its text and checks its counts.
_Count = Annotated[int, msgspec.Meta(ge=0, lt=MAX_COUNT)]


class _Writes(Struct, forbid_unknown_fields=True, gc=False):
    ephemeral_5m_input_tokens: _Count = 0
    ephemeral_1h_input_tokens: _Count = 0


class _Usage(Struct, forbid_unknown_fields=True, gc=False):
    input_tokens: _Count
    output_tokens: _Count
    cache_read_input_tokens: _Count = 0
    cache_creation_input_tokens: _Count = 0
    cache_creation: _Writes | None = None
    server_tool_use: dict[str, Literal[0]] | None = None
    service_tier: str | None = None
    inference_geo: str | None = None
    speed: Literal["standard"] | None = None
    iterations: tuple[()] | None = None


class _Message(Struct, gc=False):
    id: str = ""
    model: str = ""
    usage: Raw = Raw()
    stop_reason: Literal["end_turn", "tool_use", "max_tokens", "stop_sequence"] | None = None
    container: None = None


_READ = [("type", Literal["user", "assistant"]), ("message", _Message), ("timestamp", str)]
_ABSENT = [(name, None, None) for name in (*_FOREIGN, "usageMetadata", "costUSD", "session_id")]
_Line: Any = msgspec.defstruct("_Line", [*_READ, *_ABSENT], gc=False)
_decode_line, _decode_usage = (msgspec.json.Decoder(kind).decode for kind in (_Line, _Usage))


def _quick() -> Quick:
    before = _Message()

    def read(line: int, content: bytes) -> Entry | None:
        nonlocal before
        try:
            row = _decode_line(content)
            message = row.message
            if not message.usage:
                return "no call" if row.type == "user" else None
            if len(message.id) < 16 or message.model == "<synthetic>":
                return None
            if message.id == before.id and message.usage == before.usage:
                return "repeated"
            used, (day, moment) = _decode_usage(message.usage), when(row.timestamp)
        except MISREAD:
            return None
        cached, written, hour = used.cache_read_input_tokens, used.cache_creation_input_tokens, 0
        if writes := used.cache_creation:
            hour = writes.ephemeral_1h_input_tokens
            if hour + writes.ephemeral_5m_input_tokens != written:
                return None
        before, prompt = message, used.input_tokens + cached
        # Each call is kept until all files are read, so its names are shared.
        model, tier = intern(message.model), used.service_tier and intern(used.service_tier)
        region = used.inference_geo or None
        counts = (prompt, used.output_tokens, cached, written, 0, tier, region, hour)
        return Record(line, model, counts, day, moment, None, None, None, message.id)

    return read


FORMATS = (Format("claude-code", ("type", *_MARKS), _claims, _start, _quick),)
