"""All that the pipeline remembers, in memory."""

from dataclasses import dataclass, field

from ratecard.billing.settle import rules_document
from ratecard.feedfile.checks import SCHEMA
from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.model.facts import FACTS_SCHEMA, FactsDocument
from ratecard.model.price import Json
from ratecard.model.row import FeedDocument, HistoryDocument, Period, Row
from ratecard_pipeline.ingest.claims import SourceState
from ratecard_pipeline.reconcile.corrections import Correction


def _empty(schema: str, unit: str) -> FeedDocument:
    return {
        "schema": schema,
        "date": "",
        "currency": "USD",
        "unit": unit,
        "sources": {},
        "models": {},
    }


def _no_feed() -> FeedDocument:
    return _empty(SCHEMA, "per million tokens")


def _no_unit_feed() -> FeedDocument:
    return _empty(COMPANIONS["unit_prices"].schema, "as each rate's name says")


def _no_facts() -> FactsDocument:
    return {"schema": FACTS_SCHEMA, "date": "", "sources": {}, "models": {}}


@dataclass
class State:
    sources: dict[str, SourceState] = field(default_factory=dict)
    feed: FeedDocument = field(default_factory=_no_feed)  # the last `prices.json`
    periods: dict[str, list[Period]] = field(default_factory=dict)
    unit_feed: FeedDocument = field(default_factory=_no_unit_feed)
    unit_periods: dict[str, list[Period]] = field(default_factory=dict)
    facts: FactsDocument = field(default_factory=_no_facts)
    accepted: dict[str, list[str]] = field(default_factory=dict)  # reviews, by row or source
    corrections: list[Correction] = field(default_factory=list)

    @property
    def rows(self) -> dict[str, Row]:
        return self.feed["models"]

    @property
    def history(self) -> HistoryDocument:
        """The `history.json` that goes with `feed`."""
        return _history("history", self.feed, self.periods)

    def companions(self) -> dict[str, Json]:
        """Give the documents that stand beside `prices.json`, by their key in COMPANIONS."""
        return {
            "history": dict(self.history),
            "unit_prices": dict(self.unit_feed),
            "unit_history": dict(_history("unit_history", self.unit_feed, self.unit_periods)),
            "facts": dict(self.facts),
            "billing_rules": rules_document(
                self.unit_feed["models"] | self.rows, self.feed["date"]
            ),
        }

    def as_feed(self) -> Feed:
        """Give what a reader of the published files would hold."""
        documents = self.companions()
        return Feed(self.feed, self.rows, lambda key: documents.get(key, {}))


def _history(key: str, feed: FeedDocument, periods: dict[str, list[Period]]) -> HistoryDocument:
    return {
        "schema": COMPANIONS[key].schema,
        "date": feed["date"],
        "currency": feed["currency"],
        "unit": feed["unit"],
        "models": periods,
    }
