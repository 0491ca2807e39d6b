"""Reading a source's JSON exactly, so that one malformed row costs that row only."""

import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from ratecard.model.observation import Finding, Problem, Remark, SourceError
from ratecard.text import without_secrets

T = TypeVar("T")
# Finite, and bounded so that scaling cannot overflow. The gates judge sign and size.
Amount = Annotated[Decimal, Field(gt=-(10**12), lt=10**12)]
_decimal = lru_cache(maxsize=1 << 14)(Decimal)


def read_json(body: bytes, shape: TypeAdapter[T]) -> T:
    """Decode a document with every fraction as a Decimal, and check its outer shape."""
    if body.lstrip()[:1] == b"<":
        raise SourceError("HTML where JSON was expected")
    try:
        document = json.loads(body, parse_float=_decimal, parse_constant=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise SourceError(f"invalid or cut-off JSON: {error}") from error
    if not document:
        raise SourceError("empty document")
    try:
        return shape.validate_python(document)
    except ValidationError as error:
        # An error page may repeat the request's URL, so nothing of it is quoted.
        raise SourceError(f"unexpected shape: {describe(error).partition(' (got ')[0]}") from None


def read_named_json(name: str, body: bytes, shape: TypeAdapter[T]) -> T:
    """Read one of several documents, saying which if it fails."""
    try:
        return read_json(body, shape)
    except SourceError as error:
        raise SourceError(f"{name}: {error}") from error


def describe(error: ValueError) -> str:
    """Say in one line which field is wrong, and how."""
    if not isinstance(error, ValidationError):
        return without_secrets(str(error))
    first = error.errors()[0]
    got = without_secrets(str(first["input"])).partition("?")[0]  # a URL may lack its host
    place = ".".join(map(str, first["loc"])) or "the value"
    return f"{place}: {first['msg'].lower()} (got {got:.40})"


def one_row(
    findings: Iterable[Finding], key: str, seller: str = "", name: str = ""
) -> Iterator[Finding]:
    """Run a row's reader (a generator), turning a ValueError into that row's Problem."""
    try:
        yield from list(findings)
    except ValueError as error:
        yield Problem(key, f"malformed: {describe(error)}", seller, name)


def unread_fields(key: str, fields: Iterable[str]) -> Iterator[Remark]:
    if names := sorted(fields):
        yield Remark(key, f"unread price fields: {', '.join(names)}")


def text_field(row: Any, field: str) -> str:
    """Get a field from a row that has not been validated yet, to name it in a report."""
    value = row.get(field) if isinstance(row, dict) else None
    return value if isinstance(value, str) else ""
