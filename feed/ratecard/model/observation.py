"""What a source says: the language that adapters speak and the pipeline hears."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from ratecard.model.facts import StatedFacts as StatedFacts
from ratecard.model.price import Price
from ratecard.model.row import Day

SourceKind = Literal["aggregator", "catalog", "page", "correction"]
Basis = Literal["effective", "published", "observed", "entry"]
# Only `chat` must have an output rate. `other` is any other model that bills input alone.
ModelKind = Literal["chat", "embedding", "rerank", "image", "audio", "other"]
JOINED = " + "  # between the meters in the key of a cloud's price


@dataclass(frozen=True)
class SourceInfo:
    name: str
    kind: SourceKind
    url: str
    license: str
    # A gateway's catalog lists all that it sells, under the seller of the same name.
    gateway: bool = False
    # The sellers for which a catalog or page speaks first-hand, if not just its namesake.
    sellers: tuple[str, ...] = ()
    # Among aggregators that tie, the lowest wins.
    precedence: int = 100
    # The sellers whose own catalogs an aggregator copies by program, not by hand.
    copies: tuple[str, ...] = ()
    # It states facts, such as shutdown dates, and no prices.
    facts_only: bool = False
    # An export is laid over its whole document, so the store keeps the last good one.
    kept_whole: bool = False

    def speaks_for(self, seller: str) -> bool:
        """Tell whether this source is the seller's own word."""
        names = self.sellers or (self.name,)
        return self.kind != "aggregator" and any(fnmatchcase(seller, name) for name in names)


class AsOf(NamedTuple):
    """The source's own date for a price, never the day it was fetched."""

    day: Day
    basis: Basis


class Dated(NamedTuple):
    """A price and the day it starts; None for the undated price before a source's first date."""

    start: Day | None
    price: Price


@dataclass(slots=True)
class Observation:
    """One price as one source states it. Several spellings or regions may make up one row."""

    seller: str  # through `identity.seller_name`, from the source's own provider field
    name: str  # the seller's spelling of the model
    key: str  # where to find it in the source: a key, a meter or a page row
    price: Price
    kind: ModelKind = "chat"
    as_of: AsOf | None = None
    past: tuple[Dated, ...] = ()  # periods before this price, oldest first
    scheduled: tuple[Dated, ...] = ()  # announced, and not begun on the day of the capture
    aliases: tuple[str, ...] = ()
    region: str = ""  # the whole price is this region's; "global" marks the base price as such
    tier: str = ""  # the whole price is this tier's
    rank: int = 0  # among one source's listings of one model, the lowest speaks
    free: bool = False  # the source says that it is free, so its zeros are prices
    rows: int = 1  # how many source rows or meters it was read from
    by_title: bool = False  # `name` is made from a title, so it may match a row but add none
    reason: str = ""  # why the source says the price changed, in our words
    reason_url: str = ""  # the page that the source cites for it
    cites: str = ""  # the seller's page that an aggregator names for this price
    discounted: bool = False  # an undated discount is in the price, so it says nothing of the past


class Skipped(NamedTuple):
    """A source row that is out of scope. Reasons are counted, so keep them few and fixed."""

    key: str
    reason: str


class Problem(NamedTuple):
    """A source row that could not be read. The last good price with this key stands."""

    key: str
    reason: str


class Remark(NamedTuple):
    """Something left unread in a row that was otherwise mapped. It counts as no row."""

    key: str
    reason: str


class ModelFacts(NamedTuple):
    """What one source says of a seller's model, apart from its price."""

    seller: str
    name: str  # the seller's spelling of the model
    key: str
    facts: StatedFacts


Finding = Observation | Skipped | Problem | Remark | ModelFacts


class SourceError(Exception):
    """A whole capture is unusable. The message names the cause."""
