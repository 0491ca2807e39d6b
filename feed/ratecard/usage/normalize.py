"""From whatever the caller has to checked counts."""

from collections.abc import Callable, Mapping
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage import responses, shapes
from ratecard.usage.counts import Counts, Usage, to_usage
from ratecard.usage.quick import Quick, quick_reader, read_plain
from ratecard.usage.shape import Shape
from ratecard.usage.tally import NullInput, Steps, no_counts, steps_for, tally
from ratecard.usage.values import MAX_COUNT, fields_of, flatten, whole_number

__all__ = ["MAX_COUNT", "normalize_usage", "read_as", "read_counts", "whole_number"]

_MAX_REMEMBERED = 1024
_MISREAD = (TypeError, KeyError, InvalidUsage)
_KEPT_IF_ZERO = (*Usage._fields[:7], "charge")

Names = tuple[str, ...]
# By top-level names; and for a shape that the caller names, by that and the names.
_quick: dict[Names, Quick] = {}
_quick_as: dict[tuple[str, Names], Quick] = {}
_plans: dict[tuple[str, Names, Names], tuple[Shape, Steps, Quick | None]] = {}


def normalize_usage(usage: object, model: str | None = None) -> Usage:
    """Read a provider's usage or whole response, as an SDK object or a dict."""
    return to_usage(read_counts(usage, model))


def read_counts(usage: Any, model: object = None) -> Counts:
    """Recognise a usage or a response. A few shapes mean different things for different models."""
    if type(usage) is dict:
        fields = usage
    elif type(usage) is Usage and (counts := read_plain(usage)):
        return counts
    else:
        fields = _fields(usage)
    if quick := _quick.get(names := tuple(fields)):
        try:
            if counts := quick(fields):
                return counts
        except _MISREAD:
            pass
    model = model if isinstance(model, str) else None
    if counts := responses.read(fields, names, model):
        return counts
    try:
        return _read(None, names, fields, model)
    except NullInput:
        # A record may have two makers' names, with nulls under those that do not apply.
        filled = {name: value for name, value in fields.items() if value is not None}
        shape = shapes.recognise(tuple(flatten(filled)))
        if not shape or "input" not in map(shape.meaning, map(str, filled)):
            raise
        return read_as(shape.name, filled, model)


def flat_reader(names: Mapping[str, str]) -> Callable[[Json, object], Counts]:
    """Read counts that stand among a record's other fields. `names` gives each its usual name."""
    usual = tuple(names.values())
    is_as_usual = tuple(names) == usual

    def read(record: Json, model: object) -> Counts:
        # A quick reader looks only at its own fields, so they need not be copied out first.
        if is_as_usual and (quick := _quick.get(usual)):
            try:
                if counts := quick(record):
                    return counts
            except _MISREAD:
                pass
        return read_counts({names[name]: record[name] for name in names}, model)

    return read


def read_as(shape: str | Shape, usage: Any, model: object = None) -> Counts:
    """Read a usage whose shape is known, as it is in a log of one format."""
    fields = usage if type(usage) is dict else _fields(usage)
    names = tuple(fields)
    if quick := _quick_as.get((shape if isinstance(shape, str) else shape.name, names)):
        try:
            if counts := quick(fields):
                return counts
        except _MISREAD:
            pass
    known = shapes.named(shape) if isinstance(shape, str) else shape
    return _read(known, names, fields, model if isinstance(model, str) else None)


def _fields(usage: Any) -> Json:
    if type(usage) is Usage:
        pairs = zip(Usage._fields, usage, strict=True)
        return {name: value for name, value in pairs if value or name in _KEPT_IF_ZERO}
    fields = fields_of(usage)
    # pydantic-ai's result works its usage out when asked.
    if "_state" in fields and hasattr(usage, "usage"):
        return fields_of(usage.usage() if callable(usage.usage) else usage.usage)
    return fields


def _read(known: Shape | None, names: Names, fields: Json, model: str | None) -> Counts:
    named = known.name if known else ""
    leaves = flatten(fields)
    paths = tuple(leaves)
    if not (plan := _plans.get((named, names, paths))):
        shape = known or shapes.recognise(paths)
        if shape is None:
            raise no_counts(fields)
        plan = shape, steps_for(shape, paths), quick_reader(shape, names, paths)
        _remember(_plans, (named, names, paths), plan)
    shape, steps, quick = plan
    counts = tally(shape, steps, leaves, fields, model)
    if shape.original and fields.get(shape.original):
        return responses.with_original(counts, fields[shape.original])
    if quick and named:
        _remember(_quick_as, (named, names), quick)
    elif quick and responses.MARKS.isdisjoint(names):
        _remember(_quick, names, quick)
    return counts


def _remember(cache: dict[Any, Any], key: object, value: object) -> None:
    if len(cache) >= _MAX_REMEMBERED:
        cache.clear()
    cache[key] = value
