"""What a feed says of the models in a pin: prices that moved, and what is about to happen."""

from dataclasses import dataclass, field

from ratecard.drift.changes import about, announcement, row_changes
from ratecard.drift.past import new_repairs
from ratecard.drift.records import RowChange, Shutdown, TableDrift
from ratecard.drift.report import Drift
from ratecard.drift.rule_changes import rule_changes
from ratecard.drift.shutdowns import SOON_DAYS, new_shutdowns, shutdowns_in
from ratecard.errors import FeedError
from ratecard.feedfile.feed import Feed
from ratecard.model.price import Json, price_from_json
from ratecard.model.row import Day, Row, Scheduled
from ratecard.model.times import days_after
from ratecard.text import printable
from ratecard.wording.facts import ending_text

_MOVED = ("price", "coverage", "removed")


@dataclass
class PinCheck(Drift):
    """Only what changes today's bill is drift here. The rest is named."""

    today: Day = ""
    ending: list[Shutdown] = field(default_factory=list)
    announced: list[RowChange] = field(default_factory=list)
    too_soon: list[str] = field(default_factory=list)  # ids that end within the days asked for
    other_announcements: list[Day] = field(default_factory=list)  # days on which the two differ
    split: list[str] = field(default_factory=list)  # pinned names that now mean another row

    @property
    def found(self) -> bool:
        is_due = any(day <= self.today for day in self.other_announcements)
        return bool(self.rules or self.split) or is_due or not all(map(_only_gained, self.changes))

    def too_soon_text(self) -> str:
        soon = (one for one in self.ending if one["id"] in self.too_soon)
        texts = (f"{one['id']} {ending_text(one['shutdown_on'], self.today)}" for one in soon)
        return printable("; ".join(texts))

    def to_json(self) -> Json:
        ending = [{**one, "ended": one["shutdown_on"] <= self.today} for one in self.ending]
        return {
            **super().to_json(),
            "ending": ending,
            "announced": self.announced,
            "too_soon": self.too_soon,
            "split": self.split,
        }


def _only_gained(change: RowChange) -> bool:
    """A rate that is merely new moves no price. A new surcharge on long prompts does."""
    return change["type"] == "coverage" and all(
        move["old"] is None
        and not (move["rate"] == "input" and move.get("when", {}).keys() == {"above_tokens"})
        for move in change["moves"]
    )


def check_pin(pin: Feed, feed: Feed, today: Day, shutdown_within: int | None) -> PinCheck:
    """`feed` holds the rows that the pinned ones are now, under the pin's ids."""
    names = sorted(pin.all_rows)
    # A row's aliases count only if they were asked for by name.
    in_use = {*names, *pin.header["pin"].get("aliases", ())}
    dated = feed if feed.companion("facts") else pin
    if shutdown_within is not None and not dated.companion("facts"):
        raise FeedError("shutdown dates cannot be checked: the feed has no facts.json beside it")
    horizon = days_after(today, max(SOON_DAYS, shutdown_within or 0))
    dates = (one for one in shutdowns_in(dated, names) if one["id"] in in_use)
    ending = [one for one in dates if one["shutdown_on"] <= horizon]
    limit = "" if shutdown_within is None else days_after(today, shutdown_within)
    ours, theirs = (
        {(due["from"], name, str(price_from_json(due))) for name, _, due in _due(one)}
        for one in (pin, feed)
    )
    other = [day for day, *_ in ours ^ theirs]
    return PinCheck(
        pin.header["date"],
        feed.header["date"],
        _moved(pin, feed, names),
        _moved(pin.units, feed.units, names),
        [one for one in new_shutdowns(pin, feed, names) if one["id"] in in_use],
        rule_changes(pin, feed, names),
        notes=["The pin's announced prices are not the feed's."] if other else [],
        other_announcements=other,
        today=today,
        ending=ending,
        announced=[{**about(id_, row), **announcement(row, due)} for id_, row, due in _due(feed)],
        too_soon=[one["id"] for one in ending if one["shutdown_on"] <= limit],
    )


def _due(feed: Feed) -> list[tuple[str, Row, Scheduled]]:
    rows = (*feed.rows.items(), *feed.unit_rows.items())
    return [(name, row, due) for name, row in rows for due in row.get("scheduled", ())]


def _moved(pin: Feed, feed: Feed, names: list[str]) -> TableDrift:
    """What the feed's reviewers must decide is left out."""

    def moved(change: RowChange) -> bool:
        if change["type"] == "added" and change["id"] not in pin.rows:
            # The model is now billed in a second way. Older pins hold no unit prices at all.
            return feed.rows[change["id"]].get("first_seen", "") > pin.header["date"]
        return change["type"] in _MOVED

    return {
        "held": [],
        "disputes": [],
        "changes": list(filter(moved, row_changes(pin, feed, names))),
        "repairs": list(new_repairs(pin, feed, names)) if pin.history else [],
        "provenance_only": [],
    }
