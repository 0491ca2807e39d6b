"""The drift between two feeds, as data."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from ratecard.drift import needs_review
from ratecard.drift.changes import aliases, row_changes
from ratecard.drift.past import new_repairs
from ratecard.drift.records import AilingSource, Asked, RowChange, RowRepair, Shutdown, TableDrift
from ratecard.drift.rule_changes import RuleChange, rule_changes
from ratecard.drift.shutdowns import new_shutdowns
from ratecard.errors import FeedError
from ratecard.feedfile.feed import Feed
from ratecard.model.price import Json
from ratecard.model.row import Day


@dataclass
class Drift:
    old_date: Day
    new_date: Day
    tokens: TableDrift
    units: TableDrift
    shutdowns: list[Shutdown]
    rules: list[RuleChange]
    sources: list[AilingSource] = field(default_factory=list)
    questions: list[Asked] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what could not be compared

    @property
    def tables(self) -> tuple[TableDrift, TableDrift]:
        return self.tokens, self.units

    @property
    def changes(self) -> list[RowChange]:
        return self.tokens["changes"] + self.units["changes"]

    @property
    def repairs(self) -> list[RowRepair]:
        """Leave out the days since a backdated change, whose own line gives its date."""
        told = {(one["id"], one.get("from", "")) for one in self.changes if "cause" in one}
        repairs = self.tokens["repairs"] + self.units["repairs"]
        return [one for one in repairs if (one["id"], one["from"]) not in told]

    @property
    def needs_decision(self) -> bool:
        return any(question["new"] for question in self.questions)

    @property
    def found(self) -> bool:
        return any((self.changes, self.shutdowns, self.rules, self.repairs, self.needs_decision))

    def to_json(self) -> Json:
        return {
            "schema": "ratecard-drift/1",
            "drift": self.found,
            "needs_decision": self.needs_decision,
            "old_date": self.old_date,
            "new_date": self.new_date,
            **self.tokens,
            "sources": self.sources,
            "questions": self.questions,
            "source_holds": [
                {"name": q["id"], **q} for q in self.questions if q["kind"] == "source"
            ],
            "units": self.units,
            "shutdowns": self.shutdowns,
            "rules": self.rules,
            "notes": self.notes,
        }


def compare_feeds(old: Feed, new: Feed, patterns: Sequence[str] = ()) -> Drift:
    """With `patterns`, only the rows that they match count, and only those rows' sources."""
    tables = (old, new, old.units, new.units)
    ids = {name for feed in tables for name in (*feed.rows, *feed.header.get("withheld", ()))}
    unreadable = {name for feed in tables for name in feed.unreadable}
    names = sorted((_watched(ids, patterns, tables) if patterns else ids) - unreadable)
    notes = []
    if unreadable:
        notes.append(f"Rows that only a later release can price were skipped: {len(unreadable):,}.")
    # A feed that was copied without the files beside it has not lost its unit prices.
    both_have_units = bool(old.companion("unit_prices") and new.companion("unit_prices"))
    if not both_have_units and (old.unit_rows or new.unit_rows):
        notes.append("Only one feed has unit prices, so they were not compared.")
    sources = list(needs_review.ailing_sources(old.header, new.header))
    questions = needs_review.questions(old.header, new.header)
    if patterns:
        rows = [feed.rows[name] for feed in (new, new.units) for name in names if name in feed.rows]
        backing = {source for row in rows for source in (row["source"], *row.get("agreed_by", ()))}
        sources = [source for source in sources if source["name"] in backing]
        questions = [question for question in questions if question["id"] in {*names, *backing}]
    return Drift(
        old.header["date"],
        new.header["date"],
        table_drift(old, new, names),
        table_drift(old.units, new.units, names if both_have_units else []),
        list(new_shutdowns(old, new, names)),
        rule_changes(old, new, names),
        sources,
        questions,
        notes,
    )


def table_drift(old: Feed, new: Feed, names: Sequence[str]) -> TableDrift:
    edited = [name for name in names if old.rows.get(name) != new.rows.get(name)]
    changes = list(row_changes(old, new, edited))
    changed = {change["id"] for change in changes}
    return {
        "held": list(needs_review.holds(old, new, names)),
        "disputes": list(needs_review.new_disputes(old, new, edited)),
        "changes": changes,
        "repairs": list(new_repairs(old, new, names)),
        "provenance_only": [name for name in edited if name not in changed],
    }


def _watched(ids: set[str], patterns: Sequence[str], tables: Sequence[Feed]) -> set[str]:
    known_as = [(name, name) for name in ids]
    known_as += [pair for feed in tables for pair in aliases(feed.rows)]
    watched: set[str] = set()
    for pattern in patterns:
        matched = {name for name, other in known_as if fnmatchcase(other.lower(), pattern.lower())}
        if not matched:  # A typo would hide drift for ever.
            raise FeedError(f"no row of either feed matches {pattern!r}; see `ratecard list`")
        watched |= matched
    return watched
