"""Times as logs and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

from ratecard.errors import InvalidTime
from ratecard.model.row import Day
from ratecard.model.times import read_moment

# 13/08/2026 or 08-13-2026, in which either number may be the day.
EITHER_ORDER = re.compile(r"\s*(\d\d?)[/-](\d\d?)[/-](\d{4})\b")
_DAYS = (
    *("%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d"),
    *("%Y-%m-%d", "%Y.%m.%d", "%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y"),
    *("%d-%b-%y", "%a %d %b %Y", "%A %B %d %Y"),
)
_MONTHS = ("%Y-%m", "%Y/%m", "%m/%Y", "%m.%Y", "%b %Y", "%B %Y")
_CLOCK = re.compile(r"[ T]+(\d\d?)(:\d\d[\d:.]*) ?([AP]M)? ?(?:UTC|GMT)?(Z|[+-][\d:]+)?$", re.I)
# Anything else may be a prompt in the wrong column, and is not shown.
_SHOWN = re.compile(r"[\d\W]*([A-Za-z]{1,9}[\d\W]*){0,2}")


def when(at: Any) -> tuple[Day | None, datetime | None]:
    """Give the UTC day, or the month if that is all there is, and the time if there is one."""
    if at is None or at == "":
        return None, None
    try:
        return read_moment(at)
    except InvalidTime:
        text = " ".join(str(at)[:60].replace(",", " ").split())
    clock = _CLOCK.search(text)
    days = _readings(text[: clock.start()] if clock else text)
    if len(days) > 1:
        raise InvalidTime(f"the date {text!r} may be {' or '.join(days)}: write it in that form")
    if days and not clock:
        return days[0], None
    if days and clock:
        hour = int(clock[1]) % 12 + 12 * (clock[3].upper() == "PM") if clock[3] else int(clock[1])
        with suppress(InvalidTime):
            return read_moment(f"{days[0]}T{hour:02}{clock[2]}{clock[4] or ''}")
    shown = f" {text!r}" if len(text) < 40 and _SHOWN.fullmatch(text) else ""
    raise InvalidTime(
        f"cannot read the time{shown}: write 2026-06-01, 2026-06-01T09:30:00Z or Unix time"
    )


@lru_cache(maxsize=4096)
def _readings(text: str) -> list[str]:
    found = set()
    for form in (*_DAYS, *_MONTHS):
        with suppress(ValueError):
            day = datetime.strptime(text, form).date().isoformat()  # noqa: DTZ007
            found.add(day[:7] if form in _MONTHS else day)
    return sorted(found)
