"""Checking a document against its published JSON Schema."""

from collections.abc import Container, Iterator
from typing import Any

from jsonschema_rs import validator_for

from ratecard_schema import load_schema


def schema_faults(document: Any, name: str, lenient: Container[str] = ()) -> Iterator[str]:
    """`lenient` holds the schema's keywords that are not enforced."""
    for error in validator_for(load_schema(name), validate_formats=True).iter_errors(document):
        if error.schema_path[-1] not in lenient:
            place = " > ".join(map(str, error.instance_path)) or "the file"
            yield f"schema: {place}: {error.message[:200]}"
