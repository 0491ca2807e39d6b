"""Reading the bytes of a feed's files, within limits, and checking them against their hashes."""

import json
import re
import time
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

from ratecard.errors import FeedError
from ratecard.feedfile.places import beside, is_url, shown

Hashes = Mapping[str, str]  # by place


class NotThere(FeedError):
    """There is no such file. Object stores say so with 403."""


class Reader:
    """All of its downloads share one deadline."""

    def __init__(self, timeout: float, max_bytes: int) -> None:
        self._deadline, self._max_bytes = time.monotonic() + timeout, max_bytes

    def read(self, place: str) -> tuple[bytes, str]:
        """Give the content, and the absolute path or the URL that redirects led to."""
        limit = self._max_bytes
        if is_url(place):
            from ratecard.feedfile.download import download

            return download(place, self._deadline, limit)
        path = Path(place).expanduser().absolute()
        try:
            with path.open("rb") as file:
                content = file.read(limit + 1)
        except OSError as error:
            kind = NotThere if isinstance(error, FileNotFoundError) else FeedError
            raise kind(f"cannot read {shown(place)}: {error.strerror}") from None
        if len(content) > limit:
            raise FeedError(f"cannot read {place}: it is larger than the limit of {limit:,} bytes")
        return content, str(path)

    def find(self, place: str) -> bytes | None:
        try:
            content, _ = self.read(place)
        except NotThere:
            return None
        # Some hosts answer for a missing file with a web page, or a redirect to one.
        return None if is_url(place) and content.lstrip().startswith(b"<") else content

    def hashes_beside(self, url: str) -> Hashes:
        """Give those of the folder's SHA256SUMS, if it lists this file."""
        text = (self.find(beside(url, "SHA256SUMS")) or b"").decode("ascii", "replace")
        lines = re.findall(r"(?m)^([0-9a-f]{64}) [ *]((?:sellers/)?[\w.-]+\.json)\s*$", text)
        hashes = {beside(url, name): digest for digest, name in lines}
        return hashes if url in hashes else {}


def verify_hash(content: bytes, place: str, hashes: Hashes) -> None:
    if place in hashes and hashes[place] != sha256(content).hexdigest():
        raise FeedError(
            f"{shown(place)} does not match its published hash: it was altered, "
            "or a new feed is being published just now"
        )


def parse(content: bytes, origin: str, **options: Any) -> Any:
    try:
        return json.loads(content, **options)
    except (ValueError, RecursionError) as error:
        raise FeedError(f"{origin} is not valid JSON: {error}") from None
