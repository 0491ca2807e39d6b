"""One row during the replay: who lists it, and what has been published for it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ratecard.model.price import Price
from ratecard.model.row import Day, Hold
from ratecard_pipeline.log import Decision, Opening
from ratecard_pipeline.plausible import Market
from ratecard_pipeline.reconcile.source import SourceState
from ratecard_pipeline.reconcile.track import Offer, Track


class Move(NamedTuple):
    """Rates that were published anew, and the offers that gave them."""

    value: Price
    offers: list[Offer]
    rule: str = ""
    mends: bool = False  # the value that it replaces was wrong all along


class Published(NamedTuple):
    day: Day
    price: Price
    backers: list[Offer]
    moves: list[Move]  # only one, if input or output moved


@dataclass(slots=True, eq=False)
class Standing:
    key: str
    seller: str
    market: Market
    gateway: SourceState | None  # the seller's catalog of all that it sells
    tracks: dict[str, Track] = field(default_factory=dict)
    snapshots: list["Standing"] = field(default_factory=list)  # rows such as `-001`
    aliases: set[str] = field(default_factory=set)
    decisions: list[Decision] = field(default_factory=list)
    opening: Opening | None = None
    is_former_id: bool = False
    published: list[Published] = field(default_factory=list)
    price: Price = field(default_factory=dict)
    backers: list[Offer] = field(default_factory=list)  # of its input and output
    hold: Hold | None = None
    holds: list[tuple[Day, Hold]] = field(default_factory=list)  # each on its first day
    retired_on: Day = ""
    waits_for: set[str] = field(default_factory=set)  # sources whose next reading may change it
    wakes_on: Day = ""  # before this, an aggregator's repeat changes nothing

    def offers(self) -> list[Offer]:
        """Give the input and output of each source that lists the row."""
        tracks = [track for track in self.tracks.values() if not track.dropped]
        if self.gateway and not any(track.source is self.gateway for track in tracks):
            # What the gateway does not list is gone, unless an aggregator listed it since.
            tracks = [track for track in tracks if track.listed > self.gateway.checked]
        if not any(map(self._shows_that_it_is_sold, tracks)):
            return []
        return [track.offer() for track in tracks if self.key not in track.source.faulty]

    def _shows_that_it_is_sold(self, track: Track) -> bool:
        """A guessed name adds no model, and an old page keeps none that others dropped since."""
        is_guessed = track.said[-1].claim.by_title
        if not track.source.is_page:
            return not is_guessed
        dropped = max(other.dropped for other in self.tracks.values())
        return dropped <= track.source.checked and bool(self.price or not is_guessed)

    def price_on(self, day: Day) -> Price:
        """Give what was published on a day, or since the row began or was last mended."""
        for published in reversed(self.published):
            if published.day <= day or any(move.mends for move in published.moves):
                return published.price
        return self.published[0].price
