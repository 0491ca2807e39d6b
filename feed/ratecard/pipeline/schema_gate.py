"""Check a document against its JSON Schema, quickly enough to do so on every build."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator

from ratecard.price import Json
from ratecard_schema import load_schema

_NESTED = ("$ref", "$defs", "properties", "additionalProperties", "items")


def schema_faults(document: Any, name: str) -> Iterator[str]:
    schema = load_schema(name)
    if not _all_valid([document], schema, schema["$defs"]):
        for error in _validator(schema).iter_errors(document):
            place = " > ".join(map(str, error.absolute_path)) or "the file"
            yield f"schema: {place}: {error.message[:200]}"


def _validator(schema: Json) -> Draft202012Validator:
    return Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)


def _all_valid(values: list[Any], schema: Json, definitions: Json) -> bool:
    """Validate column by column, each distinct value once.

    Rows repeat their dates, names and amounts, and jsonschema takes seconds to visit them all.
    Our schemas judge an object by its keys and a list by its length, then each part on its own.
    """
    if "$ref" in schema:
        target = definitions[schema["$ref"].rpartition("/")[2]]
        if not _all_valid(values, target, definitions):
            return False
    own = _validator({word: rule for word, rule in schema.items() if word not in _NESTED})
    if not all(map(own.is_valid, {_outline(value): value for value in values}.values())):
        return False
    return all(_all_valid(column, rule, definitions) for column, rule in _columns(values, schema))


def _outline(value: Any) -> object:
    kind = type(value)
    if kind is str:
        return value
    return kind, tuple(value) if kind is dict else len(value) if kind is list else value


def _columns(values: list[Any], schema: Json) -> Iterator[tuple[list[Any], Json]]:
    if "items" in schema:
        yield [item for value in values if type(value) is list for item in value], schema["items"]
    named, rest = schema.get("properties", {}), schema.get("additionalProperties")
    if named or rest:
        columns = defaultdict(list)
        for value in values:
            if type(value) is dict:
                for name, part in value.items():
                    columns[name if name in named else None].append(part)
        for name, column in columns.items():
            if rule := named.get(name, rest):
                yield column, rule
