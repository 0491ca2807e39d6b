"""The guard's place in an SDK: `send` of its HTTP client, which every attempt goes through."""

import sys
from collections.abc import Callable, Iterator
from contextlib import aclosing, closing, contextmanager
from datetime import timedelta
from typing import Any

from ratecard.guard.call import Call
from ratecard.guard.streams import watch

_NEVER_SENT = (
    "ConnectError",
    "ConnectTimeout",
    "PoolTimeout",
    "ProxyError",
    "UnsupportedProtocol",
    "LocalProtocolError",
)


class GuardedHttp:
    """Stands in for an httpx client, which others may share and so is left as it is."""

    def __init__(self, http: Any, admit: Callable[[Any], Call | None]) -> None:
        self.unguarded = http.unguarded if issubclass(type(http), GuardedHttp) else http
        self._admit = admit

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # A copy of an SDK client checks its HTTP client's class.
        return type(self.unguarded)


class SyncHttp(GuardedHttp):
    def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (call := self._admit(request)):
            return self.unguarded.send(request, stream=stream, **options)
        if call.recording:
            return _replayed(call, request)
        with _ending_on_error(call):
            response = self.unguarded.send(request, stream=True, **options)
            if (needs_body := _see_to_end(call, response)) or not stream:
                with closing(response):
                    response.read()
            return _ended(call, response) if needs_body else response


class AsyncHttp(GuardedHttp):
    async def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (call := self._admit(request)):
            return await self.unguarded.send(request, stream=stream, **options)
        if call.recording:
            return _replayed(call, request)
        with _ending_on_error(call):
            response = await self.unguarded.send(request, stream=True, **options)
            if (needs_body := _see_to_end(call, response)) or not stream:
                async with aclosing(response):
                    await response.aread()
            return _ended(call, response) if needs_body else response


@contextmanager
def _ending_on_error(call: Call) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        name = type(error).__name__
        if name in _NEVER_SENT:
            call.end_unbilled("failed", name)
        else:
            call.end(f"{name} after the request was sent")
        raise


def _see_to_end(call: Call, response: Any) -> bool:
    """End the call, or have its stream end it. Give True if that needs the whole body first."""
    call.answer.content_type = response.headers.get("content-type", "")
    if not response.is_success:
        call.end_unbilled("failed", f"HTTP {response.status_code}")
    elif not call.is_metered:
        call.end_unbilled("unmetered")
    elif "stream" not in call.answer.content_type:
        return True
    elif response.is_closed:  # A mock transport or an event hook has read it already.
        response._content = call.answer.read_all_events(response.content)
        call.end()
    else:
        watch(response, call)
    return False


def _ended(call: Call, response: Any) -> Any:
    call.answer.read_whole(response.content)
    call.end()
    return response


def _replayed(call: Call, request: Any) -> Any:
    assert call.recording
    call.answer.content_type, body = call.recording
    httpx = sys.modules[type(request).__module__.partition(".")[0]]
    headers = {"content-type": call.answer.content_type}
    content = call.answer.read_all_events(body.encode())
    response = httpx.Response(200, headers=headers, content=content, request=request)
    response.elapsed = timedelta(0)
    call.end_unbilled("replayed")
    return response
