"""The JSON Schema of each published file, as `<name>.schema.json` in this package."""

import json
from importlib.resources import files
from typing import Any

_SUFFIX = ".schema.json"
# The unit files have the shape of the token files, so their schemas are made from those.
_BY_UNIT = {"unit-prices": ("prices", "row"), "unit-history": ("history", "period")}


def schema_files() -> dict[str, bytes]:
    """Every schema, by file name."""
    found = {e.name: e.read_bytes() for e in files(__name__).iterdir() if e.name.endswith(_SUFFIX)}
    for name in _BY_UNIT:
        found[name + _SUFFIX] = (json.dumps(load_schema(name), indent=2) + "\n").encode()
    return dict(sorted(found.items()))


def load_schema(name: str) -> dict[str, Any]:
    if name in _BY_UNIT:
        return _for_units(name, *_BY_UNIT[name])
    schema: dict[str, Any] = json.loads(files(__name__).joinpath(name + _SUFFIX).read_bytes())
    return schema


def _for_units(name: str, like: str, holder: str) -> dict[str, Any]:
    """A unit price needs no input rate, and its variants may depend on options."""
    schema = load_schema(like)
    schema.pop("anyOf", None)
    schema["title"] = f"Ratecard {name}.json"
    schema["properties"] |= {"schema": {"const": f"ratecard-{name}/1"}, "unit": {"type": "string"}}
    parts = schema["$defs"]
    del parts[holder]["properties"]["rates"]["required"]
    parts["rates"]["description"] = "USD for what the name says. An unknown rate is absent."
    options = {"type": "object", "additionalProperties": {"type": "string"}, "minProperties": 1}
    parts["variant"]["properties"]["options"] = options
    parts["variant"]["anyOf"].append({"required": ["options"]})
    return schema
