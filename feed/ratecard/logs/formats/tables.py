"""The names in `tables.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ratecard.usage.shape import Shape

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


@cache
def words(table: str, *names: str) -> tuple[str, ...]:
    return tuple(word for name in names for word in _TABLES[table].get(name, "").split())


@cache
def by_word(table: str, name: str) -> dict[str, Any]:
    """Give the key that each word is listed under."""
    return {word: key for key, listed in _TABLES[table][name].items() for word in listed.split()}


def shape(table: str, adjust: Any = None) -> Shape:
    fields = dict.fromkeys(words(table, "labels", "others"), "free") | by_word(table, "counts")
    return Shape(f"{table} log", fields, apart=words(table, "apart"), adjust=adjust)
