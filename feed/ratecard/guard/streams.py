"""Watching a response's bytes on their way to the SDK."""

import sys
import weakref
from collections.abc import AsyncIterator, Iterable, Iterator
from functools import cache
from typing import Any

from ratecard.guard.answer import Answer
from ratecard.guard.call import Call

_ABANDONED = "the stream was abandoned before its usage came"


def watch(response: Any, call: Call, answer: Answer) -> None:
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
    response.stream = _tap_class(kind.__module__.partition(".")[0])(decoded, call, answer)


@cache
def _tap_class(package: str) -> type:
    """An SDK may use httpx or httpx2, and each takes only streams of its own classes."""
    httpx = sys.modules[package]
    return type("Tap", (_Tap, httpx.SyncByteStream, httpx.AsyncByteStream), {})


class _Tap:
    def __init__(self, decoded: Any, call: Call, answer: Answer) -> None:
        self._decoded = decoded
        self._call = call
        self._answer = answer
        weakref.finalize(self, call.end, answer, _ABANDONED)

    def _shown(self, events: Iterable[bytes]) -> Iterator[bytes]:
        for event in events:
            is_shown = self._answer.read_event(event)
            if self._answer.has_ended:  # A caller may stop at the last event and never close.
                self._call.end(self._answer)
            if is_shown:
                yield event

    def __iter__(self) -> Iterator[bytes]:
        try:
            for chunk in self._decoded.iter_bytes():
                yield from self._shown(self._answer.feed(chunk))
        except Exception as error:
            self._call.end(self._answer, f"the stream broke: {type(error).__name__}")
            raise
        yield from self._shown(self._answer.rest())
        self._call.end(self._answer)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        try:
            async for chunk in self._decoded.aiter_bytes():
                for event in self._shown(self._answer.feed(chunk)):
                    yield event
        except Exception as error:
            self._call.end(self._answer, f"the stream broke: {type(error).__name__}")
            raise
        for event in self._shown(self._answer.rest()):
            yield event
        self._call.end(self._answer)

    def close(self) -> None:
        self._call.end(self._answer, _ABANDONED)
        self._decoded.close()

    async def aclose(self) -> None:
        self._call.end(self._answer, _ABANDONED)
        await self._decoded.aclose()
