"""Files with a header and one record on each row, as spreadsheets and databases write them."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice
from typing import Any, NamedTuple

from ratecard.errors import LogError
from ratecard.logs.dates import EITHER_ORDER
from ratecard.logs.files.opening import MAX_LINE, as_text
from ratecard.logs.records import Problem, Rows
from ratecard.model.price import Json

_HEADER_WITHIN = 20
NULLS = frozenset(("NULL", "null", "\\N", "None", "NaN", "nan", "N/A", "n/a"))
_MONEY = re.compile(r"cost|amount|spend|price|charge|byok_usage", re.IGNORECASE)
# Thousands. Where cells end in `;`, a comma is the decimal mark, and 1.000 may be either.
_GROUPED = re.compile(r"[1-9]\d{0,2}([,\s'’]\d{3})+(\.\d+)?")
_GROUPED_IN_EUROPE = re.compile(r"(?!\d+\.000$)[1-9]\d{0,2}([.\s'’]\d{3})+(,\d+)?")
_DECIMAL_COMMA = re.compile(r"-?\$?\d+,\d+(E[+-]?\d+)?", re.IGNORECASE)
_SCIENTIFIC = re.compile(r"\d(\.\d{1,15})?E\+?\d\d?", re.IGNORECASE)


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


class Cells:
    """Makes the rows of one table into fields. Counts become numbers, and the rest stays text."""

    def __init__(self, columns: list[str], delimiter: str, is_count: Callable[[str], bool]) -> None:
        self._columns, self._is_european = columns, delimiter == ";"
        self._counts = list(filter(is_count, columns))
        self._amounts = [name for name in columns if _MONEY.search(name) and not is_count(name)]
        self._orders: set[bool] = set()  # whether the day came first, in the dates that showed it
        self._waiting: list[tuple[int, Json, bool]] = []

    def read(self, line: int, cells: list[str]) -> Iterator[tuple[int, Json, bool]]:
        """Give rows, each with whether a count was rounded.

        A row dated 01/08/2026 waits until another, such as 13/08/2026, shows the order.
        """
        row: Json = {
            name: "" if (text := cell.strip()) in NULLS else text
            for name, cell in zip(self._columns, cells, strict=True)
        }
        is_rounded = False
        for name in self._counts:
            if _SCIENTIFIC.fullmatch(text := self._number(row[name])):
                row[name] = Decimal(text)
                is_rounded |= row[name].as_tuple().exponent > 0
            else:
                row[name] = int(text) if text.isdecimal() and len(text) < 20 else text or None
        for name in self._amounts:
            row[name] = self._number(row[name], is_amount=True)
        dates = _dates_in(row)
        for first, second in ((int(date[1]), int(date[2])) for date in dates.values()):
            self._orders |= {first > 12} if max(first, second) > 12 else set()
        self._waiting.append((line, row, is_rounded))
        if not dates and len(self._waiting) == 1:
            yield self._waiting.pop()
        elif self._orders:
            yield from self.rest()

    def rest(self) -> Iterator[tuple[int, Json, bool]]:
        waiting, self._waiting = self._waiting, []
        for line, row, is_rounded in waiting:
            for name, date in _dates_in(row).items() if len(self._orders) == 1 else ():
                day, month = (date[1], date[2]) if True in self._orders else (date[2], date[1])
                row[name] = f"{date[3]}-{month:0>2}-{day:0>2}{row[name][date.end() :]}"
            yield line, row, is_rounded

    def _number(self, text: str, *, is_amount: bool = False) -> str:
        """Respell a number in the usual way, unless it could be two."""
        if self._is_european and _GROUPED_IN_EUROPE.fullmatch(text):
            if is_amount and re.fullmatch(r"\d+\.\d+", text):
                return text
            return re.sub(r"[^\d,]", "", text).replace(",", ".")
        if not self._is_european and _GROUPED.fullmatch(text):
            return re.sub(r"[^\d.]", "", text)
        return text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def _dates_in(row: Json) -> dict[str, Any]:
    cells = ((name, cell) for name, cell in row.items() if type(cell) is str and len(cell) < 40)
    return {name: date for name, cell in cells if (date := EITHER_ORDER.match(cell))}
