"""One HTTP download, bounded in time and size."""

import gzip
import threading
import time
import zlib
from base64 import b64encode
from concurrent.futures import Future
from http.client import HTTPException, InvalidURL
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit
from urllib.request import Request, urlopen

from ratecard.errors import FeedError
from ratecard.feedfile.places import shown
from ratecard.feedfile.reader import NotThere
from ratecard.text import without_secrets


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
    except HTTPError as error:
        error.close()
        kind = NotThere if error.code in (403, 404, 410) else FeedError
        raise kind(f"cannot fetch {shown(url)}: HTTP {error.code}") from None
    except TimeoutError:
        reason = "it timed out"
    except (InvalidURL, UnicodeError):  # Their words quote parts of the URL.
        reason = "it is no valid URL; percent-encode any special character in it"
    except (OSError, HTTPException, ValueError, EOFError, zlib.error) as error:
        reason = without_secrets(str(error))
    raise FeedError(f"cannot fetch {shown(url)}: {reason}")


def _read(url: str, deadline: float, max_bytes: int) -> tuple[bytes, str]:
    try:
        login = urlsplit(url).netloc.rpartition("@")[0]
    except ValueError:
        raise InvalidURL from None
    headers = {"Accept-Encoding": "gzip", "User-Agent": "ratecard"}
    request = Request(url.replace(f"//{login}@", "//", 1), headers=headers)
    if login:
        secret = b64encode(unquote(login).encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {secret}")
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
