"""Recorded answers, replayed in place of a provider."""

import hashlib
import json
import os
import re
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ratecard.errors import RatecardError
from ratecard.guard.request import Request, leaves
from ratecard.guard.turns import exclusive
from ratecard.table import Location

_STRING = re.compile(r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"')
_SETTINGS = ("model", "service_tier", "speed", "inference_geo", "tool_choice", "reasoning")


class Recording(NamedTuple):
    content_type: str
    body: str


class Cassette:
    """A request that the file holds is answered from it. Any other is sent, and recorded."""

    def __init__(self, path: Location) -> None:
        self.path = Path(path).absolute()
        self._recordings: dict[str, Recording] = {}
        try:
            lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        except OSError as error:
            raise RatecardError(f"cannot read {self.path}: {error.strerror}") from error
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    entry = json.loads(line)
                    recording = Recording(entry["content_type"], entry["body"])
                    if not all(isinstance(text, str) for text in recording):
                        raise TypeError
                    self._recordings[entry["request"]] = recording
            except (ValueError, KeyError, TypeError):
                raise RatecardError(f"line {number} of {self.path} is not a recording") from None

    def _find(self, request: Request) -> Recording | None:
        found = self._recordings.get(_fingerprint(request))
        return found and _swapped(found, {mark: text for text, mark in _marks(request).items()})

    def _record(self, request: Request, recording: Recording) -> None:
        if request.body.get("echo"):  # The answer begins with the prompt.
            return
        recording = _swapped(recording, _marks(request))
        entry = {"request": _fingerprint(request), **recording._asdict()}
        with exclusive(), open(self.path, "a+b", opener=partial(os.open, mode=0o600)) as file:
            file.seek(max(0, file.tell() - 1))
            separator = b"" if file.read() in (b"", b"\n") else b"\n"
            file.write(separator + json.dumps(entry).encode() + b"\n")
            self._recordings[entry["request"]] = recording


def _marks(request: Request) -> dict[str, str]:
    """Number the request's texts. An answer that repeats one is stored with its number instead."""
    body = {name: value for name, value in request.body.items() if name not in _SETTINGS}
    texts = (*leaves(body), *(body.get("metadata") or ()))
    distinct = sorted({text for text in texts if text and isinstance(text, str)})
    return {text: f"\0request {number}" for number, text in enumerate(distinct)}


def _swapped(recording: Recording, instead: dict[str, str]) -> Recording:
    def swap(found: re.Match[str]) -> str:
        try:
            return json.dumps(instead[json.loads(found[0])])
        except (KeyError, ValueError):
            return found[0]

    return recording._replace(body=_STRING.sub(swap, recording.body))


def _fingerprint(request: Request) -> str:
    asked = json.dumps([request.seller, request.path, request.body], sort_keys=True)
    return hashlib.sha256(asked.encode()).hexdigest()
