"""Reading one log: its kind of file gives rows, and each row's format gives it meaning."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from ratecard.errors import LogError
from ratecard.logs import formats, pages
from ratecard.logs.files import opening, parquet_rows
from ratecard.logs.files.cells import Cells
from ratecard.logs.files.csv_rows import csv_rows, find_header, is_blank_or_header, lines_of
from ratecard.logs.files.json_rows import json_document, json_line
from ratecard.logs.formats import flat_names
from ratecard.logs.formats.calls import Calls, from_table, is_total
from ratecard.logs.formats.format import Format, Quick, Read, guarded, unless_counted
from ratecard.logs.formats.plain_rows import quick_reader
from ratecard.logs.records import SHORT, Charge, Entry, Pending, Problem, Record, Summary, field_of
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import Usage, with_note

_NOTHING_MORE = Usage()[SHORT:]
_ROUNDED = Note(
    "rounded_count",
    "a count such as 1.25E+04 was rounded by a spreadsheet, and is taken as written",
)
_COUNTS_IN_TEXT = re.compile(rb"\A[^\n]*(token|usage|model|prompt)|tokens\W{1,4}\d", re.IGNORECASE)


class Reader:
    """Reads one file. `wanted` names the fields that each record gets as its labels."""

    def __init__(self, name: str, log_format: str | None, wanted: tuple[str, ...]) -> None:
        self._name, self._wanted = name, wanted
        self._is_asked, self._asked = bool(log_format), log_format and formats.named(log_format)
        self._calls = Calls(name)
        self._readers: dict[str, Read] = {formats.CALLS: self._calls}
        self._quick: dict[str, Quick] = {}
        self._format: Format | None = None  # of the latest row
        self._used: dict[str, bool] = {}  # by format: whether it found a call
        self._skipped = Counter[str]()
        self._pages: list[Any] = []

    @property
    def has_calls(self) -> bool:
        return any(self._used.values()) or self._calls.tokens > 0

    def entries(self, stream: BinaryIO) -> Iterator[Entry]:
        """Raise LogError, while iterating, if the log as a whole cannot be read."""
        binary = opening.unpacked(stream)
        if binary.peek(4).startswith(parquet_rows.MARK):
            for line, row in parquet_rows.parquet_rows(binary, self._name):
                yield from self._row(line, row)
        else:
            rest = opening.blocks(binary, self._name)
            head = next(rest, b"")
            blocks, kind = chain([head], rest), opening.kind_of(head, self._name)
            if kind == "json":
                for line, row in json_document(blocks, self._name):
                    yield from self._row(line, row)
            else:
                yield from self._table(blocks, head) if kind == "csv" else self._lines(blocks)
        if self._pages:
            yield pages.end_of(*self._pages)
        used = [name for name in self._used if self._used[name]]
        makers = [name for name in self._used if name != formats.CALLS]
        yield Summary(" and ".join(used or makers[:1] or [formats.CALLS]), self._skipped)

    def _lines(self, blocks: Iterator[bytes]) -> Iterator[Entry]:
        quick, skipped = None, self._skipped
        for line, content in enumerate(chain.from_iterable(map(io.BytesIO, blocks)), 1):
            if quick and (entry := quick(line, content)):
                if type(entry) is str:
                    skipped[entry] += 1
                else:
                    yield entry
            elif (row := json_line(line, content)) is not None:
                yield from self._row(line, row)
                quick = self._quick_after(row)

    def _quick_after(self, row: Any) -> Quick | None:
        """The next line is most likely like this one."""
        if one := self._format:
            if one.quick and not self._wanted and one.name not in self._quick:
                self._quick[one.name] = one.quick()
            return self._quick.get(one.name)
        is_own = type(row) is dict and not self._asked
        return quick_reader(self._calls, row, self._wanted, is_json=True) if is_own else None

    def _table(self, blocks: Iterator[bytes], head: bytes) -> Iterator[Entry]:
        lines = lines_of(blocks)
        if not (header := find_header(lines, _is_header)):
            raise (LogError if _COUNTS_IN_TEXT.search(head) else opening.NoLog)(
                f"{self._name} is neither JSON Lines nor CSV with a header such as "
                f"model,input_tokens,output_tokens. {formats.ADVICE}"
            )
        maker = self._asked if self._is_asked else _maker_of(header.columns)
        columns = (
            _lower_case(header.columns) if maker else list(flat_names.usual_names(*header.columns))
        )
        cells = Cells(columns, header.delimiter, _is_makers_count if maker else flat_names.is_count)
        quick = None if maker else quick_reader(self._calls, columns, self._wanted, is_json=False)
        self._is_asked, self._asked = True, maker
        for line, row in csv_rows(lines, self._name, header):
            if type(row) is Problem:
                yield row
            elif quick and (entry := quick(line, row)):
                yield entry
            elif not is_blank_or_header(row, header.columns):
                for ready in cells.read(line, row):
                    yield from self._table_row(*ready)
        for ready in cells.rest():
            yield from self._table_row(*ready)

    def _table_row(self, line: int, row: Json, is_rounded: bool) -> Iterator[Entry]:
        if is_total(row):
            self._skipped["total"] += 1
            return
        try:
            row = row if self._asked else from_table(row)
        except (ValueError, TypeError, RecursionError):
            yield Problem(line, "invalid usage", "the usage cell is not a JSON object")
            return
        for entry in self._row(line, row):
            inner = entry.entry if type(entry) is Pending else entry
            if is_rounded and type(inner) is Record:
                inner.counts = with_note(inner.usage, _ROUNDED)
            yield entry

    def _row(self, line: int, row: Any) -> Iterator[Entry]:
        if pages.is_page(row):
            self._pages = [self._pages[0] if self._pages else row, row, line]
        for item in row["data"] if pages.is_page(row) else row if type(row) is list else [row]:
            if type(item) is dict:
                yield from self._object(line, item)
            elif type(item) is Problem:
                yield item
            else:
                yield Problem(line, "unreadable line", "it is not a JSON object")

    def _object(self, line: int, row: Json) -> Iterator[Entry]:
        try:
            claimed = formats.claiming(row)
        except (ValueError, TypeError, RecursionError):
            claimed = None
        one = self._format = (self._asked or None) if self._is_asked else claimed
        name = one.name if one else formats.CALLS
        if one and name not in self._readers:
            self._readers[name] = one.start()
        self._used.setdefault(name, False)
        for entry in guarded(self._readers[name], line, row):
            if entry == "no call" and one and one is not claimed:
                entry = unless_counted(line, row)
            if isinstance(entry, str):
                self._skipped[entry] += 1
                continue
            inner = entry.entry if type(entry) is Pending else entry
            if isinstance(inner, Record | Charge):
                self._used[name] = True
                inner.labels = tuple(field_of(inner.fields or row, path) for path in self._wanted)
                inner.fields = None
            if type(inner) is Record and inner.counts[SHORT:] == _NOTHING_MORE:
                inner.counts = inner.counts[:SHORT]
            yield entry


def _lower_case(columns: list[str]) -> list[str]:
    return [re.sub(r"\s+", "_", column.lower()) for column in columns]


def _maker_of(columns: list[str]) -> Format | None:
    return formats.claiming(dict.fromkeys(_lower_case(columns)))


def _is_header(columns: list[str]) -> bool:
    layout = flat_names.layout_of(*columns)
    return bool(
        _maker_of(columns) or layout.usage or {*layout.counts.values()} - {"requests", "speed"}
    )


def _is_makers_count(column: str) -> bool:
    return "tokens" in column or column in ("num_model_requests", "web_search_count")
