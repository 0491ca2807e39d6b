"""A log format: how to know its rows, and how to read them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ratecard.errors import InvalidTime, InvalidUsage
from ratecard.identity.labs import lab_of
from ratecard.identity.sellers import seller_name
from ratecard.logs.records import Entry, Problem
from ratecard.model.price import Json
from ratecard.usage.counts import Usage
from ratecard.usage.values import exact_number, is_nonzero_number

Read = Callable[[int, Json], Iterable[Entry]]
# Reads an ordinary line from its bytes or cells, or gives None to have it read in full.
Quick = Callable[[int, Any], Entry | None]

MISREAD = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)
_COUNT_NAME = re.compile(
    r"(input|output|prompt|completion|total|cache|thought|reasoning)[\w.]*tok"
    r"|tok\w*[._](in|out|prompt|completion|cache|count|total)|token_?count|usage\w*\.|tokens(\.|$)",
    re.IGNORECASE,
)
_NO_COUNT_NAME = re.compile(
    r"max|limit|budget|window|remaining|cost|price|per_?sec|_ms$|time|rate|pre_?tok", re.IGNORECASE
)
_YES = frozenset(
    ("true", "t", "yes", "y", "1", "1.0", "x", "wahr", "ja", "vrai", "oui", "si", "sí")
)
_YES |= {"verdadero", "verdadeiro", "vero", "waar", "batch"}
_NO = frozenset(("false", "f", "no", "n", "0", "0.0", "", "none", "-", "falsch", "nein", "faux"))
_NO |= {"non", "falso", "onwaar"}
_NO_ID = re.compile(r"[\W0_]*|null|none|nil|n/?a|nan|unknown|undefined|\\n", re.IGNORECASE)


def lower_case(columns: list[str]) -> list[str]:
    return [re.sub(r"\s+", "_", column.lower()) for column in columns]


class Format(NamedTuple):
    name: str
    keys: tuple[str, ...]  # a row of this format has at least one of them
    claims: Callable[[Json], bool]  # given one row, or a table's columns with nothing in them
    start: Callable[[], Read]  # gives the reader of one file
    quick: Callable[[], Quick] | None = None  # for JSON lines


def row_by_row(read: Callable[[int, Json], Entry]) -> Callable[[], Read]:
    return lambda: lambda line, fields: (read(line, fields),)


def guarded(read: Read, line: int, fields: Json) -> Iterator[Entry]:
    """Read a row, so that one which is at fault costs only itself."""
    try:
        yield from read(line, fields)
    except InvalidTime as error:
        yield Problem(line, "invalid time", str(error))
    except InvalidUsage as error:
        yield Problem(line, "invalid usage", str(error))
    except KeyError as error:
        yield Problem(line, "unreadable line", f"it has no {error!s:.100}")
    except MISREAD:  # Python's own message could quote a prompt.
        yield Problem(line, "unreadable line", "a field has an unexpected form")


def counts_in(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Find the numbers, at any depth, whose names say that they count tokens."""
    if type(value) is dict:
        for name, inner in value.items():
            yield from counts_in(inner, f"{path}.{name}" if path else name)
    elif type(value) is list:
        for inner in value:
            yield from counts_in(inner, path)
    elif value and _COUNT_NAME.search(path[-200:]) and is_nonzero_number(value):
        yield from [] if _NO_COUNT_NAME.search(path.rpartition(".")[2]) else [(path, value)]


def unless_counted(line: int, fields: Json, otherwise: Entry = "no call") -> Entry:
    """Pass a row over, unless it holds a count that nothing has read."""
    for path, _ in counts_in(fields):
        return Problem(line, "invalid usage", f"cannot tell how {path:.100} is billed")
    return otherwise


def with_charge(usage: Usage, amount: Any, name: str) -> Usage:
    return usage if amount in (None, "") else usage._replace(charge=exact_number(amount, name))


def is_true(value: object, name: str) -> bool:
    text = str(value).strip().lower()
    if text not in _YES and text not in _NO:
        raise InvalidUsage(f"{name} must be true or false")
    return text in _YES


def call_id(given: object, at: object) -> str | None:
    """Local servers and tests reuse short ids, so those name one call only at one time."""
    if _NO_ID.fullmatch(text := str(given)):
        return None
    return text if len(text) >= 16 else f"{text} {at}"


def seller_of(provider: Any, model: Any) -> Any:
    """A model's own lab is also named for any host of it, so that name decides nothing."""
    is_lab = type(provider) is type(model) is str and seller_name(provider) == lab_of(model.lower())
    return None if is_lab else provider or None
