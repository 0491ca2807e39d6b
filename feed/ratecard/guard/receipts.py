"""A file of events, one JSON line each, every one holding the hash of the one before."""

import hmac
import json
import os
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ratecard.billing.quote import exact_sum
from ratecard.extras import needs_full_install
from ratecard.feedfile.checksum import content_hash, without_repeats
from ratecard.guard.errors import ReceiptError
from ratecard.guard.event import Event
from ratecard.guard.turns import exclusive
from ratecard.model.price import Json
from ratecard.table import Location

_FIRST_LINK = "0" * 64
_MAX_ENTRY_BYTES = 1 << 16
_LOCK_SECONDS = 30
_FIELDS = {"entry": int, "outcome": str, "previous": str, "hash": str}


def digest(entry: Json) -> str:
    content = {name: value for name, value in entry.items() if name not in ("hash", "signature")}
    return content_hash(content)


def _signature(key: str | bytes, entry_hash: str) -> str:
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
                    entry["signature"] = _signature(self._key, entry["hash"])
                file.write(separator + json.dumps(entry, separators=(",", ":")).encode() + b"\n")
        except OSError as error:
            raise ReceiptError(f"cannot write {self.path}: {error.strerror or error}") from error

    def _end_of_chain(self, file: BinaryIO) -> tuple[int, str, bytes]:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _MAX_ENTRY_BYTES))
        if not (tail := file.read()).strip():
            return 0, _FIRST_LINK, b""
        try:
            last = json.loads(tail.rstrip().splitlines()[-1])
            number, link = int(last["entry"]), str(last["hash"])
        except (ValueError, KeyError, TypeError):
            raise ReceiptError(
                f"{self.path} does not end with a whole receipt: check it with `ratecard verify`, "
                "and start a new file"
            ) from None
        if last.get("signature") != (self._key and _signature(self._key, link)):
            raise ReceiptError(f"{self.path} was begun with another key, or none: use the same one")
        return number, link, b"" if tail.endswith(b"\n") else b"\n"


class Chain(NamedTuple):
    entries: int
    head: str  # the last entry's hash
    signed: bool
    outcomes: dict[str, int]
    cost: Decimal  # of the entries whose cost is known
    unknown_costs: int


def verify_receipts(
    path: Location, *, key: str | bytes | None = None, head: str | None = None
) -> Chain:
    """Sum up an intact file, or raise ReceiptError for the first entry at fault.

    `head` is a hash noted earlier, which the chain must still hold.
    """
    number, link, signed, cost, unknown = 0, _FIRST_LINK, False, Decimal(0), 0
    outcomes: Counter[str] = Counter()
    missing_head = None if head == _FIRST_LINK else head
    for number, (line, text) in enumerate(_lines(path), 1):
        place = f"entry {number} (line {line})"
        try:
            entry = _read_entry(text)
            cost = exact_sum((cost, Decimal(entry.get("cost") or 0)))
        except (ValueError, TypeError, InvalidOperation, RecursionError):
            raise ReceiptError(f"{place} is cut short, altered or no receipt", number) from None
        if fault := _fault(entry, number, key):
            raise ReceiptError(f"{place} {fault}", number)
        if entry["previous"] != link:
            altered = max(1, number - 1)
            raise ReceiptError(
                f"entry {altered} was altered and given a new hash: the link in {place} is broken",
                altered,
            )
        link, signed = entry["hash"], signed or "signature" in entry
        outcomes[entry["outcome"]] += 1
        unknown += entry.get("cost") is None
        missing_head = None if link == missing_head else missing_head
    if missing_head is not None:
        raise ReceiptError(
            f"none of the {number:,} entries has the hash {missing_head:.64}: "
            "the end of the file was removed or rewritten"
        )
    return Chain(number, link, signed, dict(outcomes), cost, unknown)


def _fault(entry: Json, number: int, key: str | bytes | None) -> str | None:
    if digest(entry) != entry["hash"]:
        return "was altered: its content does not match its hash"
    if entry["entry"] != number:
        return f"was removed or moved: entry {entry['entry']} stands in its place"
    if key is None:
        return None
    if "signature" not in entry:
        return "is not signed"
    if not hmac.compare_digest(ascii(entry["signature"]), ascii(_signature(key, entry["hash"]))):
        return "was altered, or signed with another key: its signature does not match"
    return None


def _lines(path: Location) -> Iterator[tuple[int, str]]:
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            for line, text in enumerate(iter(lambda: file.readline(_MAX_ENTRY_BYTES), ""), 1):
                if line == 1 and "\0" in text:
                    raise ReceiptError(f"{path} is not UTF-8 text, as a receipts file is")
                if text.strip():
                    yield line, text
    except OSError as error:
        raise ReceiptError(f"cannot read {path}: {error.strerror}") from error


def _read_entry(text: str) -> Json:
    entry: Json = json.loads(text, object_pairs_hook=without_repeats)
    if type(entry) is not dict or any(type(entry.get(n)) is not t for n, t in _FIELDS.items()):
        raise ValueError("not a receipt")
    return entry
