"""Sets of minutes in a UTC week, so that every source's off-peak hours get one spelling."""

import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field

from ratecard.model.price import Window

_DAY = 24 * 60
_WEEK = 7 * _DAY
_WHOLE_DAY = (1 << _DAY) - 1
WHOLE_WEEK = (1 << _WEEK) - 1  # one bit a minute, from Monday 00:00
EVERY_DAY = range(1, 8)
_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
Weekday = Annotated[
    int,
    Field(ge=1, le=7),
    BeforeValidator(lambda day: _NAMES.index(day) + 1 if day in _NAMES else day),
]


def daily(start: int, end: int) -> int:
    """Give the minutes from `start` up to `end` on every day; an earlier end wraps midnight."""
    day = (1 << end) - (1 << start) if start < end else _WHOLE_DAY ^ ((1 << start) - (1 << end))
    return sum(day << (_DAY * index) for index in range(7))


def weekdays(days: Iterable[int], utc_offset_minutes: int = 0) -> int:
    """Give all the minutes of ISO weekdays that are counted in a zone with this offset."""
    local = sum(_WHOLE_DAY << (_DAY * (day - 1)) for day in set(days))
    shift = utc_offset_minutes % _WEEK
    return (local >> shift | local << (_WEEK - shift)) & WHOLE_WEEK


def of_spans(spans: Iterable[str]) -> int:
    """Give the minutes of every day that spans such as `01:00-04:00` cover."""
    minutes = 0
    for span in spans:
        minutes |= daily(*(_minute_of_day(time) for time in span.split("-")))
    return minutes


def _minute_of_day(time: str) -> int:
    hours, minutes = map(int, time.split(":"))
    if not (0 <= minutes < 60 and 0 <= hours * 60 + minutes <= _DAY):
        raise ValueError(f"{hours}:{minutes:02} is not a time of day")
    return hours * 60 + minutes


def windows(minutes: int) -> tuple[Window, ...]:
    days_by_hours: dict[tuple[str, ...], list[int]] = {}
    for day in EVERY_DAY:
        bits = format(minutes >> (_DAY * (day - 1)) & _WHOLE_DAY, f"0{_DAY}b")[::-1]
        hours = tuple(
            f"{_clock(run.start())}-{_clock(run.end())}" for run in re.finditer("1+", bits)
        )
        if hours:
            days_by_hours.setdefault(hours, []).append(day)
    return tuple(Window(tuple(days), hours) for hours, days in days_by_hours.items())


def _clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"
