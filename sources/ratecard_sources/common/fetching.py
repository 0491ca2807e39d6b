"""Fetch several sources at once, within one deadline."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx

from ratecard.model.observation import SourceError
from ratecard.text import without_secrets
from ratecard_sources.common.http import ATTEMPTS, LimitedHttp, cause_of
from ratecard_sources.common.source import Documents, Request, Source

# Three tries at this keep a build with no network under twenty seconds.
_CONNECT_SECONDS = 3.5


def fetch_all(
    requests: Mapping[str, tuple[Source, Request]],
    *,
    seconds: float,
    max_bytes: int,
    on_progress: Callable[[str, int], None] = lambda name, received: None,
    on_done: Callable[[str], None] = lambda name: None,
) -> dict[str, Documents | SourceError]:
    """Give each source's documents, or why there are none."""
    for library in ("httpx", "httpcore"):  # below this level, they log whole URLs
        logging.getLogger(library).setLevel(logging.WARNING)

    async def fetch(client: httpx.AsyncClient, name: str) -> Documents | SourceError:
        source, request = requests[name]
        progress = partial(on_progress, name)
        http = LimitedHttp(client, seconds=seconds, max_bytes=max_bytes, on_progress=progress)
        try:
            async with asyncio.timeout(seconds):
                return await source.fetch(http, request)
        except TimeoutError:
            return SourceError(f"timed out: not complete within the deadline of {seconds:g} s")
        except SourceError as error:
            return error
        except Exception as error:  # what one source did not foresee must not stop the others
            return SourceError(f"the fetch failed: {cause_of(error)}")
        finally:
            on_done(name)

    async def fetch_each() -> list[Documents | SourceError]:
        # Each name look-up takes a thread, and with no network it may keep it through every try.
        threads = ThreadPoolExecutor(max(1, ATTEMPTS * len(requests)))
        asyncio.get_running_loop().set_default_executor(threads)
        async with httpx.AsyncClient(
            timeout=httpx.Timeout(30, connect=_CONNECT_SECONDS),
            follow_redirects=True,
            event_hooks={"response": [_stay_on_the_host]},
            headers={"User-Agent": "ratecard"},
        ) as client:
            return await asyncio.gather(*(fetch(client, name) for name in requests))

    return dict(zip(requests, asyncio.run(fetch_each()), strict=True))


async def _stay_on_the_host(response: httpx.Response) -> None:
    """A price is credited to its source, so it may not come from anywhere else."""
    if response.has_redirect_location:
        target = response.url.join(response.headers["location"])
        keeps_scheme = target.scheme in ("https", response.url.scheme)
        if target.netloc != response.url.netloc or not keeps_scheme:
            where = without_secrets(str(target))
            raise SourceError(f"redirected to another host, {where:.200}; see --source-url")
