"""One HTTP download, bounded in time and size."""

import gzip
import threading
import time
import zlib
from concurrent.futures import Future
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from ratecard.errors import FeedError


class NotThere(FeedError):
    """The server has no such file. Object stores say so with 403."""


def download(url: str, deadline: float, max_bytes: int) -> tuple[bytes, str]:
    """Give the body and the URL that redirects led to, or raise by the monotonic `deadline`."""
    # Socket timeouts cover neither name look-ups nor headers that drip, so a thread is waited for.
    body: Future[tuple[bytes, str]] = Future()

    def work() -> None:
        try:
            body.set_result(_read(url, deadline, max_bytes))
        except Exception as error:
            body.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    try:
        return body.result(deadline - time.monotonic())
    except TimeoutError:
        raise FeedError(f"cannot fetch {url}: it timed out") from None
    except HTTPError as error:
        error.close()
        kind = NotThere if error.code in (403, 404, 410) else FeedError
        raise kind(f"cannot fetch {url}: HTTP {error.code}") from None
    except (OSError, HTTPException, ValueError, EOFError, zlib.error) as error:
        raise FeedError(f"cannot fetch {url}: {error}") from error


def _read(url: str, deadline: float, max_bytes: int) -> tuple[bytes, str]:
    request = Request(url, headers={"Accept-Encoding": "gzip", "User-Agent": "ratecard"})
    body = bytearray()
    with urlopen(request, timeout=max(deadline - time.monotonic(), 0.001)) as response:
        zipped = response.headers.get("Content-Encoding") == "gzip"
        stream = gzip.GzipFile(fileobj=response) if zipped else response
        while chunk := stream.read1(1 << 16):
            body += chunk
            if len(body) > max_bytes:
                raise ValueError(f"it is larger than the limit of {max_bytes:,} bytes")
            if time.monotonic() > deadline:
                raise TimeoutError
        return bytes(body), response.url
