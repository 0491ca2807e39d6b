"""All that the pipeline remembers, in memory."""

from dataclasses import dataclass, field

from ratecard.feeds.checks import HISTORY_SCHEMA
from ratecard.pipeline.claims import SourceState
from ratecard.pipeline.corrections import Correction
from ratecard.price import Json


@dataclass
class State:
    sources: dict[str, SourceState] = field(default_factory=dict)
    feed: Json = field(default_factory=dict)  # the last `prices.json`
    periods: dict[str, list[Json]] = field(default_factory=dict)
    accepted: dict[str, list[str]] = field(default_factory=dict)  # reviewed values, by row
    corrections: list[Correction] = field(default_factory=list)

    @property
    def rows(self) -> dict[str, Json]:
        rows: dict[str, Json] = self.feed.get("models", {})
        return rows

    @property
    def history(self) -> Json:
        """The `history.json` that goes with `feed`."""
        header = {name: self.feed[name] for name in ("date", "currency", "unit")}
        return {"schema": HISTORY_SCHEMA, **header, "models": self.periods}
