"""The shapes in `shapes.json`, and telling from its field names whose a usage is.

An entry there with `fields` is a shape, and any other is a group of fields that shapes share. In
either, an object holds the fields under a name, and `+` takes in other entries' fields.
"""

import json
import re
from collections.abc import Sequence
from functools import cache, lru_cache

from ratecard.errors import InvalidUsage
from ratecard.feedfile.bundled import package_path
from ratecard.model.price import Json
from ratecard.usage.adjustments import ADJUSTMENTS
from ratecard.usage.counts import COUNT_FIELDS, UNITS
from ratecard.usage.shape import NO_COUNT, QUANTITIES, Shape

with open(package_path("usage", "shapes.json"), "rb") as _file:  # noqa: PTH123
    _ENTRIES: dict[str, Json] = json.load(_file)
_ENTRIES["ratecard"]["fields"] |= {name: name.removesuffix("_tokens") for name in COUNT_FIELDS}
_ENTRIES["ratecard"]["fields"] |= {path: unit for unit in UNITS for path in (unit, f"units.{unit}")}

# Of two shapes that fit equally well, the earlier is taken.
NAMES = tuple(name for name, entry in _ENTRIES.items() if "fields" in entry)
_BESIDE_COUNTS = ("iterations", "inference_geo", "speed", "total_tokens")
_COUNT_NAME = r"(?i)tokens$|token.?count$|^cache.?(read|write|creation|d)s?$"


def fields_in(name: str) -> dict[str, str]:
    """Give the meanings of a shape's or a group's fields, by dotted path."""
    return _by_path(_ENTRIES[name].get("fields", _ENTRIES[name]))


def _by_path(table: Json) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name, value in table.items():
        if name == "+":
            for other in value:
                fields |= fields_in(other)
        elif isinstance(value, str):
            fields[name] = value
        else:
            fields |= {f"{name}.{path}": meaning for path, meaning in _by_path(value).items()}
    return fields


@cache
def named(name: str) -> Shape:
    if name not in NAMES:
        raise InvalidUsage(f"no usage shape is named {name!r}: choose one of {', '.join(NAMES)}")
    entry, fields = _ENTRIES[name], fields_in(name)
    if entry.get("also_in_snake_case"):
        fields |= {re.sub("(?=[A-Z])", "_", path).lower(): fields[path] for path in fields}
    given = {key: entry[key] for key in Shape._fields[2:] if key in entry}
    return Shape(name, fields, adjust=ADJUSTMENTS.get(name), **given)


def recognise(paths: Sequence[str]) -> Shape | None:
    """Of the shapes that have a mark among these paths, give the one that knows the most."""
    best, most = None, 0
    for shape in map(named, NAMES):
        if any(map(shape.is_marked, paths)):
            known = sum(bool(shape.meaning(path)) or shape.is_group(path) for path in paths)
            if known == len(paths):
                return shape
            if known > most:
                best, most = shape, known
    return best


def tables() -> Json:
    """Give every shape as plain data, for a client in another language."""
    data = ("name", "fields", "marks", "apart", "omits_zeros", "original")
    return {
        "no_count": NO_COUNT,
        "shapes": [{key: getattr(named(name), key) for key in data} for name in NAMES],
    }


@cache
def top_level_fields(*meanings: str) -> frozenset[str]:
    """Give the names that have one of these meanings in some shape, or else every count's."""
    return frozenset(
        path if name == "otel" else path.partition(".")[0]
        for name in NAMES
        if name != "opencode"  # Beside other fields, `input` and `output` are more often text.
        for path, meaning in named(name).fields.items()
        if meaning in (meanings or QUANTITIES) and not (meanings and "." in path and name != "otel")
    )


@lru_cache(maxsize=1024)
def is_usage_field(name: str) -> bool:
    """Tell a flat record's counts from its other fields, such as the request's `max_tokens`."""
    return (
        name in top_level_fields()
        or name in _BESIDE_COUNTS
        or bool(re.search(_COUNT_NAME, name) and not name.lower().startswith("max"))
    )
