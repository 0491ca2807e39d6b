"""Reading the values of a usage, whether it is a dict or an SDK's object."""

import re
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json

MAX_COUNT = 10**15
_MAX_PATH = 300
SCALARS = frozenset({int, str, float, bool, Decimal, type(None)})
_NO_OBJECTS = (list, tuple, Enum, str, int, float)


def shown(value: object) -> str:
    """Name a value for an error. Only figures are quoted, since anything else may be a prompt."""
    if isinstance(value, str):
        return repr(value) if re.fullmatch(r"[\d\s.,eE+%$-]{0,40}", value) else "text"
    if value is None or isinstance(value, int | float | Decimal):
        return f"{value!s:.40}"
    return "a list" if isinstance(value, list | tuple) else "an object"


def fields_of(value: Any) -> Json:
    """View a dict or an SDK's object as a dict, one level deep. Do not change the result."""
    if type(value) is dict:
        return value
    if hasattr(value, "__pydantic_extra__"):
        extra = value.__pydantic_extra__
        return {**value.__dict__, **extra} if extra else value.__dict__
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    if hasattr(value, "__dict__"):
        return dict(vars(value))
    raise InvalidUsage(f"expected a usage object or dict, not {shown(value)}")


def is_object(value: Any) -> bool:
    return _holds_fields(type(value))  # type: ignore[arg-type]


@lru_cache(maxsize=1024)
def _holds_fields(kind: type) -> bool:
    has_attributes = kind.__dictoffset__ != 0 and not issubclass(kind, _NO_OBJECTS)
    return has_attributes or issubclass(kind, Mapping)


def part(fields: Json, name: str) -> Json:
    """Give the object under a name, or an empty one."""
    value = fields.get(name)
    return fields_of(value) if value and is_object(value) else {}


def entries(fields: Json, name: str) -> list[Json]:
    """Give the objects in the list under a name."""
    if type(value := fields.get(name)) is not list:
        return []
    return [fields_of(entry) for entry in value if is_object(entry)]


def has_value(fields: Json) -> bool:
    """Tell whether anything in an object, at any depth, is neither zero nor empty."""
    return any(flatten(fields).values())


def flatten(fields: Json, prefix: str = "", into: Json | None = None) -> Json:
    """Give every value by its dotted path. Lists stay whole, unless they count by kind."""
    leaves = {} if into is None else into
    if len(prefix) > _MAX_PATH:
        raise InvalidUsage(f"the usage has an unexpected form: {prefix:.60}… is nested too deeply")
    for name, value in fields.items():
        path = f"{prefix}{name}"
        if value is None or type(value) in SCALARS:
            leaves[path] = value
        elif not _holds_fields(type(value)):  # type: ignore[arg-type]
            if not (type(value) is list and value and _flatten_breakdown(value, path, leaves)):
                leaves[path] = value.value if isinstance(value, Enum) else value
        elif inner := fields_of(value):
            flatten(inner, f"{path}.", leaves)
        else:  # Mistral's SDK has an empty object for a field that is not set.
            leaves[path] = value if type(value) is dict else None
    return leaves


def _flatten_breakdown(items: Any, path: str, leaves: Json) -> bool:
    """Spread a list of counts by kind, so that each has a path such as `details.audio.tokens`."""
    if not all(map(is_object, items)):
        return False
    rows = [fields_of(item) for item in items]
    labels = ("modality", "ttl", "type") if "count" in rows[0] else ("modality", "ttl")
    label = next((name for name in labels if any(name in row for row in rows)), None)
    if label is None:
        return False
    for row in rows:
        kind = row.get(label) or "modality_unspecified"
        prefix = f"{path}.{str(getattr(kind, 'value', kind)).lower()}."
        for name, value in flatten({k: v for k, v in row.items() if k != label}, prefix).items():
            if leaves.get(name):
                value = whole_number(leaves[name], name) + whole_number(value or 0, name)
            leaves[name] = value
    return True


def whole_number(value: Any, name: str) -> int:
    """Accept 12, 12.0 and "12", which is how data frames and protobuf write a count."""
    if type(value) is float and value.is_integer() and 0 <= value < MAX_COUNT:
        return int(value)
    try:
        # In text, 1.000 may be a thousand and 1.2E+06 has lost digits.
        whole = value.strip().removesuffix(".00").removesuffix(".0") if type(value) is str else None
        number = float(value if whole is None else int(whole))
        if number.is_integer() and 0 <= number < MAX_COUNT and not isinstance(value, bool):
            return int(number)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidUsage(f"{name} must be a whole number from 0 to 10^15, not {shown(value)}")


def decimal_of(value: object) -> Decimal | None:
    """Read a number of 0 or more by the digits that were written, not by a float's binary value."""
    try:
        number = Decimal(str(value))
    except (ArithmeticError, ValueError):
        return None
    return number if number.is_finite() and number >= 0 else None


def exact_number(value: Any, name: str) -> Decimal:
    if (number := decimal_of(value)) is None or number >= MAX_COUNT or number.adjusted() <= -30:
        raise InvalidUsage(f"{name} must be a number from 0 to 10^15, not {shown(value)}")
    return number


def is_nonzero_number(value: Any) -> bool:
    try:
        return bool(Decimal(str(value).replace(",", "")))
    except (ArithmeticError, ValueError):
        return False
