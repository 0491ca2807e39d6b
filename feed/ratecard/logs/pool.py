"""Reading many files at once, in processes."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import nullcontext

from ratecard.logs.folders import File
from ratecard.logs.records import Entry

Read = Callable[[File], Iterable[Entry]]

# A worker sends back all of a file's records, so a large one is streamed in this process.
_LARGEST = 32 << 20
_BATCH = 4 << 20
_WORTH_A_POOL = 16 << 20
_MOST_WORKERS = 8
_PLATFORM: str = sys.platform


def read_files(
    files: list[File], read: Read, here: Read, *, may_spawn: bool
) -> Iterator[tuple[File, Iterable[Entry]]]:
    """Give each file's entries. `read` must pickle; `here` reads a file in this process."""
    batches, size = [list[File]()], 0
    for file in filter(_is_small, files):
        batches += [[]] if size // _BATCH >= len(batches) else []
        batches[-1].append(file)
        size += file.size
    workers = min(os.cpu_count() or 1, len(batches), _MOST_WORKERS)
    pool = _pool(workers, may_spawn) if size >= _WORTH_A_POOL and workers > 1 else None
    with pool or nullcontext():
        waiting: deque[tuple[list[File], Future[list[list[Entry]]]]] = deque()
        for batch in batches if pool else ():
            waiting.append((batch, pool.submit(_read_batch, read, batch)))  # type: ignore[union-attr]
            while waiting and (len(waiting) > 3 * workers or batch is batches[-1]):
                done, future = waiting.popleft()
                yield from zip(done, future.result(), strict=True)
    yield from ((file, here(file)) for file in files if not (pool and _is_small(file)))


def _is_small(file: File) -> bool:
    is_packed = file.path.endswith((".gz", ".zst", ".bz2", ".xz", ".parquet"))
    return 0 < file.size * (16 if is_packed else 1) <= _LARGEST


def _read_batch(read: Read, files: list[File]) -> list[list[Entry]]:
    return [list(read(file)) for file in files]


def _pool(workers: int, may_spawn: bool) -> Executor | None:
    """Forking is safe only on Linux with no other thread, and spawning runs a script again."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    can_fork = _PLATFORM == "linux" and threading.active_count() == 1
    if multiprocessing.current_process().daemon or not (can_fork or may_spawn):
        return None
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    try:
        return ProcessPoolExecutor(workers, context)
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None
