"""Telling what kind of file a log is, and reading it in blocks of whole lines."""

import io
import json
import re
import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any, Literal

from ratecard.errors import LogError

MAX_LINE = 64 * 1024 * 1024
# Each value takes about a hundred bytes once it is parsed, however short it is in the file.
MAX_VALUES = 6_000_000
_BLOCK = 1 << 16  # small enough to be allocated cheaply
_UNPACKERS = {
    b"\x1f\x8b": "gzip",
    b"\x28\xb5\x2f\xfd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
    b"BZh9": "bz2",
    b"\xfd7zXZ": "lzma",
}
_CLOSED = {
    b"PK\x03\x04": "a ZIP archive or an Excel workbook: unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "an Excel workbook: save it as CSV",
    b"SQLite format": "a SQLite database: export its table as CSV",
}
_NO_LOGS = {
    b"%PDF": "a PDF: use the vendor's CSV or JSON export",
    b"<": "HTML or XML, perhaps a login page that was saved in place of the export",
}

Kind = Literal["json lines", "json", "csv"]


class NoLog(LogError):
    """Nothing in the file looks like usage, so a folder may hold it beside its logs."""


class Closed(LogError):
    """The file may hold usage, in a container that is not opened."""


def unpacked(stream: Any) -> Any:
    binary = io.BufferedReader(stream, _BLOCK)
    for mark, module in _UNPACKERS.items():
        if binary.peek(8).startswith(mark):
            return io.BufferedReader(import_module(module).open(binary), _BLOCK)
    return binary


def kind_of(head: bytes, name: str) -> Kind:
    """`head` is the first block."""
    start = head[:_BLOCK].lstrip()
    for marks, error in ((_CLOSED, Closed), (_NO_LOGS, NoLog)):
        for mark, what in marks.items():
            if start.startswith(mark):
                raise error(f"{name} is {what}")
    if re.match(rb"\[\s*[{\]]|\{\s*\n", start) or re.match(rb'\{[^\n]*[\[{,]\s*\n\s+["{]', start):
        return "json"
    is_named = re.search(r"\.(jsonl|ndjson)\b[^/\\]*$", name)
    return "json lines" if is_named or re.match(rb"$|([^\n]*\n\s*)?\{", start) else "csv"


def blocks(binary: Any, name: str) -> Iterator[bytes]:
    """Give many lines at a time, so that the limits on a line cost nothing per line."""
    head = binary.peek(_BLOCK)
    encoding = json.detect_encoding(head[:4])
    is_plain = encoding == "utf-8" and (b"\n" in head or b"\r" not in head)
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    source: Any = binary if is_plain else io.TextIOWrapper(binary, encoding, errors)
    for block in iter(partial(source.read, _BLOCK), b"" if is_plain else ""):
        lines = block + source.readline(MAX_LINE)
        lines = lines if is_plain else lines.encode(errors=errors)
        check_size(lines, f"{name} has a line")
        yield lines


def check_size(content: bytes, subject: str) -> None:
    if len(content) >= MAX_LINE + _BLOCK:
        limit = f"{MAX_LINE >> 20} MiB"
    elif len(content) > MAX_VALUES and sum(map(content.count, b"{[,:")) > MAX_VALUES:
        limit = f"{MAX_VALUES:,} values"
    else:
        return
    raise LogError(f"{subject} of over {limit}: write a line per record, as jq -c '.[]' does")


def as_text(content: bytes) -> str:
    if content.isascii():
        return content.decode()
    from charset_normalizer import from_bytes

    usual = ["utf_8", "cp1252", "latin_1"]
    found = from_bytes(content, cp_isolation=usual, threshold=1e9, preemptive_behaviour=False)
    return str(found.best())
