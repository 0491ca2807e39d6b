"""Reading one log: its kind of file gives rows, and each row's format gives it meaning."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, starmap
from typing import Any, BinaryIO

from ratecard.errors import LogError
from ratecard.logs import formats, pages, records
from ratecard.logs.files import opening, parquet_rows
from ratecard.logs.files.csv_rows import Cells, csv_rows, find_header, is_blank_or_header, lines_of
from ratecard.logs.files.json_rows import json_document, json_line
from ratecard.logs.formats import flat_names
from ratecard.logs.formats.calls import Calls, from_table, is_total
from ratecard.logs.formats.format import Format, Quick, Read, guarded, unless_counted
from ratecard.logs.formats.plain_rows import quick_reader
from ratecard.logs.records import Charge, Entry, Pending, Problem, Record, Summary, shortened
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import with_note

_ROUNDED = Note("rounded_count", "a count such as 1.25E+04 was rounded, and is taken as written")
_COUNTS_IN_TEXT = re.compile(rb"\A[^\n]*(token|usage|model|prompt)|tokens\W{1,4}\d", re.IGNORECASE)


class Reader:
    """Reads one file. `wanted` names the fields that each record gets as its labels."""

    def __init__(self, name: str, log_format: str | None, wanted: tuple[str, ...]) -> None:
        self._name, self._wanted = name, wanted
        self._asked = log_format  # or the one that a table's header shows
        self._calls = Calls(name)
        self._plain = partial(quick_reader, self._calls, wanted=wanted)
        self._readers: dict[str, Read] = {}
        self._format: Format | None = None  # of the latest row
        self._used: dict[str, bool] = {}  # by format: whether it found a call
        self._skipped = Counter[str]()
        self._pages: list[Any] = []

    @property
    def has_calls(self) -> bool:
        return any(self._used.values()) or self._calls.tokens > 0

    def entries(self, stream: BinaryIO) -> Iterator[Entry]:
        """Raise LogError, at once or while iterating, if the log as a whole cannot be read."""
        binary = opening.unpacked(stream)
        if binary.peek(4).startswith(parquet_rows.MARK):
            return chain(self._rows(parquet_rows.parquet_rows(binary, self._name)), self._end())
        rest = opening.blocks(binary, self._name)
        head = next(rest, b"")
        blocks, kind = chain([head], rest), opening.kind_of(head, self._name)
        if kind == "json":
            return chain(self._rows(json_document(blocks, self._name)), self._end())
        found = self._table(blocks, head) if kind == "csv" else self._lines(blocks)
        return chain(found, self._end())

    def _end(self) -> Iterator[Entry]:
        yield from [pages.end_of(*self._pages)] if self._pages else ()
        used = [name for name in self._used if self._used[name]]
        yield Summary(" and ".join(used or [*self._used, formats.CALLS][:1]), self._skipped)

    def _rows(self, rows: records.Rows) -> Iterator[Entry]:
        return chain.from_iterable(starmap(self._row, rows))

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
            return one.quick() if one.quick and not self._wanted else None
        return self._plain(row, is_json=True) if type(row) is dict else None

    def _table(self, blocks: Iterator[bytes], head: bytes) -> Iterator[Entry]:
        lines = lines_of(blocks)
        if not (header := find_header(lines, _is_header)):
            raise (LogError if _COUNTS_IN_TEXT.search(head) else opening.NoLog)(
                f"{self._name} is neither JSON Lines nor CSV with a header such as "
                f"model,input_tokens,output_tokens. {formats.ADVICE}"
            )
        names = header.columns
        maker = formats.named(self._asked) if self._asked else _maker_of(names)
        self._asked = maker.name if maker else formats.CALLS
        columns = _lower_case(names) if maker else list(flat_names.usual_names(*names))
        cells = Cells(columns, header.delimiter, _is_makers_count if maker else flat_names.is_count)
        quick: Any = None
        may_be_plain = not maker
        for line, row in csv_rows(lines, self._name, header):
            if type(row) is Problem:
                yield row
            elif quick and (entry := quick(line, row)):
                yield entry
            elif not is_blank_or_header(row, names):
                # A column that holds JSON may hold counts or terms.
                may_be_plain &= not any(cell.startswith("{") for cell in row)
                quick = may_be_plain and self._plain(columns, is_json=False)
                for ready in cells.read(line, row):
                    yield from self._object(*ready, in_table=True)
        for ready in cells.rest():
            yield from self._object(*ready, in_table=True)

    def _row(self, line: int, row: Any) -> Iterator[Entry]:
        if pages.is_page(row):
            self._pages, row = [self._pages[0] if self._pages else row, row, line], row["data"]
        for item in row if type(row) is list else [row]:
            if type(item) is dict:
                yield from self._object(line, item)
            else:
                other = Problem(line, "unreadable line", "it is not a JSON object")
                yield item if type(item) is Problem else other

    def _object(
        self, line: int, row: Json, is_rounded: bool = False, *, in_table: bool = False
    ) -> Iterator[Entry]:
        for entry in guarded(partial(self._read, in_table), line, row):
            if isinstance(entry, str):
                self._skipped[entry] += 1
                continue
            inner = entry.entry if type(entry) is Pending else entry
            if isinstance(inner, Record | Charge):
                self._used[self._format.name if self._format else formats.CALLS] = True
                inner.labels = tuple(
                    records.field_of(inner.fields or row, path) for path in self._wanted
                )
                inner.fields = None
            if type(inner) is Record:
                noted = with_note(inner.usage, _ROUNDED) if is_rounded else inner.counts
                inner.counts = shortened(noted)
            yield entry

    def _read(self, in_table: bool, line: int, row: Json) -> Entry | Iterator[Entry]:
        if in_table and is_total(row):
            return "total"
        claimed = formats.claiming(row)
        if not (one := formats.named(self._asked) if self._asked else claimed):
            self._format = None
            return self._calls(line, from_table(row) if in_table else row)
        if one.name not in self._readers:
            self._readers[one.name], self._used[one.name] = one.start(), False
        self._format, found = one, guarded(self._readers[one.name], line, row)
        # A format that was forced on a row may not know where its counts are.
        instead: Entry = "no call" if one is claimed else unless_counted(line, row)
        return (instead if entry == "no call" else entry for entry in found)


def _lower_case(columns: list[str]) -> list[str]:
    return [re.sub(r"\s+", "_", column.lower()) for column in columns]


def _maker_of(columns: list[str]) -> Format | None:
    return formats.claiming(dict.fromkeys(_lower_case(columns)))


def _is_header(columns: list[str]) -> bool:
    layout = flat_names.layout_of(*columns)
    counts = {*layout.counts.values()} - {"requests", "speed"}
    return bool(counts or layout.usage or _maker_of(columns))


def _is_makers_count(column: str) -> bool:
    return "tokens" in column or column in ("num_model_requests", "web_search_count")
