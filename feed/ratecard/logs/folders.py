"""Finding the logs among the files and folders that are named."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ratecard.errors import LogError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

STANDARD_INPUT = "-"
# What a file in a folder is, by its name. A rotated log keeps its suffix before its number.
_ROLES = {
    "backup": r".*(\.(bak|backup|orig|old|tmp)|~)",
    "likely": r"[^.].*\.(jsonl|ndjson|json|csv|tsv|parquet|log)([.-][\w.:-]*)?",
}
# Claude Code keeps what its tools printed beside its transcripts.
_NOT_ENTERED = (".git", "tool-results")


class File(NamedTuple):
    path: str
    role: str  # `named`; or in a folder one of _ROLES, or else `may be` a log
    size: int  # in bytes; 0 for a pipe

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else self.path


def files_in(paths: Paths) -> list[File]:
    """A file that is named twice, or also lies in a folder that is named, is read once."""
    found: dict[Path, File] = {}
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if (path := os.fspath(given)) == STANDARD_INPUT:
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
        new = (name for name in folders if Path(at, name).resolve() not in entered)
        folders[:] = [name for name in new if name not in _NOT_ENTERED]
        for path in filter(Path.is_file, map(Path(at).joinpath, names)):
            roles = (role for role, name in _ROLES.items() if re.fullmatch(name, path.name.lower()))
            yield File(str(path), next(roles, "may be"), path.stat().st_size)
