"""Reading a source's JSON exactly, and saying what is wrong with it."""

import json
from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError

from ratecard.model.observation import SourceError
from ratecard.text import without_secrets

T = TypeVar("T")
Fields = dict[str, Any]
# Finite, and bounded so that scaling cannot overflow. The gates judge sign and size.
Amount = Annotated[Decimal, Field(gt=-(10**12), lt=10**12)]
AMOUNTS = TypeAdapter(dict[str, Amount])
_decimal = lru_cache(maxsize=1 << 14)(Decimal)
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def checked(value: object, shape: type[T]) -> T:
    """Give a value as a type, or raise ValueError."""
    return cast(T, _adapter(shape).validate_python(value))


def read_json(body: bytes, shape: type[T], name: str = "") -> T:
    """Decode with every fraction as a Decimal. `name` tells one of several documents."""
    place = name and f"{name}: "
    if body.lstrip()[:1] == b"<":
        raise SourceError(f"{place}HTML where JSON was expected")
    try:
        document = json.loads(body, parse_float=_decimal, parse_constant=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise SourceError(f"{place}invalid or cut-off JSON: {error}") from error
    if not document:
        raise SourceError(f"{place}empty document")
    try:
        return checked(document, shape)
    except ValidationError as error:
        # An error page may repeat the request's URL, so nothing of it is quoted.
        flaw = describe(error).partition(" (got ")[0]
        raise SourceError(f"{place}unexpected shape: {flaw}") from None


def describe(error: ValueError) -> str:
    """Say in one line which field is wrong, and how."""
    if not isinstance(error, ValidationError):
        return without_secrets(str(error))
    first = error.errors()[0]
    got = without_secrets(str(first["input"])).partition("?")[0]  # a URL may lack its host
    place = ".".join(map(str, first["loc"])) or "the value"
    return f"{place}: {first['msg'].lower()} (got {got:.40})"


def at(row: Any, *path: str) -> Any:
    """Follow field names into a row that has not been validated."""
    for name in path:
        row = row.get(name) if isinstance(row, dict) else None
    return row


def text_field(row: Any, *path: str) -> str:
    return value if isinstance(value := at(row, *path), str) else ""
