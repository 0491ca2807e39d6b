"""The Codex CLI's sessions. Totals are cumulative, events are sent again, and forks replay them."""

from collections.abc import Iterator
from typing import Any, TypedDict

from ratecard.logs.formats.format import Format, each
from ratecard.logs.records import NO_CALL, REPEATED, Entry, Record, Rows, when
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import part, whole_number


class _Payload(TypedDict, total=False):
    type: Any
    id: Any
    forked_from_id: Any
    model: Any
    model_provider: Any
    service_tier: Any
    info: Any


class _Line(TypedDict, total=False):
    type: Any
    timestamp: Any
    payload: _Payload | None


class _Session:
    def __init__(self, shared: Json) -> None:
        self._roots: dict[str, str] = shared.setdefault("codex roots", {})
        self._events: set[int] = shared.setdefault("codex events", set())
        self._root = ""
        self._context: Json = {}
        self._total: Json = {}

    def read(self, line: int, fields: Json) -> Iterator[Entry]:
        kind, payload = fields.get("type"), part(fields, "payload")
        info = part(payload, "info") if payload.get("type") == "token_count" else {}
        if kind == "session_meta":
            self._begin(payload)
        if kind in ("session_meta", "turn_context"):
            self._context |= payload
        yield self._turn(line, fields, info) if info else NO_CALL

    def _begin(self, payload: Json) -> None:
        own = str(payload.get("id"))
        parent = str(payload.get("forked_from_id") or own)
        self._root = self._roots[own] = self._roots.get(parent, parent)
        self._total = {}

    def _turn(self, line: int, fields: Json, info: Json) -> Entry:
        before, total = self._total, part(info, "total_token_usage")
        for name in ("input_tokens", "output_tokens") if total else ():
            whole_number(total.get(name), f"total_token_usage.{name}")
        self._total = total or before
        spelled = " ".join(str(total[name]) for name in sorted(total))
        event = hash((fields.get("timestamp"), spelled))
        if total and (total == before or event in self._events):
            return REPEATED
        self._events.add(event)
        usage = part(info, "last_token_usage") or {
            name: total[name] - before.get(name, 0) for name in total
        }
        # After a compaction, an event gives the size of the context as a total with no parts.
        if not (usage.get("input_tokens") or usage.get("output_tokens")):
            return NO_CALL
        get, provider = self._context.get, self._context.get("model_provider")
        call_id = f"codex {self._root} {spelled}" if self._root and total else None
        seller, at = None if provider == "openai" else provider, when(fields.get("timestamp"))
        counts = read_as("codex", usage)
        return Record(
            line,
            get("model"),
            counts,
            *at,
            seller,
            get("service_tier"),
            None,
            self._context | fields,
            call_id,
        )


def _read(rows: Rows, shared: Json) -> Iterator[Entry]:
    return each(rows, _Session(shared).read)


def _claims(row: Json) -> bool:
    return "payload" in row and row.get("type") in (
        "session_meta",
        "turn_context",
        "event_msg",
        "response_item",
    )


FORMAT = Format("codex", _claims, _read, _Line)
