"""All that the pipeline remembers, in memory."""

from dataclasses import dataclass, field

from ratecard.feeds.checks import HISTORY_SCHEMA, SCHEMA
from ratecard.model.row import FeedDocument, HistoryDocument, Period, Row
from ratecard.pipeline.ingest.claims import SourceState
from ratecard.pipeline.reconcile.corrections import Correction


def _no_feed() -> FeedDocument:
    return {"schema": SCHEMA, "date": "", "currency": "", "unit": "", "sources": {}, "models": {}}


@dataclass
class State:
    sources: dict[str, SourceState] = field(default_factory=dict)
    feed: FeedDocument = field(default_factory=_no_feed)  # the last `prices.json`
    periods: dict[str, list[Period]] = field(default_factory=dict)
    accepted: dict[str, list[str]] = field(default_factory=dict)  # reviewed values, by row
    corrections: list[Correction] = field(default_factory=list)

    @property
    def rows(self) -> dict[str, Row]:
        return self.feed["models"]

    @property
    def history(self) -> HistoryDocument:
        """The `history.json` that goes with `feed`."""
        return {
            "schema": HISTORY_SCHEMA,
            "date": self.feed["date"],
            "currency": self.feed["currency"],
            "unit": self.feed["unit"],
            "models": self.periods,
        }
