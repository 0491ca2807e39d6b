"""A log format: how to know it, and how to read its rows."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ratecard.errors import InvalidTime, InvalidUsage
from ratecard.logs.records import Entry, Problem, Rows, encode
from ratecard.model.price import Json
from ratecard.usage.counts import Usage
from ratecard.usage.values import exact_number

Reader = Callable[[Rows, Json], Iterator[Entry]]
_CALL_WORDS = re.compile(rb"token|usage|model|prompt|completion", re.IGNORECASE)


def lower_case(columns: list[str]) -> list[str]:
    return [re.sub(r"\s+", "_", column.lower()) for column in columns]


class Format(NamedTuple):
    name: str
    claims: Callable[[Json], bool]  # given one row, or a table's columns with nothing in them
    read: Reader
    needed: Any = Any  # a TypedDict of the only fields that `read` looks at
    read_table: Reader | None = None  # if a CSV's rows are read another way
    columns: Callable[[list[str]], list[str]] = lower_case
    is_count: Callable[[str], bool] = lambda column: "tokens" in column


def each(rows: Rows, read: Callable[[int, Json], Iterable[Entry]]) -> Iterator[Entry]:
    """Read every row, so that one which is at fault costs only itself."""
    for line, fields in rows:
        if type(fields) is not dict:
            yield not_an_object(line, fields)
            continue
        try:
            yield from read(line, fields)
        except MISREAD as error:
            yield problem(line, error)


def row_by_row(read: Callable[[int, Json], Entry]) -> Reader:
    return lambda rows, _: each(rows, lambda line, fields: (read(line, fields),))


MISREAD = (
    InvalidUsage,
    InvalidTime,
    ValueError,
    TypeError,
    KeyError,
    AttributeError,
    RecursionError,
)


def problem(line: int, error: Exception) -> Problem:
    if isinstance(error, InvalidTime):
        return Problem(line, "invalid time", str(error))
    if isinstance(error, InvalidUsage):
        return Problem(line, "invalid usage", str(error))
    what = (
        f"it has no {error}"
        if isinstance(error, KeyError)
        else f"a field has an unexpected form ({error})"
    )
    return Problem(line, "unreadable line", f"{what:.200}")


def not_an_object(line: int, value: object) -> Problem:
    is_told = isinstance(value, Problem)
    return value if is_told else Problem(line, "unreadable line", "it is not a JSON object")  # type: ignore[return-value]


def may_hold_a_call(value: object) -> bool:
    return isinstance(value, Problem) or _CALL_WORDS.search(encode(value)) is not None


def with_charge(counts: Usage, amount: Any, name: str) -> Usage:
    return counts if amount in (None, "") else counts._replace(charge=exact_number(amount, name))
