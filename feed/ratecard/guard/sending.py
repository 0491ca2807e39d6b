"""The guard's place in an SDK: `send` of its HTTP client, which every attempt goes through."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from ratecard.guard.answer import Answer
from ratecard.guard.call import Call
from ratecard.guard.streams import watch

# Set on a request that asks for usage only on the guard's behalf.
HIDE_USAGE = "ratecard.hide_usage"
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
            if (answer := _unread_answer(call, response)) or not stream:
                try:
                    response.read()
                finally:
                    response.close()
            return _ended(call, answer, response)


class AsyncHttp(GuardedHttp):
    async def send(self, request: Any, *, stream: bool = False, **options: Any) -> Any:
        if not (call := self._admit(request)):
            return await self.unguarded.send(request, stream=stream, **options)
        if call.recording:
            return _replayed(call, request)
        with _ending_on_error(call):
            response = await self.unguarded.send(request, stream=True, **options)
            if (answer := _unread_answer(call, response)) or not stream:
                try:
                    await response.aread()
                finally:
                    await response.aclose()
            return _ended(call, answer, response)


@contextmanager
def _ending_on_error(call: Call) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        name = type(error).__name__
        if name in _NEVER_SENT:
            call.end_unbilled("failed", name)
        else:
            call.end(Answer(), f"{name} after the request was sent")
        raise


def _unread_answer(call: Call, response: Any) -> Answer | None:
    """See to the call's end, unless that needs the whole body: then give the answer to fill."""
    if not response.is_success:
        call.end_unbilled("failed", f"HTTP {response.status_code}")
    elif not call.is_metered:
        call.end_unmetered()
    else:
        content_type = response.headers.get("content-type", "")
        answer = call.answer(content_type, hide_usage=HIDE_USAGE in response.request.extensions)
        if "stream" not in content_type:
            return answer
        if response.is_closed:  # A mock transport or an event hook has read it already.
            _read_at_once(response, answer)
            call.end(answer)
        else:
            watch(response, call, answer)
    return None


def _read_at_once(response: Any, answer: Answer) -> None:
    events = [*answer.feed(response.content), *answer.rest()]
    response._content = b"".join(event for event in events if answer.read_event(event))


def _ended(call: Call, answer: Answer | None, response: Any) -> Any:
    if answer:
        answer.read_whole(response.content)
        call.end(answer)
    return response


def _replayed(call: Call, request: Any) -> Any:
    assert call.recording
    content_type, body = call.recording
    httpx = sys.modules[type(request).__module__.partition(".")[0]]
    headers = {"content-type": content_type}
    response = httpx.Response(200, headers=headers, content=body.encode(), request=request)
    response.elapsed = timedelta(0)
    _read_at_once(response, Answer(content_type, hide_usage=HIDE_USAGE in request.extensions))
    call.end_unbilled("replayed")
    return response
