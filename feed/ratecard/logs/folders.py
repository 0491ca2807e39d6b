"""Finding the logs among the files and folders that are named."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from ratecard.errors import LogError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

STANDARD_INPUT = "-"
# A rotated log keeps its suffix before its number or date.
_LOG_NAME = re.compile(r"[^.].*\.(jsonl|ndjson|json|csv|tsv|parquet|log)([.-][\w.:-]*)?", re.I)
_BACKUP = re.compile(r".*(\.(bak|backup|orig|old|tmp)|~)", re.IGNORECASE)
# Claude Code keeps what its tools printed beside its transcripts.
_NOT_ENTERED = (".git", "tool-results")


class File(NamedTuple):
    path: str
    # In a folder, a file with a log's name is `likely` one, and any other is read if it `may be`.
    role: Literal["named", "likely", "may be", "backup"]
    size: int  # in bytes; 0 for a pipe

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else self.path


def files_in(paths: Paths) -> list[File]:
    """A file that is named twice, or also lies in a folder that is named, is read once."""
    found: dict[Path, File] = {}
    for path in map(str, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if path == STANDARD_INPUT:
            found[Path(path)] = File(path, "named", 0)
        elif Path(path).is_dir():
            if not (files := sorted(_walk(path))):
                raise LogError(f"{path} is an empty folder")
            for file in files:
                found.setdefault(Path(file.path).resolve(), file)
        elif Path(path).exists():
            found[Path(path).resolve()] = File(path, "named", Path(path).stat().st_size)
        else:
            raise LogError(f"cannot read {path}: no such file")
    return list(found.values())


def _walk(folder: str) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise LogError(f"cannot read {error.filename}: {error.strerror}")

    entered = set()
    for at, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        entered.add(Path(at).resolve())
        folders[:] = [
            n for n in folders if n not in _NOT_ENTERED and Path(at, n).resolve() not in entered
        ]
        for path in (Path(at, name) for name in names):
            if path.is_file():
                role: Literal["likely", "may be"] = (
                    "likely" if _LOG_NAME.fullmatch(path.name) else "may be"
                )
                yield File(
                    str(path),
                    "backup" if _BACKUP.fullmatch(path.name) else role,
                    path.stat().st_size,
                )
