"""Files with a header and one record on each row."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from ratecard.errors import LogError
from ratecard.logs.files.opening import MAX_LINE, as_text
from ratecard.logs.records import Problem, Rows

_HEADER_WITHIN = 20
# Thousands, as a spreadsheet writes them. Where cells end in `;`, a comma is the decimal mark.
_GROUPED = re.compile(r"[1-9]\d{0,2}([, '’\u00a0\u202f]\d{3})+")
_GROUPED_IN_EUROPE = re.compile(r"(?![1-9]\d{0,2}\.000$)[1-9]\d{0,2}([. '’\u00a0\u202f]\d{3})+")


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: list[str]

    def count_in(self, cell: str) -> int | str | None:
        """Give a count, or else the text for its reader to judge."""
        cell = cell.strip()
        if (_GROUPED_IN_EUROPE if self.delimiter == ";" else _GROUPED).fullmatch(cell):
            cell = re.sub(r"\D", "", cell)
        return int(cell) if cell.isdecimal() and len(cell) < 20 else cell or None


def lines_of(blocks: Iterable[bytes]) -> Iterator[str]:
    return chain.from_iterable(io.StringIO(as_text(block), newline="") for block in blocks)


def find_header(
    lines: Iterator[str], name: str, fits: Callable[[list[str]], bool]
) -> Header | None:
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


def csv_rows(
    lines: Iterator[str], name: str, header: Header, is_count: Callable[[str], bool]
) -> Rows:
    """A count's cell becomes a number, or None if it is empty. Other cells stay text."""
    skipped, delimiter, columns = header
    if twice := {column for column in columns if column and columns.count(column) > 1}:
        raise LogError(f"{name}, line {skipped}: two columns are named {min(twice)}")
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    counted, width = list(filter(is_count, columns)), len(columns)
    first, last = columns[0], skipped
    while True:
        try:
            for cells in rows:
                number, last = last + 1, skipped + rows.line_num
                if len(cells) != width or not cells[0] or first in cells[0]:
                    if not "".join(cells).strip("\x1a \t") or _is_header_again(cells, columns):
                        continue
                    if len(cells) < width or "".join(cells[width:]).strip():
                        detail = f"it has {len(cells)} cells, and the header {width}"
                        yield number, Problem(number, "unreadable line", detail)
                        continue
                fields: dict[str, object] = dict(zip(columns, cells))  # noqa: B905
                for column in counted:
                    try:
                        fields[column] = int(fields[column])  # type: ignore[call-overload]
                    except ValueError:
                        fields[column] = header.count_in(str(fields[column]))
                yield number, fields
            return
        except csv.Error as error:
            number, last = last + 1, skipped + rows.line_num
            lost = f", up to line {last}" if last > number else ""
            yield number, Problem(number, "unreadable line", f"it is not valid CSV{lost}: {error}")


def _is_header_again(cells: list[str], columns: list[str]) -> bool:
    """Exports joined with `cat` repeat it. It is compared loosely, as columns may be renamed."""
    folded = [re.sub(r"[\W_]", "", cell.lower()) for cell in (*cells[: len(columns)], *columns)]
    return folded[: len(columns)] == folded[len(columns) :]
