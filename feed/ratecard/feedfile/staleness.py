"""The warning for a table that has grown old."""

import sys
import warnings

from ratecard.errors import StalePriceTableWarning
from ratecard.model.row import Day
from ratecard.model.times import days_between, today

STALE_AFTER_DAYS = 45
_warned = False


def age_in_days(day: Day) -> int:
    return days_between(day, today())


def is_stale(day: Day) -> bool:
    return age_in_days(day) > STALE_AFTER_DAYS


def stale_message(day: Day) -> str:
    return (
        f"the price table is from {day}, {age_in_days(day)} days ago: "
        "refresh it, load a newer feed or upgrade ratecard"
    )


def warn_once(day: Day) -> None:
    global _warned
    if _warned:
        return
    _warned = True
    level = 1
    while sys._getframe(level - 1).f_globals.get("__name__", "").startswith("ratecard."):
        level += 1
    warnings.warn(stale_message(day), StalePriceTableWarning, stacklevel=level)
