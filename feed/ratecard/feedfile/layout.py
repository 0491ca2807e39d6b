"""The one way our JSON files are written: one row per line, so a change is one line of a diff."""

import json
from collections.abc import Callable, Mapping
from typing import Any

compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def dump_lines(document: Mapping[str, Any], encode: Callable[[Any], str] = compact) -> bytes:
    """Put each top-level field on a line, and each entry of a table of rows on its own, sorted.

    `models` comes last and no line is indented, so a reader finds a row by searching from
    `\\n"models":{` for `\\n"<id>":` and parses that line alone. `encode` may be a
    faster equal of `compact`.
    """
    names = sorted(document, key=lambda name: name == "models")
    fields = ",\n".join(f"{compact(name)}:{_field(document[name], encode)}" for name in names)
    return f"{{\n{fields}\n}}\n".encode("ascii")


def _field(value: Any, encode: Callable[[Any], str]) -> str:
    if value and isinstance(value, list) and isinstance(value[0], dict):
        return "[\n" + ",\n".join(map(encode, value)) + "\n]"
    is_table = value and isinstance(value, dict)
    if not (is_table and all(isinstance(row, dict | list) for row in value.values())):
        return compact(value)
    lines = ",\n".join(f"{compact(key)}:{encode(value[key])}" for key in sorted(value))
    return f"{{\n{lines}\n}}"
