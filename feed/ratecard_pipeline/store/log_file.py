"""The log as text: one JSON object a line, sorted by day, each reading before what it changed."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from msgspec import json

from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard.model.times import checked_day
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.log import (
    FAILURES,
    LEFT_OUT,
    Claim,
    Decision,
    Fault,
    Opening,
    Reading,
    Record,
    SourceLog,
    Statement,
    decoded,
)

DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_Record = TypeVar("_Record", Decision, Opening)


class _Line(Record, frozen=True, tag_field="is"):
    day: Day


class _Reading(_Line, frozen=True, tag="reading"):
    sha256: str = ""
    url: str = ""
    failure: str = ""


class _Claim(_Line, frozen=True, tag="claim"):
    id: str
    says: Claim | None


class _Facts(_Line, frozen=True, tag="facts"):
    id: str
    says: Statement | None


class _Fault(_Line, frozen=True, tag="fault"):
    id: str
    says: Fault | None


_decode = json.Decoder(_Reading | _Claim | _Facts | _Fault).decode
dump_records = json.Encoder().encode_lines


def dump_log(log: SourceLog) -> bytes:
    return dump_records(_lines(log))


def _lines(log: SourceLog) -> Iterator[_Line]:
    for reading in log.readings:
        yield _Reading(reading.day, reading.sha256, reading.url, reading.failure)
        for line, table in zip((_Claim, _Facts, _Fault), reading.changes.tables(), strict=True):
            yield from [line(reading.day, key, table[key]) for key in sorted(table)]


def read_log(path: Path) -> SourceLog:
    readings = [Reading("")]

    def take(text: bytes) -> None:
        line, last = _decode(text), readings[-1]
        if type(line) is _Reading:
            if checked_day(line.day) < last.day:
                raise ValueError(f"it stands after a reading of {last.day}")
            if line.failure not in ("", LEFT_OUT, *FAILURES):
                raise ValueError(f"unknown failure {line.failure!r}")
            readings.append(Reading(line.day, line.sha256, line.url, line.failure))
        elif line.day != last.day or last.failure:
            raise ValueError("the reading of its day does not stand before it")
        elif type(line) is _Claim:
            if claim := line.says:
                _check_prices(claim.price, (*claim.past, *claim.scheduled))
                if not claim.keys:
                    raise ValueError("a claim names no entry of its source")
            last.changes.claims[line.id] = claim
        else:
            table: Json = last.changes.facts if type(line) is _Facts else last.changes.faults
            table[line.id] = line.says

    _each_line(path, take)
    return SourceLog(readings[1:])


def read_records(path: Path, kind: type[_Record]) -> list[_Record]:
    records: list[_Record] = []

    def take(text: bytes) -> None:
        record = json.decode(text, type=kind)
        checked_day(record.day)
        if isinstance(record, Decision) and record.price:
            _check_prices(record.price, ())
        records.append(record)

    _each_line(path, take)
    return records


def _each_line(path: Path, take: Callable[[bytes], None]) -> None:
    for number, text in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if text:
                take(text)
        except DAMAGE as error:
            raise BuildError(f"{path}, line {number} is damaged ({error}); restore it") from error


def _check_prices(price: Any, periods: Iterable[tuple[Day | None, Any]]) -> None:
    decoded(price)
    for start, other in periods:
        decoded(other)
        if start:
            checked_day(start)
