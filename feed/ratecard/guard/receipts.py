"""A file of events, one JSON line each, every one holding the hash of the one before."""

import hmac
import json
import os
from pathlib import Path
from typing import BinaryIO

from ratecard.extras import needs_full_install
from ratecard.feedfile.checksum import content_hash
from ratecard.guard.errors import ReceiptError
from ratecard.guard.event import Event
from ratecard.guard.turns import exclusive
from ratecard.model.price import Json
from ratecard.table import Location

FIRST_LINK = "0" * 64
MAX_ENTRY_BYTES = 1 << 16
_LOCK_SECONDS = 30


def digest(entry: Json) -> str:
    content = {name: value for name, value in entry.items() if name not in ("hash", "signature")}
    return content_hash(content)


def signature(key: str | bytes, entry_hash: str) -> str:
    secret = key.encode() if isinstance(key, str) else key
    return hmac.new(secret, entry_hash.encode(), "sha256").hexdigest()


class Receipts:
    """Appends to `path`, continuing its chain. Several processes may share one file."""

    def __init__(self, path: Location, *, key: str | bytes | None = None) -> None:
        with needs_full_install("Receipts"):
            from filelock import FileLock

        if key is not None and not key:
            raise ValueError("the key is empty; pass None for unsigned receipts")
        self.path = Path(path).absolute()
        self._key = key
        self._lock = FileLock(f"{self.path}.lock", timeout=_LOCK_SECONDS)
        self._append(None)  # An unusable file should stop the program before it spends.

    def append(self, event: Event) -> None:
        self._append(event)

    def _append(self, event: Event | None) -> None:
        try:
            with exclusive(), self._lock, self.path.open("a+b") as file:
                number, link, separator = self._end_of_chain(file)
                if event is None:
                    return
                entry = {"entry": number + 1, **event.to_json(), "previous": link}
                entry["hash"] = digest(entry)
                if self._key:
                    entry["signature"] = signature(self._key, entry["hash"])
                file.write(separator + json.dumps(entry, separators=(",", ":")).encode() + b"\n")
        except OSError as error:
            raise ReceiptError(f"cannot write {self.path}: {error.strerror or error}") from error

    def _end_of_chain(self, file: BinaryIO) -> tuple[int, str, bytes]:
        file.seek(max(0, file.seek(0, os.SEEK_END) - MAX_ENTRY_BYTES))
        if not (tail := file.read()).strip():
            return 0, FIRST_LINK, b""
        try:
            last = json.loads(tail.rstrip().splitlines()[-1])
            number, link = int(last["entry"]), str(last["hash"])
        except (ValueError, KeyError, TypeError):
            raise ReceiptError(
                f"{self.path} does not end with a whole receipt: check it with `ratecard verify`, "
                "and start a new file"
            ) from None
        if last.get("signature") != (self._key and signature(self._key, link)):
            raise ReceiptError(f"{self.path} was begun with another key, or none: use the same one")
        return number, link, b"" if tail.endswith(b"\n") else b"\n"
