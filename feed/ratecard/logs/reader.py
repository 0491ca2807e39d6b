"""Opening a log: a file or a stream, gzipped or not, JSON Lines or CSV."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, BinaryIO

from ratecard.errors import LogError
from ratecard.logs.csv_rows import read_csv
from ratecard.logs.json_lines import read_json_lines
from ratecard.logs.records import Problem, Record

MAX_LINE = 64 * 1024 * 1024
_BLOCK = 1 << 18


def read_log(stream: BinaryIO, name: str) -> Iterator[Record | Problem]:
    """Give a Record or a Problem for each line that is not blank, in constant memory.

    Raises LogError, at once or while iterating, if the log as a whole cannot be read.
    """
    blocks = _blocks(stream, name)
    first = next(blocks, [])
    lines = chain(first, chain.from_iterable(blocks))
    starts = [text.lstrip()[:1] for text in first[:20] if not text.isspace()]
    if starts[:1] == ["["] and not "".join(first[:1]).rstrip().endswith('"'):
        raise LogError(f"{name} is one JSON array; write a line per record with: jq -c '.[]'")
    if not starts or "{" in starts[:2] or name.removesuffix(".gz").endswith((".jsonl", ".ndjson")):
        return read_json_lines(lines)
    return read_csv(lines, name)


def _blocks(stream: Any, name: str) -> Iterator[list[str]]:
    """Read whole lines, many at a time, so that the limit on a line costs nothing per line."""
    try:
        binary: Any = io.BufferedReader(stream, _BLOCK)
        if binary.peek(2).startswith(b"\x1f\x8b"):
            binary = gzip.GzipFile(fileobj=binary)
        encoding = json.detect_encoding(binary.peek(4)[:4])
        text = io.TextIOWrapper(binary, encoding, errors="backslashreplace")
        for block in iter(partial(text.read, _BLOCK), ""):
            rest = text.readline(MAX_LINE)
            if len(rest) == MAX_LINE:
                raise LogError(f"{name} has a line of over {MAX_LINE:,} characters")
            yield io.StringIO(block + rest).readlines()
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise LogError(f"cannot read {name}: {error}") from error
