"""The Codex CLI's sessions. Totals are cumulative, events are sent again, and forks replay them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec

from ratecard.logs.formats.format import MISREAD, Format, call
from ratecard.logs.records import Entry, Held, Pending, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import part, whole_number

_TYPES = ("session_meta", "turn_context", "event_msg", "response_item", "token_usage_record")


class _Turn(NamedTuple):
    session: str
    parent: object = None  # the session that it was forked from
    totals: str | None = None  # the session's so far; None for a response's own record


class _Session:
    def __init__(self) -> None:
        self._id = ""
        self._context: Json = {}
        self._total: Json = {}

    def __call__(self, line: int, fields: Json) -> Entry:
        kind, payload = fields.get("type"), part(fields, "payload")
        if kind in ("session_meta", "turn_context"):
            self._context |= payload
        elif settings := part(payload, "thread_settings"):
            provider = settings.get("model_provider_id") or self._context.get("model_provider")
            self._context |= {"service_tier": None, **settings, "model_provider": provider}
        if kind == "session_meta":
            self._id, self._total = str(payload.get("id")), {}
            return Pending(_settle, "no call", _Turn(self._id, payload.get("forked_from_id")))
        if kind == "token_usage_record":
            record = self._record(line, fields, payload["usage"], payload.get("response_id"))
            return Pending(_settle, record, _Turn(self._id))
        info = payload.get("type") == "token_count" and part(payload, "info")
        return self._turn(line, fields, info) if info else "no call"

    def _turn(self, line: int, fields: Json, info: Json) -> Entry:
        before, total = self._total, part(info, "total_token_usage")
        for name in ("input_tokens", "output_tokens") if total else ():
            whole_number(total.get(name), f"total_token_usage.{name}")
        self._total = total or before
        if total and total == before:
            return "repeated"
        last = part(info, "last_token_usage")
        counts = last or {name: total[name] - before.get(name, 0) for name in total}
        # After a compaction, an event gives the size of the context as a total with no parts.
        if not (counts.get("input_tokens") or counts.get("output_tokens")):
            return "no call"
        totals = " ".join(str(total[name]) for name in sorted(total))
        return Pending(_settle, self._record(line, fields, counts), _Turn(self._id, "", totals))

    def _record(self, line: int, fields: Json, counts: Json, own: object = None) -> Record:
        get, usage = (fields := self._context | fields).get, read_as("codex", counts)
        terms = (
            None if get("model_provider") == "openai" else get("model_provider"),
            get("service_tier"),
        )
        return call(line, fields, get("model"), usage, get("timestamp"), *terms, own=own)


def _settle(held: list[Held]) -> Iterator[tuple[str, Entry]]:
    """A response may have a record and an event. A compaction has only the record."""
    parents = {turn.session: str(turn.parent) for _, _, turn in held if turn.parent}
    records, events = Counter[object](), []
    for log, entry, turn in held:
        if turn.totals is not None:
            events.append((log, entry, turn))
            continue
        yield log, entry
        if type(entry) is Record:
            records[log, entry.size, entry.counts[1]] += 1
    counted: set[object] = set()
    unrecorded = []
    # A fork replays its parent's events at a later time, so the earliest is the call.
    for log, entry, turn in sorted(events, key=lambda one: str(one[1].moment)):
        root, passed = turn.session, set()
        while root in parents and root not in passed:
            passed.add(root)
            root = parents[root]
        names = {(mark, turn.totals) for mark in (root, entry.moment) if mark and turn.totals}
        if records[key := (log, entry.size, entry.counts[1])]:
            records[key] -= 1
            counted |= names
            yield log, "repeated"
        else:
            unrecorded.append((log, entry, names))
    for log, entry, names in unrecorded:
        yield log, entry if counted.isdisjoint(names) else "repeated"
        counted |= names


_Item = msgspec.defstruct("_Item", [("type", Literal["response_item"])])
_decode_item = msgspec.json.Decoder(_Item).decode


def _skip_item(line: int, content: bytes) -> Entry | None:
    """Most of a session is the conversation, which need not be decoded."""
    with suppress(*MISREAD):
        _decode_item(content)
        return "no call"
    return None


def _claims(row: Json) -> bool:
    return row.get("type") in (*_TYPES, "compacted")


FORMATS = (Format("codex", ("payload",), _claims, _Session, lambda: _skip_item),)
