"""Telling what kind of file a log is, and reading it in blocks of whole lines."""

import gzip
import io
import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

from ratecard.errors import LogError

MAX_LINE = 64 * 1024 * 1024
_BLOCK = 1 << 18
_NO_LOGS = {
    b"PK\x03\x04": "a ZIP archive or an Excel workbook: unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook: save it as CSV",
    b"%PDF": "a PDF: use the vendor's CSV or JSON export",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard: unpack it",
    b"SQLite format": "a SQLite database: export its table as CSV",
    b"<": "HTML or XML, perhaps a login page that was saved in place of the export",
}

Kind = Literal["json lines", "json", "csv", "parquet"]


def unpacked(stream: Any) -> Any:
    binary = io.BufferedReader(stream, _BLOCK)
    if binary.peek(2).startswith(b"\x1f\x8b"):
        return io.BufferedReader(gzip.GzipFile(fileobj=binary), _BLOCK)
    return binary


def kind_of(head: bytes, name: str) -> Kind:
    """`head` is the first block."""
    start = head.lstrip()
    for mark, what in _NO_LOGS.items():
        if start.startswith(mark):
            raise LogError(f"{name} is {what}")
    if re.match(rb"\[\s*[{\]]|\{\s*\n", start) or re.match(rb'\{[^\n]*[\[{,]\s*\n\s+["{]', start):
        return "json"
    is_named = name.removesuffix(".gz").endswith((".jsonl", ".ndjson"))
    return "json lines" if is_named or re.match(rb"$|([^\n]*\n\s*)?\{", start) else "csv"


def blocks(binary: Any, name: str) -> Iterator[bytes]:
    """Give UTF-8, many lines at a time, so that the limit on a line costs nothing per line."""
    head = binary.peek(_BLOCK)
    encoding = json.detect_encoding(head[:4])
    is_plain = encoding == "utf-8" and (b"\n" in head or b"\r" not in head)
    source: Any = (
        binary if is_plain else io.TextIOWrapper(binary, encoding, errors="backslashreplace")
    )
    for block in iter(partial(source.read, _BLOCK), b"" if is_plain else ""):
        rest: Any = source.readline(MAX_LINE)
        if len(rest) == MAX_LINE:
            raise LogError(f"{name} has a line of over {MAX_LINE:,} characters")
        lines = block + rest
        yield lines if isinstance(lines, bytes) else lines.encode()


def as_text(block: bytes) -> str:
    """A byte that is no UTF-8 can only be in a label, so it stays visible and costs no row."""
    return block.decode(errors="backslashreplace")
