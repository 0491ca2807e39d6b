"""Reading files and folders of logs as one stream of entries, in which each call comes once."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, BinaryIO

from ratecard.errors import LogError
from ratecard.logs import formats
from ratecard.logs.files.opening import Closed, NoLog
from ratecard.logs.folders import STANDARD_INPUT, File, Paths, files_in
from ratecard.logs.pool import read_files
from ratecard.logs.reader import Reader
from ratecard.logs.records import Entry, Held, Notice, Pending, Problem, Record, Summary

Opener = Callable[[str], AbstractContextManager[BinaryIO]]

_NAMED = 5
_FIRST_LOOK = 200
_PASSED_OVER = Summary("", {})
_BACKUP = Problem(1, "unread file", "it looks like a backup: name it to have it read, or move it")


def open_log(path: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb")


def read_logs(
    paths: Paths,
    log_format: str | None,
    wanted: Iterable[str],
    opener: Opener = open_log,
    *,
    may_spawn: bool = False,
) -> Iterator[tuple[str, Iterator[Entry]]]:
    """Give the entries by their log's name. Raise LogError if a log cannot be read.

    `wanted` names the fields that become a record's labels.
    """
    once, files = _Once(), files_in(paths)
    formats.named(log_format or formats.CALLS)
    read = partial(_entries, log_format, tuple(wanted))
    for file, entries in read_files(files, read, partial(read, opener=opener), may_spawn=may_spawn):
        yield file.name, once.without_held(file.name, entries)
    for log, run in groupby(once.held(), itemgetter(0)):
        yield log, map(itemgetter(1), run)
    if others := once.passed_over:
        more = f" and {len(others) - _NAMED:,} more" * (len(others) > _NAMED)
        listed = ", ".join(sorted(others)[:_NAMED]) + more
        if len(others) == len(files):
            raise LogError(f"found no log among {listed}")
        yield "", iter([Notice(f"not read, as they hold no usage or are no kind of log: {listed}")])


def _entries(
    log_format: str | None, wanted: tuple[str, ...], file: File, opener: Opener = open_log
) -> Iterator[Entry]:
    reader = Reader(file.name, log_format, wanted)
    try:
        with opener(file.path) as stream:
            entries = reader.entries(stream)
            _check(file, first := list(islice(entries, _FIRST_LOOK)))
            yield from [_BACKUP] if file.role == "backup" else chain(first, entries)
    except LogError as error:
        is_foreign = file.role in ("may be", "backup") and not reader.has_calls
        if file.role == "named" or not (is_foreign or isinstance(error, NoLog | Closed)):
            raise
        yield Problem(1, "unread file", str(error)) if type(error) is Closed else _PASSED_OVER
    except Exception as error:
        # Each kind of compression has an error of its own.
        if not isinstance(error, OSError | EOFError) and type(error).__module__ == "builtins":
            raise
        reason = getattr(error, "strerror", None) or error
        raise LogError(f"cannot read {file.name}: {reason}") from error


def _check(file: File, first: list[Entry]) -> None:
    """Raise NoLog unless the first entries show that the file is a log."""
    doubts = [entry for entry in first if type(entry) is Problem]
    summary = first[-1] if type(first[-1]) is Summary else None
    if len(first) > len(doubts) + bool(summary):
        return
    if summary and (summary.formats != formats.CALLS or summary.skipped.get("free")):
        return
    causes = {doubt.cause for doubt in doubts}
    is_settings = file.role == "likely" and len(doubts) == 1 and causes == {"no usage"}
    is_foreign = file.role in ("may be", "backup") and causes <= {"no usage", "unreadable line"}
    if is_settings or is_foreign or not doubts:
        is_empty = summary and not doubts and "no call" not in summary.skipped
        what = "no records" if is_empty else f"no model, usage or token count. {formats.ADVICE}"
        raise NoLog(f"{file.name} holds {what}")


class _Once:
    """Holds back each entry that another may repeat, since a later line may have final counts."""

    def __init__(self) -> None:
        self.passed_over: list[str] = []
        self._by_id: dict[str, tuple[str, Any]] = {}
        self._pending: dict[Any, list[Held]] = defaultdict(list)

    def without_held(self, log: str, entries: Iterable[Entry]) -> Iterator[Entry]:
        by_id = self._by_id
        entry: Any
        for entry in entries:
            kind = type(entry)
            if kind is Record or kind is Problem:
                if not (own := entry.call_id):
                    yield entry
                elif earlier := by_id.get(own):
                    by_id[own] = max(earlier, (log, entry), key=_rank)
                    yield "repeated"
                else:
                    by_id[own] = (log, entry)
            elif kind is Pending:
                self._pending[entry.settle].append((log, entry.entry, entry.about))
            elif entry == _PASSED_OVER:
                self.passed_over.append(log)
            else:
                yield entry

    def held(self) -> Iterator[tuple[str, Entry]]:
        for settle, held in self._pending.items():
            for log, entry in settle(held):
                yield from ((log, one) for one in self.without_held(log, [entry]))
        yield from self._by_id.values()


def _rank(held: tuple[str, Record | Problem]) -> tuple[Any, ...]:
    """The largest counts are the final ones; of equal ones, a later copy is a replay."""
    entry = held[1]
    if isinstance(entry, Problem):
        return -1, entry.cause != "no usage"
    at = entry.moment.timestamp() if entry.moment else float("inf")
    return entry.size, len(entry.counts), -at
