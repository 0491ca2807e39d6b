"""Logs with one JSON object on each line."""

import json
from collections.abc import Iterable, Iterator

from ratecard.logs.records import Problem, Record, read_record

_decode = json.JSONDecoder().raw_decode


def read_json_lines(lines: Iterable[str]) -> Iterator[Record | Problem]:
    for number, text in enumerate(lines, 1):
        # `json.loads` spends a third of its time on the white space around a line.
        try:
            fields, end = _decode(text)
            clean = end == len(text) - 1 and text[end] == "\n"
        except (ValueError, RecursionError):
            clean = False
        if not clean:
            # Files joined with `cat` keep their byte order marks; DOS ends a file with Ctrl-Z.
            if not (text := text.strip("\ufeff\x1a \t\r\n")):
                continue
            try:
                fields = json.loads(text)
            except (ValueError, RecursionError):
                yield Problem(number, "unreadable line", "it is not one whole JSON value")
                continue
        yield read_record(number, fields)
