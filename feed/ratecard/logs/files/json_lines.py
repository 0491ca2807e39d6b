"""Files with one JSON value on each line."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

import msgspec

from ratecard.logs.files.opening import as_text
from ratecard.logs.records import Problem, Rows


def json_lines(blocks: Iterable[bytes], needed: Any = Any) -> Rows:
    """`needed` is a TypedDict of the fields to decode. Skipping the rest saves most of the time."""
    return chain.from_iterable(_by_block(blocks, msgspec.json.Decoder(needed, float_hook=Decimal)))


def _by_block(blocks: Iterable[bytes], decoder: "msgspec.json.Decoder[Any]") -> Iterator[Rows]:
    first = 1
    for block in blocks:
        count = block.count(b"\n") + (not block.endswith(b"\n"))
        try:
            values = decoder.decode_lines(block)
        except (ValueError, RecursionError):
            values = []
        # A blank line would put the numbers out of step.
        is_sound = len(values) == count
        yield enumerate(values, first) if is_sound else _one_by_one(block.split(b"\n"), first)
        first += count


def _one_by_one(lines: list[bytes], first: int) -> Rows:
    for number, line in enumerate(lines, first):
        # Files joined with `cat` keep their byte order marks; DOS ends a file with Ctrl-Z.
        if text := as_text(line).strip("\ufeff\x1a \t\r"):
            try:
                yield number, json.loads(text, parse_float=Decimal)
            except (ValueError, RecursionError):
                yield number, Problem(number, "unreadable line", "it is not one whole JSON value")
