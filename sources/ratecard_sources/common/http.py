"""The shared HTTP client: retries that honour Retry-After, within a deadline and a size limit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from time import monotonic, time
from typing import cast

import httpx
import tenacity

from ratecard.model.observation import SourceError
from ratecard_sources.common.source import Transient

ATTEMPTS = 3
_ATTEMPTS_WHEN_ASKED_TO_WAIT = 10
_backoff = tenacity.wait_exponential(multiplier=0.5)


@dataclass
class LimitedHttp:
    """One source's access to the network. The size limit covers all of its documents together."""

    client: httpx.AsyncClient
    seconds: float
    max_bytes: int
    on_progress: Callable[[int], None] = lambda received: None
    _started: float = field(default_factory=monotonic)
    _received: int = 0

    async def get(self, url: str, check: Callable[[bytes], None] = lambda body: None) -> bytes:
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(Transient),
            wait=_pause,
            stop=self._gives_up,
            reraise=True,
        )
        body: bytes = await retrying(self._get_once, url, check)
        self._received += len(body)
        return body

    def _gives_up(self, state: tenacity.RetryCallState) -> bool:
        """A server that names a wait expects to answer after it, so it gets more tries."""
        failure = _failure(state)
        too_late = monotonic() + state.upcoming_sleep >= self._started + self.seconds
        if failure.wait is None:
            return too_late or state.attempt_number >= ATTEMPTS
        if too_late:
            raise SourceError(
                f"{failure}, and a wait of {failure.wait:.0f} s would pass --deadline"
            )
        return state.attempt_number >= _ATTEMPTS_WHEN_ASKED_TO_WAIT

    async def _get_once(self, url: str, check: Callable[[bytes], None]) -> bytes:
        try:
            async with self.client.stream("GET", url) as response:
                _check_status(response)
                body = await self._read(response)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise Transient(f"unreachable: {cause_of(error)}") from None
        except (httpx.UnsupportedProtocol, httpx.InvalidURL):
            raise SourceError(
                "bad URL: it must be http(s), with any / ? # in a password escaped"
            ) from None
        except httpx.TransportError as error:
            raise Transient(f"cut short: {cause_of(error)}") from None
        except httpx.HTTPError as error:
            raise SourceError(f"unreadable response: {cause_of(error)}") from None
        check(body)
        return body

    async def _read(self, response: httpx.Response) -> bytes:
        self._check_size(int(response.headers.get("content-length", 0)))
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            self._check_size(len(body))
            self.on_progress(self._received + len(body))
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if self._received + size > self.max_bytes:
            raise SourceError(f"body over the size limit of {self.max_bytes:,} bytes")


def cause_of(error: BaseException) -> str:
    """Name the kind of the first failure. A library's own text may quote part of a URL."""
    while isinstance(earlier := error.__cause__ or error.__context__, Exception):
        error = earlier
    return type(error).__name__


def _check_status(response: httpx.Response) -> None:
    code = response.status_code
    cause = f"HTTP {code} {httpx.codes.get_reason_phrase(code)}".strip()  # not the server's words
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error:
        raise Transient(cause, _retry_after(response.headers))
    if not response.is_success:
        raise SourceError(cause)


def _retry_after(headers: httpx.Headers) -> float | None:
    # Azure sends the wait as `x-ms-ratelimit-retailPrices-retry-after`.
    for name, value in headers.items():
        if name.endswith("retry-after"):
            if value.isdecimal():
                return float(value)
            if moment := parsedate_tz(value):
                return max(0.0, mktime_tz(moment) - time())
    return None


def _failure(state: tenacity.RetryCallState) -> Transient:
    return cast(Transient, state.outcome and state.outcome.exception())


def _pause(state: tenacity.RetryCallState) -> float:
    wait = _failure(state).wait
    return _backoff(state) if wait is None else wait
