"""Checking a document against its published JSON Schema."""

from collections.abc import Iterator
from typing import Any

from jsonschema_rs import validator_for

from ratecard_schema import load_schema


def schema_faults(document: Any, name: str) -> Iterator[str]:
    for error in validator_for(load_schema(name), validate_formats=True).iter_errors(document):
        place = " > ".join(map(str, error.instance_path)) or "the file"
        yield f"schema: {place}: {error.message[:200]}"
