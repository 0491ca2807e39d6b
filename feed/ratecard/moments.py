"""Reading the time of a call."""

from datetime import UTC, date, datetime

from ratecard.errors import InvalidUsage
from ratecard.price import Day

Moment = str | date | int | float

# Unix times count in seconds, milli-, micro- or nanoseconds. From 2001 to 2286 the size says which.
_UNIX_UNITS = (1, 10**3, 10**6, 10**9)


def read_moment(at: Moment) -> tuple[Day, datetime | None]:
    """Give the UTC day and, where `at` has one, the UTC time. A time with no zone is UTC."""
    try:
        moment = _parse(at) if isinstance(at, str) else at
        if isinstance(moment, int | float):
            unit = next(unit for unit in _UNIX_UNITS if 1e9 <= moment / unit < 1e10)
            moment = datetime.fromtimestamp(moment / unit, UTC)
        if isinstance(moment, datetime):
            moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
            return moment.date().isoformat(), moment
        return date.isoformat(moment), None
    except (ValueError, TypeError, OverflowError, StopIteration):
        raise InvalidUsage(
            f"cannot read the time {at!r:.60}: write 2026-06-01, 2026-06-01T09:30:00Z or Unix time"
        ) from None


def _parse(text: str) -> date | float:
    text = text.strip().upper()
    if len(text) > len("20260601") and text.replace(".", "", 1).isdigit():
        return float(text)
    if len(text) <= len("2026-06-01"):
        return date.fromisoformat(text)
    return datetime.fromisoformat(text.removesuffix(" UTC"))
