"""A log format: how to know its rows, and how to read them."""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ratecard.errors import InvalidTime, InvalidUsage
from ratecard.identity.labs import lab_of
from ratecard.identity.sellers import seller_name
from ratecard.logs.dates import when
from ratecard.logs.records import Entry, Problem, Record
from ratecard.model.price import Json
from ratecard.usage.counts import Usage
from ratecard.usage.shape import Shape
from ratecard.usage.values import exact_number, is_nonzero_number

Read = Callable[[int, Json], Entry | Iterator[Entry]]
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
_NO_ID = re.compile(r"[\W0_]*|null|none|nil|n/?a|nan|unknown|undefined|\\n", re.IGNORECASE)
_TABLES = tomllib.loads(Path(__file__).with_name("tables.toml").read_text("utf-8"))


class Format(NamedTuple):
    name: str
    keys: tuple[str, ...]  # a row of this format has at least one of them
    claims: Callable[[Json], bool]  # given one row, or a table's columns with nothing in them
    start: Callable[[], Read]  # gives the reader of one file
    quick: Callable[[], Quick] | None = None  # for JSON lines


def guarded(read: Read, line: int, fields: Json) -> Iterator[Entry]:
    """Read a row, so that one which is at fault costs only itself."""
    try:
        found = read(line, fields)
        yield from found if isinstance(found, Iterator) else [found]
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
        # OpenTelemetry lists an attribute's name as its `key`.
        pairs = (
            [(value["key"], value["value"])] if value.keys() == {"key", "value"} else value.items()
        )
        for name, inner in pairs:
            yield from counts_in(inner, f"{path}.{name}".lstrip("."))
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


def is_true(value: object, name: str) -> bool:
    text = str(value).strip().lower()
    if text and text not in words("calls", "yes", "no"):
        raise InvalidUsage(f"{name} must be true or false")
    return text in words("calls", "yes")


def call(
    line: int,
    fields: Json,
    model: Any,
    usage: Usage,
    at: Any,
    *terms: Any,  # the seller, tier and region
    own: object = None,  # the call's id
    charge: Any = None,
) -> Record:
    if charge not in (None, ""):
        usage = usage._replace(charge=exact_number(charge, "the stated cost"))
    record = Record(line, model, usage, *when(at), *terms)
    # Local servers and tests reuse short ids, so those name one call only at one time.
    if not _NO_ID.fullmatch(own := str(own)):
        record.call_id = own if len(own) >= 16 else f"{own} {at}"
    record.fields = fields
    return record


def seller_of(provider: Any, model: Any) -> Any:
    """A model's own lab is also named for any host of it, so that name decides nothing."""
    is_lab = type(provider) is type(model) is str and seller_name(provider) == lab_of(model.lower())
    return None if is_lab else provider or None


@cache
def words(table: str, *names: str) -> tuple[str, ...]:
    """Give the names that `tables.toml` lists."""
    return tuple(word for name in names for word in _TABLES[table].get(name, "").split())


@cache
def by_word(table: str, name: str) -> dict[str, Any]:
    """Give the key that each word is listed under."""
    return {word: key for key, listed in _TABLES[table][name].items() for word in listed.split()}


def shape(table: str, adjust: Any = None) -> Shape:
    fields = dict.fromkeys(words(table, "labels", "others"), "free") | by_word(table, "counts")
    return Shape(f"{table} log", fields, apart=words(table, "apart"), adjust=adjust)
