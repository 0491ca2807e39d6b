"""Finding the usage in a response, whole or as server-sent events."""

import json
import re
from contextlib import suppress

from ratecard.model.price import Json
from ratecard.usage.values import part

_END_OF_EVENT = re.compile(rb"\r\n\r\n|\n\n|\r\r")
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete", "response.failed")


def json_object(text: bytes) -> Json:
    with suppress(ValueError):
        if isinstance(value := json.loads(text), dict):
            return value
    return {}


class Answer:
    """What is known of a response so far."""

    def __init__(self, *, hide_usage: bool, keep: bool) -> None:
        self.content_type = ""
        self.response: Json = {}  # in the form that `ratecard.cost` takes
        self.is_final = False  # its usage is the whole call's
        self.has_ended = self.has_failed = False
        self.kept = bytearray() if keep else None
        self._hide_usage = hide_usage
        self._unread = b""

    def read_whole(self, body: bytes) -> None:
        self.response = json_object(body)
        self.is_final = self.has_ended = bool(self.response.get("usage"))
        if self.kept is not None:
            self.kept += body

    def feed(self, chunk: bytes) -> list[bytes]:
        """Give the events that a chunk completes, for `read_event` to take one at a time."""
        if "text/event-stream" not in self.content_type:
            return [chunk]
        searched = max(0, len(self._unread) - 3)
        self._unread += chunk
        ends = [found.end() for found in _END_OF_EVENT.finditer(self._unread, searched)]
        events = [self._unread[start:end] for start, end in zip([0, *ends], ends, strict=False)]
        self._unread = self._unread[ends[-1] :] if ends else self._unread
        return events

    def rest(self) -> list[bytes]:
        return [self._unread] if self._unread else []

    def read_all_events(self, body: bytes) -> bytes:
        """Read a stream that has come whole, and give what the caller should see of it."""
        return b"".join(one for one in (*self.feed(body), *self.rest()) if self.read_event(one))

    def read_event(self, event: bytes) -> bool:
        """Take note of an event, and say whether the caller should see it."""
        if self.kept is not None:
            self.kept += event
        lines = event.splitlines()
        data = b"\n".join(line[5:].strip() for line in lines if line.startswith(b"data:"))
        if data == b"[DONE]":
            self.has_ended = True
            self.is_final = bool(self.response.get("usage"))
            return True
        fields = json_object(data)
        kind = fields.get("type")
        self.has_ended |= kind in _LAST_EVENTS
        self.has_failed |= kind in ("error", "response.failed") or bool(fields.get("error"))
        if kind == "message_start":
            self.response = part(fields, "message")
        elif kind == "message_delta":  # Its counts are totals so far, and null where unchanged.
            counts = {name: n for name, n in part(fields, "usage").items() if n is not None}
            self.response["usage"] = part(self.response, "usage") | counts
            self.is_final = bool(counts and part(fields, "delta").get("stop_reason"))
        elif kind in _LAST_EVENTS and part(fields, "response").get("usage"):
            self.response, self.is_final = fields["response"], True
        elif kind is None and fields.get("usage"):
            self.response, self.is_final = fields, not fields.get("choices")
            return not (self._hide_usage and self.is_final)
        return True
