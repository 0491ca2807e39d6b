"""What is known of a model apart from its price: facts.json, and one line of it as an object."""

from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple, TypedDict

from ratecard.model.row import Day


class StatedFacts(TypedDict, total=False):
    """A source leaves out what it does not know."""

    context_tokens: int  # the whole window
    max_input_tokens: int  # stands in for the window where no source gives one
    max_output_tokens: int
    cache_min_tokens: int
    input_modalities: list[str]  # text, image, audio, video, pdf
    output_modalities: list[str]  # the same words, and embedding
    capabilities: dict[str, bool]  # tools, reasoning, structured_output, caching, web_search
    released_on: Day
    shutdown_on: Day  # at this seller; "not sooner than" is none
    successor: str  # as the same seller spells it
    routed_to: str  # likewise


class FactRow(StatedFacts, total=False):
    """docs/format.md says what each field means. An unknown fact is absent."""

    shutdown_seen: Day  # the day on which this date first appeared
    shutdown_was: Day  # the date before it, if it moved
    source: str  # of each fact that `sources` does not name
    sources: dict[str, str]  # always names a shutdown_on, successor or routed_to


class Facts(NamedTuple):
    """A model's facts at one seller. Each is None where no source states it."""

    row_id: str
    context_tokens: int | None
    max_input_tokens: int | None
    max_output_tokens: int | None
    cache_min_tokens: int | None
    input_modalities: tuple[str, ...] | None
    output_modalities: tuple[str, ...] | None
    capabilities: Mapping[str, bool] | None
    released_on: date | None
    shutdown_on: date | None
    successor: str | None
    routed_to: str | None
    sources: Mapping[str, str]  # the source of each fact that is known

    @classmethod
    def from_row(cls, row_id: str, row: FactRow | None) -> "Facts":
        row = row or {}
        usual = {name: row["source"] for name in cls._fields if name in row and "source" in row}
        usual.pop("sources", None)
        return cls(
            row_id,
            row.get("context_tokens"),
            row.get("max_input_tokens"),
            row.get("max_output_tokens"),
            row.get("cache_min_tokens"),
            tuple(row.get("input_modalities", ())) or None,
            tuple(row.get("output_modalities", ())) or None,
            dict(row.get("capabilities", {})) or None,
            date.fromisoformat(row["released_on"]) if "released_on" in row else None,
            date.fromisoformat(row["shutdown_on"]) if "shutdown_on" in row else None,
            row.get("successor"),
            row.get("routed_to"),
            usual | row.get("sources", {}),
        )

    def supports(self, capability: str) -> bool | None:
        return (self.capabilities or {}).get(capability)

    def has_ended(self, by: date | Day) -> bool:
        """A model has ended from its shutdown day on. With no date known, it has not."""
        return self.shutdown_on is not None and self.shutdown_on.isoformat() <= str(by)

    def to_json(self) -> dict[str, Any]:
        return {name: _as_json(value) for name, value in self._asdict().items()}


def _as_json(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    return list(value) if isinstance(value, tuple) else value
