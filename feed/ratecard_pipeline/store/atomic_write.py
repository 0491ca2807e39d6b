"""Changing the files of a folder all together or not at all, one writer at a time.

New files are first written to `.staging`. Renaming that to `.ready` commits them, and they are
then moved into place. The next writer finishes what a killed one committed and discards the rest.
"""

import errno
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

Files = Mapping[str, bytes | None]  # by path within the folder; None deletes

LOCK_WAIT_SECONDS = 300
_STAGING, _READY = ".staging", ".ready"
_TOMBSTONE = ".delete"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock", timeout=LOCK_WAIT_SECONDS):
        _finish(folder)
        yield


def commit(changes: Mapping[Path, Files], rebuildable: Path | None = None) -> None:
    """Write to folders that the caller has locked. If any cannot be staged, none is changed.

    Files are flushed to the disk, except the thousand of a folder that the next build rewrites.
    """
    try:
        for folder, files in changes.items():
            _stage(folder, files, durable=folder != rebuildable)
    except BaseException:
        for folder in changes:
            shutil.rmtree(folder / _STAGING, ignore_errors=True)
        raise
    for folder in changes:
        (folder / _STAGING).rename(folder / _READY)
    for folder in changes:
        _finish(folder)


def _stage(folder: Path, files: Files, *, durable: bool) -> None:
    (folder / _STAGING).mkdir()
    for name, content in files.items():
        target = folder / name
        if content == (target.read_bytes() if target.is_file() else None):
            continue
        staged = folder / _STAGING / (name + _TOMBSTONE if content is None else name)
        for path in (staged, target):
            path.parent.mkdir(parents=True, exist_ok=True)
        # Once the staged files are committed, moving them must not fail.
        if target.is_dir() or not os.access(target.parent, os.W_OK):
            raise PermissionError(errno.EACCES, "it cannot be replaced", str(target))
        with staged.open("wb") as file:
            file.write(content or b"")
            file.flush()
            if durable:
                os.fsync(file.fileno())


def _finish(folder: Path) -> None:
    shutil.rmtree(folder / _STAGING, ignore_errors=True)
    ready = folder / _READY
    for staged in sorted(path for path in ready.rglob("*") if path.is_file()):
        target = folder / staged.relative_to(ready)
        if target.suffix == _TOMBSTONE:
            target.with_suffix("").unlink(missing_ok=True)
            with suppress(OSError):  # It goes only if it is now empty.
                target.parent.rmdir()
        else:
            target.parent.mkdir(exist_ok=True)
            staged.replace(target)
    shutil.rmtree(ready, ignore_errors=True)
