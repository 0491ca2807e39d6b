"""Logs with a header and one call on each row."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import islice

from ratecard.errors import LogError
from ratecard.logs.records import MODEL_KEYS, TIME_KEYS, Problem, Record, read_record
from ratecard.model.price import Json
from ratecard.usage.shapes import INPUT_FIELDS, OUTPUT_FIELDS, USAGE_FIELDS

_HEADER_WITHIN = 20


def _folded(name: str) -> str:
    return re.sub(r"[^a-z0-9.]", "", name.lower())


_KNOWN = (*USAGE_FIELDS, *MODEL_KEYS, *TIME_KEYS, "usage", "seller", "tier", "region")
# Sorted, so that a loose spelling such as `Input Tokens` gets the snake_case name.
_COLUMNS = {_folded(name): name for name in sorted(_KNOWN)}


def _column(heading: str) -> str:
    heading = heading.strip()
    return heading if heading in _KNOWN else _COLUMNS.get(_folded(heading), heading)


def read_csv(lines: Iterator[str], name: str) -> Iterator[Record | Problem]:
    skipped, delimiter, columns = _find_header(lines, name)
    nested = [column for column in columns if column == "usage" or column.startswith("usage.")]
    counted = [column for column in columns if column in USAGE_FIELDS]
    needed = [c for c in columns if c.removeprefix("usage.") in INPUT_FIELDS + OUTPUT_FIELDS]
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number = skipped + rows.line_num + 1
        try:
            cells = list(map(str.strip, next(rows)))
        except StopIteration:
            return
        except csv.Error as error:
            yield Problem(number, "unreadable line", f"it is not valid CSV: {error}")
            continue
        if not any(cells) or cells == ["\x1a"]:
            continue
        if len(cells) < len(columns) or any(cells[len(columns) :]):
            detail = f"it has {len(cells)} cells, and the header {len(columns)}"
            yield Problem(number, "unreadable line", detail)
            continue
        fields: Json = {key: cell for key, cell in zip(columns, cells, strict=False) if cell}
        for column in counted:
            if (cell := fields.get(column, "")).isdecimal() and len(cell) < 20:
                fields[column] = int(cell)
        for column in needed:
            fields.setdefault(column, None)
        try:
            _nest_usage(fields, nested)
        except (ValueError, TypeError, AttributeError, RecursionError):
            yield Problem(number, "invalid usage", "the usage cell is not a JSON object")
            continue
        yield read_record(number, fields)


def _find_header(lines: Iterator[str], name: str) -> tuple[int, str, list[str]]:
    """Give the header's line, the delimiter and the columns. A title may stand above them."""
    for number, text in enumerate(islice(lines, _HEADER_WITHIN), 1):
        for delimiter in ",;\t|":
            cells = next(csv.reader([text[:65536]], delimiter=delimiter, skipinitialspace=True), [])
            columns = [_column(cell) for cell in cells]
            if any(c in USAGE_FIELDS or c.partition(".")[0] == "usage" for c in columns):
                while not columns[-1]:
                    columns.pop()
                if twice := {c for c in columns if c and columns.count(c) > 1}:
                    raise LogError(f"{name}, line {number}: two columns are named {min(twice)}")
                return number, delimiter, columns
    raise LogError(
        f"{name} is neither JSON Lines nor CSV with a header such as "
        "model,input_tokens,output_tokens"
    )


def _nest_usage(fields: Json, columns: list[str]) -> None:
    """Rebuild the usage from a cell of JSON, or from columns such as `usage.input_tokens`."""
    for column in columns:
        if column == "usage" and type(fields.get(column)) is str:
            fields[column] = json.loads(fields[column])
        elif column != "usage" and column in fields:
            *path, last = column.split(".")
            holder = fields
            for name in path:
                holder = holder.setdefault(name, {})
            holder[last] = fields.pop(column)
