"""Recorded answers, replayed in place of a provider."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from ratecard.errors import RatecardError
from ratecard.guard.request import Request
from ratecard.guard.turns import exclusive
from ratecard.table import Location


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
                    self._recordings[entry["request"]] = recording
            except (ValueError, KeyError, TypeError):
                raise RatecardError(f"line {number} of {self.path} is not a recording") from None

    def _find(self, request: Request) -> Recording | None:
        return self._recordings.get(_fingerprint(request))

    def _record(self, request: Request, recording: Recording) -> None:
        entry = {"request": _fingerprint(request), **recording._asdict()}
        with exclusive(), self.path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            separator = b"" if file.read() in (b"", b"\n") else b"\n"
            file.write(separator + json.dumps(entry).encode() + b"\n")
            self._recordings[entry["request"]] = recording


def _fingerprint(request: Request) -> str:
    asked = json.dumps([request.seller, request.path, request.body], sort_keys=True)
    return hashlib.sha256(asked.encode()).hexdigest()
