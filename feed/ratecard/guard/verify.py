"""Walking a receipts file, offline."""

import hmac
import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import NamedTuple

from ratecard.billing.quote import exact_sum
from ratecard.feedfile.checksum import without_repeats
from ratecard.guard.errors import ReceiptError
from ratecard.guard.receipts import FIRST_LINK, MAX_ENTRY_BYTES, digest, signature
from ratecard.model.price import Json
from ratecard.table import Location

_FIELDS = {"entry": int, "outcome": str, "previous": str, "hash": str}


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
    number, link, signed, cost, unknown = 0, FIRST_LINK, False, Decimal(0), 0
    outcomes: Counter[str] = Counter()
    missing_head = None if head == FIRST_LINK else head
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
    if not hmac.compare_digest(ascii(entry["signature"]), ascii(signature(key, entry["hash"]))):
        return "was altered, or signed with another key: its signature does not match"
    return None


def _lines(path: Location) -> Iterator[tuple[int, str]]:
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            for line, text in enumerate(iter(lambda: file.readline(MAX_ENTRY_BYTES), ""), 1):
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
