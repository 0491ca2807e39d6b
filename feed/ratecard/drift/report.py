"""The drift between two feeds, as data."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ratecard.drift import needs_review
from ratecard.drift.changes import aliases, row_changes
from ratecard.model.price import Json
from ratecard.model.row import Day


class NothingWatched(Exception):
    """A pattern of the watch list matches no row, so it would hide drift for ever."""


@dataclass
class Drift:
    old_date: Day
    new_date: Day
    held: list[Json]
    disputes: list[Json]
    sources: list[Json]
    changes: list[Json]
    provenance_only: list[str]

    @property
    def needs_decision(self) -> bool:
        """Tell whether the new feed brings something that only a person can settle."""
        shrunk = [source for source in self.sources if source.get("acceptable")]
        return bool(self.disputes) or any(item["new"] for item in (*self.held, *shrunk))

    @property
    def found(self) -> bool:
        return bool(self.changes) or self.needs_decision

    def to_json(self) -> Json:
        verdict = {"drift": self.found, "needs_decision": self.needs_decision}
        return {"schema": "ratecard-drift/1", **verdict, **vars(self)}


def compare(old: Json, new: Json, patterns: Sequence[str] = ()) -> Drift:
    """With `patterns`, only the rows that they match count, and only those rows' sources."""
    names = sorted({*old["models"], *new["models"], *new.get("withheld", ())})
    sources = list(needs_review.ailing_sources(old, new))
    if patterns:
        names = _watched(names, patterns, old, new)
        rows = [new["models"][name] for name in names if name in new["models"]]
        backing = {source for row in rows for source in (row["source"], *row.get("agreed_by", ()))}
        sources = [source for source in sources if source["name"] in backing]
    changes = list(row_changes(old["models"], new["models"], names))
    return Drift(
        old["date"],
        new["date"],
        list(needs_review.holds(old, new, names)),
        list(needs_review.new_disputes(old, new, names)),
        sources,
        [change for change in changes if change["type"] != "provenance"],
        [change["id"] for change in changes if change["type"] == "provenance"],
    )


def _watched(names: list[str], patterns: Sequence[str], old: Json, new: Json) -> list[str]:
    spellings = [(name, name) for name in names]
    spellings += [*aliases(old["models"]), *aliases(new["models"])]
    watched: set[str] = set()
    for pattern in patterns:
        lower = pattern.lower()
        matched = {name for name, spelling in spellings if fnmatchcase(spelling.lower(), lower)}
        if not matched:
            raise NothingWatched(f"no row of either feed matches {pattern!r}; see `ratecard list`")
        watched |= matched
    return sorted(watched)
