"""From whatever the caller has to a checked Usage."""

from functools import lru_cache
from itertools import compress
from typing import Any

from ratecard.model.price import Json
from ratecard.usage import responses, shapes
from ratecard.usage.counts import Usage
from ratecard.usage.shape import Shape
from ratecard.usage.tally import NullInput, Steps, no_counts, steps_for, tally
from ratecard.usage.values import SCALARS, fields_of, flatten


def normalize_usage(usage: object, model: str | None = None) -> Usage:
    """Read a provider's usage or whole response, as an SDK object or a dict.

    A few shapes mean different things for different models.
    """
    fields = usage if type(usage) is dict else _fields(usage)
    if not responses.MARKS.isdisjoint(fields) and (whole := responses.read(fields, model)):
        return whole
    try:
        return read_as(None, fields, model)
    except NullInput:
        # A record may have two makers' names, with nulls under those that do not apply.
        filled = {name: value for name, value in fields.items() if value is not None}
        shape = shapes.recognise(tuple(flatten(filled)))
        if not shape or "input" not in map(shape.meaning, map(str, filled)):
            raise
        return read_as(shape, filled, model)


def read_as(known: str | Shape | None, usage: Any, model: str | None = None) -> Usage:
    """Read a usage in a shape that is known, as in a log of one format, or else in its own."""
    fields = usage if type(usage) is dict else _fields(usage)
    leaves = fields
    for value in fields.values():
        if type(value) not in SCALARS:
            leaves = flatten(fields)
            break
    shape, steps = _plan(known, tuple(leaves))
    if shape is None:
        raise no_counts(fields)
    counts = tally(shape, steps, leaves, fields, model)
    if shape.original and fields.get(shape.original):
        return responses.with_original(counts, fields[shape.original])
    return counts


@lru_cache(maxsize=1024)
def _plan(known: str | Shape | None, names: tuple[object, ...]) -> tuple[Shape | None, Steps]:
    paths = tuple(map(str, names))
    shape = shapes.named(known) if isinstance(known, str) else known or shapes.recognise(paths)
    return shape, steps_for(shape, names) if shape else ()


def _fields(usage: Any) -> Json:
    if type(usage) is Usage:
        fields = dict(compress(zip(Usage._fields, usage, strict=True), usage))
        # These say something even where they are zero, and the two counts where they are None.
        fields["input_tokens"], fields["output_tokens"] = usage[:2]
        return fields | {name: 0 for name in ("charge", "requests") if getattr(usage, name) == 0}
    fields = fields_of(usage)
    # pydantic-ai's result works its usage out when asked.
    if "_state" in fields and hasattr(usage, "usage"):
        return fields_of(usage.usage() if callable(usage.usage) else usage.usage)
    # genai-prices has our names with pydantic-ai's meaning: its input holds the cache writes.
    if type(usage).__module__.startswith("genai_prices."):
        return {**fields, "details": {}}
    return fields
