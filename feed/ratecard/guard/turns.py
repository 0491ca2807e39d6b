"""One lock for every budget and file of the guard.

The garbage collector settles an abandoned stream, and may do so in the middle of any other update,
on the same thread. A plain lock would deadlock there, and a re-entrant one would lose an update.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock

_lock = RLock()
_waiting: deque[Callable[[], None]] = deque()
_depth = 0


@contextmanager
def exclusive() -> Iterator[None]:
    global _depth
    with _lock:
        _depth += 1
        try:
            yield
        finally:
            _depth -= 1
            while _waiting and not _depth:
                _waiting.popleft()()


def when_clear(work: Callable[[], None]) -> None:
    """Run `work` now, or once the update that it interrupted is over."""
    with _lock:
        if _depth:
            _waiting.append(work)
            return
    work()
