"""What the vendors' usage and cost exports share: sums over a stretch of time."""

from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal

from ratecard.errors import InvalidUsage
from ratecard.logs.formats.format import Reader, each
from ratecard.logs.records import NO_CALL, Entry, Rows
from ratecard.model.price import Json

_TIMES = ("start_time", "end_time", "starting_at", "ending_at")


def results_of(bucket: Json) -> list[Json]:
    """An API nests results in their bucket, and a dashboard's CSV repeats its times in each row."""
    if type(bucket.get("results")) is not list:
        return [bucket]
    times = {name: bucket[name] for name in _TIMES if name in bucket}
    return [times | result for result in bucket["results"] if type(result) is dict]


def by_result(read: Callable[[int, Json, str], Entry], labels: tuple[str, ...]) -> Reader:
    """`read` also gets an id made of the `labels`, by which exports that overlap count once."""

    def read_file(rows: Rows, shared: Json) -> Iterator[Entry]:
        seen = Counter[str]()

        def results() -> Rows:
            for line, row in rows:
                for result in results_of(row) if type(row) is dict else [row]:
                    yield line, result

        def one(line: int, fields: Json) -> Iterator[Entry]:
            key = " ".join(
                str(fields.get(name) or "").lower().removeprefix("false") for name in labels
            )
            seen[key] += 1
            yield read(line, fields, f"{read.__module__} {key} {seen[key]}") if fields else NO_CALL

        return each(results(), one)

    return read_file


def dollars(amount: object, currency: object, name: str) -> Decimal:
    """Unlike a count, it may be below zero: a credit."""
    if str(currency or "usd").strip().lower() != "usd":
        raise InvalidUsage(f"{name} is in {currency!s:.20}, not USD")
    try:
        if (
            number := Decimal(str(amount).strip().replace("$", "", 1))
        ).is_finite() and number.adjusted() in range(-40, 15):
            return number
    except ArithmeticError:
        pass
    raise InvalidUsage(f"{name} must be an amount such as 12.50, not {amount!r:.40}")
