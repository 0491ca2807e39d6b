"""Days and times, all in UTC."""

from datetime import UTC, date, datetime

from ratecard.errors import InvalidTime
from ratecard.model.row import Day

Moment = str | date | int | float

_parse_time = datetime.fromisoformat
_days: dict[int, Day] = {}  # Looking a day up is faster than spelling it.


def today() -> Day:
    return datetime.now(UTC).date().isoformat()


def days_after(day: Day, days: int) -> Day:
    return date.fromordinal(date.fromisoformat(day).toordinal() + days).isoformat()


def days_between(start: Day, end: Day) -> int:
    return (date.fromisoformat(end) - date.fromisoformat(start)).days


def checked_day(text: str) -> Day:
    if date.fromisoformat(text).isoformat() != text:
        raise ValueError(f"{text!r} is not written YYYY-MM-DD")
    return text


def read_moment(at: Moment) -> tuple[Day, datetime | None]:
    """Give the UTC day and, where `at` has one, the UTC time. A time with no zone is UTC."""
    try:
        if type(at) is str and len(at) > 19 and at[10] == "T" and at[-1] == "Z":
            moment = _parse_time(at)
        elif type(at) is int and 1_000_000_000 <= at < 10_000_000_000:
            moment = datetime.fromtimestamp(at, UTC)
        elif isinstance(parsed := _parse(at), datetime):
            moment = parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
        else:
            return date.isoformat(parsed), None
    except (ValueError, TypeError, OverflowError):
        raise InvalidTime(
            f"cannot read the time {at!r:.60}: write 2026-06-01, 2026-06-01T09:30:00Z or Unix time"
        ) from None
    number = moment.toordinal()
    return _days.get(number) or _days.setdefault(number, moment.date().isoformat()), moment


def _parse(at: Moment) -> date:
    if isinstance(at, str):
        text = at.strip().upper().replace("/", "-")
        if len(text) <= len("20260601") or not text.replace(".", "", 1).isdigit():
            is_day = len(text) <= len("2026-06-01")
            return date.fromisoformat(text) if is_day else _parse_time(text.removesuffix(" UTC"))
        at = float(text)
    if isinstance(at, date):
        return at
    at = float(at)
    # Seconds, milli-, micro- or nanoseconds: from 2001 to 2286 the size says which.
    for unit in (1, 10**3, 10**6, 10**9):
        if 1e9 <= at / unit < 1e10:
            return datetime.fromtimestamp(at / unit, UTC)
    raise ValueError(at)
