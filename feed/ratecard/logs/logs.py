"""Reading files and folders of logs as one stream of entries."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import BinaryIO

from ratecard.errors import LogError
from ratecard.logs.once import Once
from ratecard.logs.reader import UNREADABLE, NoLog, read_log
from ratecard.logs.records import Entry, Notice
from ratecard.model.price import Json

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Opener = Callable[[str], AbstractContextManager[BinaryIO]]

STANDARD_INPUT = "-"
_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".parquet", ".log")
_NAMED = 5


def open_log(path: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb")


class Logs:
    def __init__(
        self, paths: Paths, log_format: str | None, wanted: Sequence[str], opener: Opener = open_log
    ) -> None:
        """`wanted` names the fields that the caller will ask of a record."""
        self.formats: dict[str, str] = {}  # by log
        self._paths = [
            os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)
        ]
        self._format, self._wanted, self._open = log_format, wanted, opener
        self._passed_over: list[str] = []

    def read(self, add: Callable[[str, Iterator[Entry]], None]) -> None:
        """Pass `add` the entries of each log, by its name. Raise LogError if one cannot be read."""
        once, shared = Once(self._wanted), Json()
        for path, in_folder in self._files():
            name = "standard input" if path == STANDARD_INPUT else path
            try:
                with self._open(path) as stream:
                    chosen, entries = read_log(
                        stream, name, self._format, shared, every_field=bool(self._wanted)
                    )
                    self.formats[name] = chosen.name
                    add(name, once.without_held(name, entries))
            except NoLog:
                if not in_folder:
                    raise
                self._passed_over.append(name)
            except UNREADABLE as error:
                raise LogError(
                    f"cannot read {name}: {getattr(error, 'strerror', None) or error}"
                ) from error
        for name, entries in once.held():
            add(name, entries)
        if others := self._passed_over:
            listed = ", ".join(others[:_NAMED]) + (
                f" and {len(others) - _NAMED:,} more" * (len(others) > _NAMED)
            )
            if not self.formats:
                raise LogError(f"found no log among {listed}")
            add(
                "",
                iter([Notice(f"not read, as they hold no usage or are no kind of log: {listed}")]),
            )

    def _files(self) -> list[tuple[str, bool]]:
        """A file that is named twice, or also lies in a folder that is named, is read once."""
        found: dict[Path, tuple[str, bool]] = {}
        for path in self._paths:
            if Path(path).is_dir():
                for file in self._logs_in(Path(path)):
                    found.setdefault(file.resolve(), (str(file), True))
            elif path == STANDARD_INPUT or Path(path).exists():
                found[Path(path).resolve()] = (path, False)
            else:
                raise LogError(f"cannot read {path}: no such file")
        return list(found.values())

    def _logs_in(self, folder: Path) -> Iterator[Path]:
        def refuse(error: OSError) -> None:
            raise LogError(f"cannot read {error.filename}: {error.strerror}")

        files = sorted(
            Path(at, name) for at, _, names in os.walk(folder, onerror=refuse) for name in names
        )
        if not files:
            raise LogError(f"{folder} is an empty folder")
        for file in (file for file in files if not file.name.startswith(".")):
            if file.name.lower().removesuffix(".gz").endswith(_SUFFIXES) and file.is_file():
                yield file
            else:
                self._passed_over.append(str(file))
