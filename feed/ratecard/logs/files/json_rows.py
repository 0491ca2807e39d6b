"""Files of JSON: a value on each line, or an array, or indented objects one after another."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ratecard.errors import LogError
from ratecard.logs.files.opening import as_text, check_size
from ratecard.logs.records import Problem, Rows, decode

_BETWEEN = re.compile(r"[\s,\ufeff\x1a]*")
_decode_at = json.JSONDecoder(parse_float=Decimal).raw_decode


def json_line(number: int, line: bytes) -> Any:
    """Give the line's value or its Problem, or None if it is blank."""
    try:
        return decode(line)
    except (ValueError, RecursionError, ArithmeticError):
        # Files joined with `cat` keep their byte order marks; DOS ends a file with Ctrl-Z.
        text = as_text(line).strip("\ufeff\x1a \t\r\n")
    try:
        return json.loads(text, parse_float=Decimal) if text else None
    except (ValueError, RecursionError, ArithmeticError):
        return Problem(number, "unreadable line", "it is not one whole JSON value")


def json_document(blocks: Iterator[bytes], name: str) -> Rows:
    """Give each object, or each item of an array, with the line on which it starts."""
    text, place, line, counted, in_array = "", 0, 1, 0, False
    while True:
        place = _BETWEEN.match(text, place).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, place), place
        if text.startswith("[]"[in_array], place):
            place, in_array = place + 1, not in_array
            continue
        try:
            value, place = _decode_at(text, place)
        except json.JSONDecodeError as error:
            # A block ends with a line, so a value that only lacks its rest fails at the very end.
            if text[error.pos :].strip():
                at = line + text.count("\n", place, error.pos)
                raise LogError(f"{name}, line {at}: it is not valid JSON: {error.msg}") from None
        except (ValueError, RecursionError, ArithmeticError):
            raise LogError(f"{name}, line {line}: a value is too deep or too large") from None
        else:
            yield line, value
            continue
        begun = text[place:].encode()
        if not (more := _at_least(len(begun), blocks)):
            if begun or in_array:
                raise LogError(f"{name} is cut short: its JSON does not end")
            return
        check_size(begun + more, f"{name} has at line {line} a JSON value")
        text, place, counted = begun.decode() + as_text(more), 0, 0


def _at_least(size: int, blocks: Iterator[bytes]) -> bytes:
    """Doubling what is held keeps a long value from being parsed many times."""
    more = bytearray()
    for block in blocks:
        more += block
        if len(more) >= min(size, 1 << 23):
            break
    return bytes(more)
