"""Files with a header and one record on each row."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ratecard.errors import LogError
from ratecard.logs.files.opening import MAX_LINE, as_text
from ratecard.logs.records import Problem, Rows

_HEADER_WITHIN = 20


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]


def lines_of(blocks: Iterable[bytes]) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(as_text(block), newline="") for block in blocks)


def find_header(lines: Iterator[str], fits: Callable[[list[str]], bool]) -> Header | None:
    """A title may stand above the header."""
    for number, text in enumerate(islice(lines, _HEADER_WITHIN), 1):
        line = [text[:65536].strip("\ufeff\r\n")]
        splits = [
            (next(csv.reader(line, delimiter=delimiter, skipinitialspace=True), []), delimiter)
            for delimiter in ",;\t|"
        ]
        # Under the wrong delimiter, the whole header could pass for one count's name.
        cells, delimiter = max(splits, key=lambda split: len(split[0]))
        if fits(columns := [cell.strip() for cell in cells]):
            while not columns[-1]:
                columns.pop()
            return Header(number, delimiter, columns)
    return None


def csv_rows(lines: Iterator[str], name: str, header: Header) -> Rows:
    """Give each row's cells, one for each column."""
    skipped, delimiter, columns = header
    if twice := {column for column in columns if column and columns.count(column) > 1}:
        raise LogError(f"{name}, line {skipped}: two columns are named {min(twice)}")
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    width, last = len(columns), skipped
    while True:
        try:
            for cells in rows:
                number, last = last + 1, skipped + rows.line_num
                if len(cells) == width:
                    yield number, cells
                elif len(cells) > width and not "".join(cells[width:]).strip():
                    yield number, cells[:width]
                elif "".join(cells).strip("\x1a \t"):
                    detail = f"it has {len(cells)} cells, and the header {width}"
                    yield number, Problem(number, "unreadable line", detail)
            return
        except csv.Error as error:
            number, last = last + 1, skipped + rows.line_num
            lost = f", up to line {last}" if last > number else ""
            yield number, Problem(number, "unreadable line", f"it is not valid CSV{lost}: {error}")


def is_blank_or_header(cells: list[str], columns: list[str]) -> bool:
    """Exports joined with `cat` repeat their header."""
    is_header = [cell.strip("\ufeff \t") for cell in cells[1:]] == columns[1:] != []
    return is_header or not "".join(cells).strip("\x1a \t")
