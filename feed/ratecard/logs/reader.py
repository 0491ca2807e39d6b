"""Reading one log: its kind of file gives rows, and its format gives them meaning."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO

from ratecard.errors import LogError
from ratecard.logs import formats
from ratecard.logs.files import opening, parquet_rows
from ratecard.logs.files.csv_rows import csv_rows, find_header, lines_of
from ratecard.logs.files.json_document import json_document
from ratecard.logs.files.json_lines import json_lines
from ratecard.logs.formats.format import Format, may_hold_a_call
from ratecard.logs.records import Entry, Notice, Rows
from ratecard.model.price import Json

_ROWS_TO_CHOOSE_BY = 200
_MORE_PAGES = Notice("the last page of an export says that more follow; calls on them are missing")


class NoLog(LogError):
    """Nothing in the file looks like usage, so a folder may hold it beside its logs."""


def read_log(
    stream: BinaryIO, name: str, named: str | None, shared: Json, *, every_field: bool
) -> tuple[Format, Iterator[Entry]]:
    """Raise LogError, at once or while iterating, if the log as a whole cannot be read.

    `shared` is what formats remember from one file to the next.
    """
    binary = opening.unpacked(stream)
    asked = formats.named(named) if named else None
    if binary.peek(4).startswith(parquet_rows.MARK):
        return _read_rows(parquet_rows.parquet_rows(binary, name), name, asked, shared)
    rest = opening.blocks(binary, name)
    head = next(rest, b"")
    blocks, kind = chain([head], rest), opening.kind_of(head, name)
    if kind == "csv":
        return _read_csv(blocks, head, name, asked, shared)
    if kind == "json":
        return _read_rows(json_document(blocks, name), name, asked, shared)
    sample = _first(json_lines([head]))
    if sample and not _is_page(sample[0][1]) and (chosen := asked or formats.claiming(sample)):
        return chosen, chosen.read(
            json_lines(blocks, Any if every_field else chosen.needed), shared
        )
    return _read_rows(json_lines(blocks), name, asked, shared)


# What reading a file's bytes can raise, at any point.
UNREADABLE = (OSError, EOFError, zlib.error, UnicodeError)


def _first(rows: Rows) -> list[tuple[int, Any]]:
    return list(islice(rows, _ROWS_TO_CHOOSE_BY))


def _read_rows(
    rows: Rows, name: str, asked: Format | None, shared: Json
) -> tuple[Format, Iterator[Entry]]:
    rows, notices = iter(rows), list[Notice]()
    if (sample := _first(rows)) and _is_page(sample[0][1]):
        rows = _items(chain(sample, rows), notices)
        sample = _first(rows)
    chosen = asked or formats.claiming(sample) or formats.CALLS
    is_whole = 0 < len(sample) < _ROWS_TO_CHOOSE_BY
    if chosen is formats.CALLS and is_whole and not any(may_hold_a_call(f) for _, f in sample):
        raise NoLog(f"{name} is JSON with no model, usage or token count in it. {formats.ADVICE}")
    return chosen, chain(chosen.read(chain(sample, rows), shared), notices)


def _is_page(value: Any) -> bool:
    """An API lists records under `data`, where an embedding's response has its results too."""
    is_list = type(value) is dict and type(value.get("data")) is list
    return is_list and value.keys().isdisjoint(("usage", "model", "created"))


def _items(pages: Rows, notices: list[Notice]) -> Iterator[tuple[int, Any]]:
    for line, page in pages:
        notices[:] = [_MORE_PAGES] if _is_page(page) and page.get("has_more") else []
        yield from ((line, item) for item in (page["data"] if _is_page(page) else [page]))


def _read_csv(
    blocks: Iterable[bytes], head: bytes, name: str, asked: Format | None, shared: Json
) -> tuple[Format, Iterator[Entry]]:
    def format_of(columns: list[str]) -> Format | None:
        return formats.claiming_columns(columns, asked)

    lines = lines_of(blocks)
    header = find_header(lines, name, lambda columns: bool(format_of(columns)))
    if not (header and (chosen := format_of(header.columns))):
        first = opening.as_text(head[:200]).strip().partition("\n")[0].strip()
        raise (LogError if may_hold_a_call(first) else NoLog)(
            f"{name} is neither JSON Lines nor CSV with a header such as "
            f"model,input_tokens,output_tokens: it begins {first!r}. {formats.ADVICE}"
        )
    header = header._replace(columns=chosen.columns(header.columns))
    rows = csv_rows(lines, name, header, chosen.is_count)
    return chosen, (chosen.read_table or chosen.read)(rows, shared)
