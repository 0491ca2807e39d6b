"""Watching a response's bytes on their way to the SDK."""

import sys
import weakref
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from ratecard.guard.call import Call

_ABANDONED = "the stream was abandoned before its usage came"


def watch(response: Any, call: Call) -> None:
    """Make an unread httpx response end `call`, however its own reading ends."""
    kind = type(response)
    decoded = kind(
        response.status_code,
        headers=response.headers.copy(),
        stream=response.stream,
        request=response.request,
    )
    for name in ("content-encoding", "content-length"):
        response.headers.pop(name, None)
    response.stream = _tap_class(kind.__module__.partition(".")[0])(decoded, call)


@cache
def _tap_class(package: str) -> type:
    """An SDK may use httpx or httpx2, and each takes only streams of its own classes."""
    httpx = sys.modules[package]
    return type("Tap", (_Tap, httpx.SyncByteStream, httpx.AsyncByteStream), {})


class _Tap:
    def __init__(self, decoded: Any, call: Call) -> None:
        self._decoded = decoded
        self._call = call
        weakref.finalize(self, call.end, _ABANDONED)

    def _shown(self, events: Iterable[bytes]) -> Iterator[bytes]:
        for event in events:
            is_shown = self._call.answer.read_event(event)
            if self._call.answer.has_ended:  # A caller may stop at the last event and never close.
                self._call.end()
            if is_shown:
                yield event

    @contextmanager
    def _ending(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._call.end(f"the stream broke: {type(error).__name__}")
            raise
        self._call.end()

    def __iter__(self) -> Iterator[bytes]:
        with self._ending():
            for chunk in self._decoded.iter_bytes():
                yield from self._shown(self._call.answer.feed(chunk))
            yield from self._shown(self._call.answer.rest())

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with self._ending():
            async for chunk in self._decoded.aiter_bytes():
                for event in self._shown(self._call.answer.feed(chunk)):
                    yield event
            for event in self._shown(self._call.answer.rest()):
                yield event

    def close(self) -> None:
        self._call.end(_ABANDONED)
        self._decoded.close()

    async def aclose(self) -> None:
        self._call.end(_ABANDONED)
        await self._decoded.aclose()
