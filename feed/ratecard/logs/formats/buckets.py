"""What the vendors' usage and cost exports share: sums over a stretch of time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from ratecard.errors import InvalidUsage
from ratecard.logs.dates import when
from ratecard.logs.formats.format import Read, guarded, words
from ratecard.logs.records import Charge, Entry, Held, Notice, Pending, Problem, Record
from ratecard.model.price import Json

STARTS, ENDS = ("start_time", "starting_at", "usage_date_utc"), ("end_time", "ending_at")
_ADDED = Notice(
    "two exports have the same days and labels with other amounts, and are added; "
    "if one is an earlier download of the other, leave it out"
)


class _Bucket(NamedTuple):
    kind: tuple[str, str]  # the vendor, and usage or costs
    start: datetime | None
    width: timedelta
    labels: frozenset[tuple[str, str]]


def results_of(bucket: Json) -> list[Json]:
    """An API nests results in their bucket, and a dashboard's CSV repeats its times in each row."""
    if type(bucket.get("results")) is not list:
        return [bucket]
    times = {name: bucket[name] for name in (*STARTS, *ENDS) if name in bucket}
    return [times | result for result in bucket["results"]]


def time_of(fields: Json, names: tuple[str, ...]) -> datetime | None:
    day, moment = when(next((fields[name] for name in names if fields.get(name)), None))
    return moment or (datetime.fromisoformat(f"{f'{day}-01':.10}T00:00Z") if day else None)


def by_result(read: Callable[[int, Json], Entry], vendor: str) -> Read:
    def one(line: int, fields: Json) -> Entry:
        if not isinstance(entry := read(line, fields), Record | Charge):
            return entry
        entry.fields = fields = entry.fields or fields
        start, end = time_of(fields, STARTS), time_of(fields, ENDS)
        is_hour = ":" in str(fields.get("usage_date_utc"))
        width = end - start if start and end else timedelta(hours=1 if is_hour else 24)
        given = {name: str(fields.get(name)).lower() for name in words(vendor, "labels")}
        given["model"] = str(entry.model).lower()
        named = frozenset(pair for pair in given.items() if pair[1] not in ("none", "", "--"))
        return Pending(_settle, entry, _Bucket((vendor, type(entry).__name__), start, width, named))

    return lambda line, row: (e for part in results_of(row) for e in guarded(one, line, part))


def _settle(held: list[Held]) -> Iterator[tuple[str, Entry]]:
    """Count once what several exports show: the same row again, or a day cut up another way."""
    seen, occurrences = set[object](), Counter[object]()
    days: dict[object, dict[object, list[Held]]] = defaultdict(lambda: defaultdict(list))
    for log, entry, bucket in sorted(held, key=lambda one: one[0]):
        same = (bucket, _figures([(log, entry, bucket)]))
        occurrences[log, same] += 1
        if (same, occurrences[log, same]) in seen:
            yield log, "repeated"
        else:
            seen.add((same, occurrences[log, same]))
            days[bucket.kind, entry.day][log, bucket.width].append((log, entry, bucket))
    for exports in days.values():
        kept: list[list[Held]] = []
        # The export that says most of each call prices it best.
        for rows in sorted(exports.values(), key=lambda rows: -len(_labels(rows))):
            rivals = [other for other in kept if _may_overlap(rows, other)]
            log, _, bucket = rows[0]
            if rivals and _figures(rows) in map(_figures, (*rivals, chain(*rivals))):
                yield from ((log, "repeated") for _ in rows)
            elif other := next((r[0][0] for r in rivals if r[0][2].width != bucket.width), None):
                detail = f"{other} covers these hours in other buckets and amounts: give only one"
                yield from ((log, Problem(one.line, "overlap", detail)) for _, one, _ in rows)
            else:
                kept.append(rows)
                yield from ((log, entry) for _, entry, _ in rows)
                yield from [("", _ADDED)] if rivals else ()


def _figures(rows: Iterable[Held]) -> tuple[Any, ...]:
    each = ((one.amount,) if type(one) is Charge else one.counts[:4] for _, one, _ in rows)
    return tuple(map(sum, zip(*each, strict=True)))


def _labels(rows: list[Held]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for name, value in (pair for _, _, bucket in rows for pair in bucket.labels):
        values[name].add(value)
    return values


def _may_overlap(first: list[Held], second: list[Held]) -> bool:
    ours, theirs = _labels(first), _labels(second)
    if any(ours[name].isdisjoint(theirs[name]) for name in ours.keys() & theirs.keys()):
        return False
    if not first[0][2].start:
        return True
    starts = [[bucket.start for _, _, bucket in rows] for rows in (first, second)]
    ends = (max(starts[0]) + first[0][2].width, max(starts[1]) + second[0][2].width)
    return bool(max(map(min, starts)) < min(ends))


def dollars(amount: object, currency: object, name: str) -> Decimal:
    """Unlike a count, it may be below zero: a credit."""
    if str(currency or "usd").strip().lower() != "usd":
        raise InvalidUsage(f"{name} is in {currency!s:.20}, not USD")
    try:
        number = Decimal(str(amount).strip().replace("$", "", 1))
        if number.is_finite() and (not number or number.adjusted() in range(-40, 15)):
            return number
    except ArithmeticError:
        pass
    raise InvalidUsage(f"{name} must be an amount such as 12.50")
