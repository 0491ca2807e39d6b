"""Which of a row's prices was in force on a day, and what is uncertain about that."""

from typing import NamedTuple

from ratecard.feedfile.feed import Feed
from ratecard.model.note import Note
from ratecard.model.row import Day, Period, Row


class InForce(NamedTuple):
    period: Period | None = None  # None for the row's present price
    assumptions: tuple[Note, ...] = ()
    remarks: tuple[Note, ...] = ()


def in_force(feed: Feed, row_id: str, row: Row, day: Day) -> InForce:
    if day >= feed.header["date"]:
        return InForce(None, _announced(row, day))
    periods = feed.periods(row_id)
    if not periods:
        text = f"this feed has no history for {row_id}; its present price is used"
        return InForce(None, (Note("no_history", text),))
    begun = sum((period["from"] or "") <= day for period in periods)
    period = periods[max(begun - 1, 0)]
    early = f"the history of {row_id} begins on {period['from']}; its earliest price is used"
    return InForce(
        None if period is periods[-1] else period,
        () if begun else (Note("before_history", early),),
        _near_a_change(row_id, periods[begun], day) if 0 < begun < len(periods) else (),
    )


def _announced(row: Row, day: Day) -> tuple[Note, ...]:
    if "scheduled" not in row:
        return ()
    from ratecard.wording.prices import brief_price

    return tuple(
        Note(
            "announced",
            f"{due['source']} announced {brief_price(due)} from {due['from']}, "
            "which no capture has shown in force; the present price is used",
        )
        for due in row["scheduled"]
        if due["from"] <= day
    )


def _near_a_change(row_id: str, later: Period, day: Day) -> tuple[Note, ...]:
    last_seen = later["changed"].get("old_price_seen") if "changed" in later else None
    if later["basis"] != "observed" or not last_seen or day <= last_seen:
        return ()
    text = (
        f"the price of {row_id} changed between {last_seen} and {later['from']}; "
        "the earlier one is used, though the change may be older than this call"
    )
    return (Note("near_change", text),)
