"""An API's pages of records, and telling whether the last one is there."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ratecard.errors import InvalidTime
from ratecard.logs.formats.buckets import ENDS, STARTS, time_of
from ratecard.logs.records import Entry, Held, Pending, Problem
from ratecard.model.price import Json
from ratecard.usage.values import entries, part

_MORE = "the export says that more pages follow: fetch them, and join them in one file"


def is_page(value: Any) -> bool:
    """An API lists records under `data`, where an embedding's response has its results too."""
    is_list = type(value) is dict and type(value.get("data")) is list
    return is_list and value.keys().isdisjoint(("usage", "model", "created"))


def end_of(first: Json, last: Json, line: int) -> Pending:
    """Say how a file's pages end. The next file may begin where they do."""
    meta = part(last, "meta") or last
    page, pages = meta.get("page"), meta.get("totalPages") or meta.get("total_pages")
    has_more = last.get("has_more") or (type(page) is type(pages) is int and page < pages)
    start, end = None, None
    with suppress(InvalidTime, IndexError):
        start = time_of(entries(first, "data")[0], STARTS)
        end = time_of(entries(last, "data")[-1], ENDS)
    if type(page) is int:
        start, end = (part(first, "meta") or first).get("page"), page + 1  # type: ignore[assignment]
    problem = Problem(line, "missing pages", _MORE) if has_more else None
    return Pending(_settle, problem, (start, end))


def _settle(held: list[Held]) -> Iterator[tuple[str, Entry]]:
    starts = {start for _, _, (start, end) in held if start and start != end}
    return ((log, problem) for log, problem, (_, end) in held if problem and end not in starts)
