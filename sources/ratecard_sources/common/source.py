"""The contract between a source and the rest of Ratecard."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ratecard.model.observation import Finding, SourceError, SourceInfo
from ratecard.model.row import Day

Documents = Mapping[str, bytes]  # by file name
NO_LICENSE = "none stated"


@dataclass(frozen=True)
class Capture:
    """A source's raw answer, and the UTC day on which it was taken."""

    day: Day
    documents: Documents

    @property
    def body(self) -> bytes:
        """The only document of a source that serves one."""
        if len(self.documents) != 1:
            raise SourceError(f"expected one document, found {len(self.documents)}")
        return next(iter(self.documents.values()))


class Entry(NamedTuple):
    """Where a capture states a price, in the source's own words and spelling."""

    key: str
    document: str
    line: int | None
    text: str
    place: str = ""  # on a page, the section and tier of the row


class Transient(SourceError):
    """A failure that another try may cure, after `wait` seconds if the server named them."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class Http(Protocol):
    """A source's access to the network."""

    async def get(self, url: str, check: Callable[[bytes], None] = ...) -> bytes:
        """Fetch a body. `check` may raise Transient for a failure that came with status 200."""


@dataclass(frozen=True)
class Request:
    url: str  # the source's own, or a mirror's
    region: str  # empty for a source that has no regions


async def fetch_one(http: Http, request: Request, suffix: str = ".json") -> Documents:
    return {f"index{suffix}": await http.get(request.url)}


@dataclass(frozen=True)
class Source:
    """`parse` is pure: no network, clock or disk. It raises SourceError for a whole bad capture."""

    info: SourceInfo
    parse: Callable[[Capture], Iterable[Finding]]
    fetch: Callable[[Http, Request], Awaitable[Documents]] = fetch_one
    entries: Callable[[Capture], Iterable[Entry]] = lambda capture: ()  # all that it holds
    region: str = ""  # the default of a source that is read for one region
    group: str = ""  # a name by which `--only` and `--without` take it together with its like
