"""The JSON Schema of each published file, as `<name>.schema.json` in this package."""

import json
from importlib.resources import files
from typing import Any

_SUFFIX = ".schema.json"


def schema_files() -> dict[str, bytes]:
    """Every schema, by file name."""
    found = (entry for entry in files(__name__).iterdir() if entry.name.endswith(_SUFFIX))
    return {entry.name: entry.read_bytes() for entry in sorted(found, key=lambda e: e.name)}


def load_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(files(__name__).joinpath(name + _SUFFIX).read_bytes())
    return schema
