"""A log of one's own: providers' responses, batch results, or flat records of counts."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ratecard.logs.formats import flat_names
from ratecard.logs.formats.envelopes import layout_of, unwrap
from ratecard.logs.formats.format import MISREAD, Format, not_an_object, problem
from ratecard.logs.records import ENVELOPES, NO_CALL, Entry, Problem, Record, Rows, decode
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.model.times import read_moment
from ratecard.usage.counts import Usage, with_note
from ratecard.usage.normalize import normalize_usage
from ratecard.usage.shapes import top_level_fields

# Report refuses such a row, unless its model has no output to bill.
NO_OUTPUT_COLUMN = Note(
    "no_output_column", "the file has no column for output tokens, such as output_tokens"
)
_ROUNDED = Note(
    "rounded_count",
    "a count such as 1.25E+04 was rounded by a spreadsheet, and is taken as written",
)
_SCIENTIFIC = re.compile(r"\d\.\d{2,15}E\+?\d\d?", re.IGNORECASE)
_new = tuple.__new__


class _Flat(NamedTuple):
    """The names of a flat record's parts."""

    model: str
    time: str
    usage: str  # empty if the counts stand beside the other fields
    read_own: Callable[[Json, str], Usage]
    labels: tuple[str, ...]  # seller, tier and region; empty if it has none of them


@lru_cache(maxsize=1024)
def _flat(names: tuple[str, ...]) -> _Flat | None:
    """Give None for a record whose parts have to be searched for."""
    layout = layout_of(names)
    if not (
        layout.is_flat
        and len(layout.model) == len(layout.time) == 1
        and (layout.usage or layout.counts)
    ):
        return None
    labels = tuple(layout.labels.get(key, "") for key in ("seller", "tier", "region"))
    usage = layout.usage[0] if layout.usage else ""

    def read_own(record: Json, model: str) -> Usage:
        return normalize_usage({usual: record[n] for n, usual in layout.counts.items()}, model)

    return _Flat(layout.model[0], layout.time[0], usage, read_own, labels if any(labels) else ())


def _read(rows: Rows, shared: Json) -> Iterator[Entry]:
    started: Json = {}
    for line, fields in rows:
        if type(fields) is not dict:
            yield not_an_object(line, fields)
            continue
        try:
            if flat := _flat(tuple(fields)):
                model, at, key, read_own, labels = flat
                model, at = fields[model], fields[at]
                if at and (not key or fields[key]):
                    counts = normalize_usage(fields[key], model) if key else read_own(fields, model)
                    if not counts.units:
                        day, moment = read_moment(at)
                        seller, tier, region = map(fields.get, labels) if labels else _NO_LABELS
                        yield _new(
                            Record,
                            (
                                line,
                                model,
                                counts,
                                day,
                                moment,
                                seller,
                                tier,
                                region,
                                fields,
                                None,
                                None,
                            ),
                        )
                        continue
            # Anthropic's stream gives the input when it starts, and the output with no id or model.
            if fields.get("type") == "message_start":
                started = fields
            elif fields.get("type") == "message_delta" and started:
                given = {
                    name: count for name, count in fields["usage"].items() if count is not None
                }
                message = started["message"] | fields.get("delta", {})
                fields = started | {"message": message | {"usage": message["usage"] | given}}
            yield unwrap(line, fields)
        except MISREAD as error:
            yield problem(line, error)


_NO_LABELS = (None, None, None)


def _read_table(rows: Rows, shared: Json) -> Iterator[Entry]:
    """Rows of plain counts go straight to `_read`; anything else is mended first."""
    rows = iter(rows)
    for line, fields in rows:
        if type(fields) is not dict:
            yield not_an_object(line, fields)
            continue
        lacks_output = not top_level_fields("input").isdisjoint(fields) and top_level_fields(
            "output", "total"
        ).isdisjoint(fields)
        is_nested = any(name.partition(".")[0] in ("usage", *ENVELOPES) for name in fields)
        if is_nested or lacks_output or not (flat := _flat(tuple(fields))):
            notes = (NO_OUTPUT_COLUMN,) if lacks_output and not is_nested else ()
            yield from (_mended(*row, notes) for row in chain([(line, fields)], rows))
        else:
            yield from _plain_rows(chain([(line, fields)], rows), flat)


def _plain_rows(rows: Rows, flat: _Flat) -> Iterator[Entry]:
    model, time, _, read_own, labels = flat
    for line, fields in rows:
        try:
            name = fields[model].strip()
            counts = read_own(fields, name)
            day, moment = read_moment(fields[time])
        except MISREAD:
            counts = None
        if not counts or counts.units:
            yield _mended(line, fields, ())
        else:
            seller, tier, region = map(fields.get, labels) if labels else _NO_LABELS
            yield _new(
                Record, (line, name, counts, day, moment, seller, tier, region, fields, None, None)
            )


def _mended(line: int, row: Json, notes: tuple[Note, ...]) -> Entry:
    """Rebuild objects from cells of JSON and from columns such as `usage.input_tokens`."""
    if type(row) is not dict:
        return not_an_object(line, row)
    fields: Json = {}
    try:
        for column, cell in row.items():
            cell = cell.strip() if type(cell) is str else cell
            if type(cell) is str and flat_names.is_count(column) and _SCIENTIFIC.fullmatch(cell):
                cell, notes = Decimal(cell), (*notes, _ROUNDED)
            elif cell and (
                column == "usage" or (column in (*ENVELOPES, "options") and cell[0] == "{")
            ):
                cell = decode(cell)
            *path, last = column.split(".") if column.startswith("usage.") else (column,)
            if cell not in (None, "") or last in top_level_fields("input", "output"):
                holder = fields
                for name in path:
                    holder = holder.setdefault(name, {})
                holder[last] = cell
    except MISREAD:
        return Problem(line, "invalid usage", "the usage cell is not a JSON object")
    if all(cell is None for cell in fields.values()):
        return NO_CALL
    try:
        entry = unwrap(line, fields)
    except MISREAD as error:
        return problem(line, error)
    for note in notes if type(entry) is Record else ():
        entry = entry._replace(counts=with_note(entry.counts, note))  # type: ignore[union-attr,call-arg]
    return entry


def _claims(fields: Json) -> bool:
    layout = layout_of(tuple(fields))
    counts = set(layout.counts.values()) - {"requests", "speed"}
    return bool(
        layout.usage or counts or any(type(fields[key]) is dict for key in layout.envelopes)
    )


def _columns(columns: list[str]) -> list[str]:
    return list(flat_names.usual_names(tuple(columns)))


FORMAT = Format(
    "calls", _claims, _read, read_table=_read_table, columns=_columns, is_count=flat_names.is_count
)
