"""The snapshot that ships in the package, parsed one row at a time."""

import json
import os
from collections.abc import ItemsView, Iterator, Mapping, ValuesView
from functools import cache, cached_property
from mmap import ACCESS_READ, mmap
from typing import Any

from ratecard.errors import FeedError
from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.model.price import Json
from ratecard.model.row import Header

_MODELS = b'\n"models":{'
# A search costs about a hundredth of parsing everything, so a caller of many rows gets them all.
_SEARCHES_BEFORE_PARSING = 100


class Lines(Mapping[str, Any]):
    """The `models` of a file that `layout.dump_lines` wrote."""

    def __init__(self, content: bytes | mmap) -> None:
        self._content = content
        self._start = content.find(_MODELS)
        if self._start < 0:
            raise ValueError("it has no models")
        self._searches = 0
        self._found: Json = {}

    def header(self) -> Header:
        header: Header = json.loads(self._content[: self._start].rstrip(b",\r") + b"}")
        return header

    @cached_property
    def _all(self) -> Json:
        self._searches = _SEARCHES_BEFORE_PARSING
        models: Json = json.loads(self._content[:])["models"]
        return models

    def __getitem__(self, row_id: str) -> Any:
        if row_id in self._found:
            return self._found[row_id]
        if self._searches >= _SEARCHES_BEFORE_PARSING:
            return self._all[row_id]
        self._searches += 1
        key = f"\n{json.dumps(row_id)}:".encode()
        start = self._content.find(key, self._start + len(_MODELS))
        if start < 0:
            raise KeyError(row_id)
        start += len(key)
        line = self._content[start : self._content.find(b"\n", start)]
        return self._found.setdefault(row_id, json.loads(line.rstrip(b",\r")))

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def items(self) -> ItemsView[str, Any]:
        return self._all.items()

    def values(self) -> ValuesView[Any]:
        return self._all.values()


@cache
def bundled_feed() -> Feed:
    rows = _read(package_path("data", "prices.json"))
    return Feed(rows.header(), rows, _companion)


def package_path(*parts: str) -> str:
    # Importing pathlib or importlib.resources would take longer than finding the first price.
    return os.path.join(os.path.dirname(os.path.dirname(__file__)), *parts)  # noqa: PTH118, PTH120


def _companion(key: str) -> Json:
    rows = _read(package_path("data", COMPANIONS[key].file))
    return {**rows.header(), "models": rows}


def _read(path: str) -> Lines:
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            # Copying the whole file would take longer than finding the row.
            return Lines(mmap(file.fileno(), 0, access=ACCESS_READ))
    except (OSError, ValueError) as error:
        raise FeedError(f"cannot read the bundled {path}: {error}; reinstall ratecard") from error
