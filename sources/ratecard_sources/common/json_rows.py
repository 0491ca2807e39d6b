"""Reading a source's JSON exactly, so that one malformed row costs that row only."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import Annotated, Any, TypeVar, cast

from pydantic import Field, TypeAdapter, ValidationError

from ratecard.model.money import ONE, scaled
from ratecard.model.observation import Finding, Problem, Remark, SourceError
from ratecard.model.price import Rates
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


def at(row: Any, *path: str) -> Any:
    """Follow field names into a row that has not been validated."""
    for name in path:
        row = row.get(name) if isinstance(row, dict) else None
    return row


def text_field(row: Any, *path: str) -> str:
    return value if isinstance(value := at(row, *path), str) else ""


def rates_in(fields: Fields, names: Mapping[str, str], factor: Decimal = ONE) -> Rates:
    """Rename the amounts that `names` knows, and scale them to the feed's unit."""
    stated = {name: fields[name] for name in names if fields.get(name) is not None}
    return {
        names[n]: scaled(amount, factor) for n, amount in AMOUNTS.validate_python(stated).items()
    }
