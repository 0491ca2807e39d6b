"""From whatever the caller has to checked counts."""

from enum import Enum
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage.counts import Counts, Usage, meters, to_usage
from ratecard.usage.providers import Reader
from ratecard.usage.responses import USAGE_KEYS, fields_of, with_response
from ratecard.usage.shapes import INPUT_FIELDS, OUTPUT_FIELDS, USAGE_FIELDS, reader_for

MAX_COUNT = 10**15
_MAX_SHAPES = 1024
_MISREAD = (TypeError, AttributeError, KeyError, InvalidUsage)
_NOT_COUNTS = (
    "inference_geo",
    "units_repeat_tokens",
    "speed",
    "service_tier",
    "serviceTier",
    "trafficType",
    "traffic_type",
)
_NO_OUTPUT = "an output count that is null or empty is taken as 0, as for an embedding"
_readers: dict[tuple[str, ...], Reader] = {}


def normalize_usage(usage: object) -> Usage:
    """Read a provider's usage or whole response, as an SDK object or a dict."""
    return to_usage(read_counts(usage))


def read_counts(usage: Any, model: object = None) -> Counts:
    """Clean dicts of a shape seen before are read directly; all else takes the careful way."""
    try:
        if type(usage) is dict:
            counts = _readers[tuple(usage)](usage)
        elif type(usage) is Usage and not any(usage[7:]):
            counts = (*usage[:7], None)
        else:
            return _read_carefully(usage)
        prompt, output, read, written, reasoning, tier, region, rare = counts
        if (
            type(prompt) is type(output) is type(read) is type(written) is type(reasoning) is int
            and 0 <= read <= prompt < MAX_COUNT
            and 0 <= reasoning <= output < MAX_COUNT
            and 0 <= written < MAX_COUNT
            and (tier is None or type(tier) is str)
            and (region is None or type(region) is str)
            and (rare is None or _are_counts(rare))
        ):
            return counts
    except _MISREAD:
        pass
    return _read_carefully(usage)


def read_as(shape: str, usage: Any, model: object = None) -> Counts:
    """Read a usage whose shape is known, as it is in a log of one format."""
    return read_counts(usage, model)


def _are_counts(rare: Json) -> bool:
    return all(type(count) is int and 0 < count < MAX_COUNT for count in rare.values())


def _read_carefully(value: Any) -> Counts:
    fields = fields_of(value)
    for key in USAGE_KEYS:
        if key in fields:
            if fields[key] is None:
                raise InvalidUsage("the response has no usage; a stream has it in its last event")
            return with_response(read_counts(fields[key]), fields)
    try:
        usage = _cleaned(fields, "")
        counts = _reader(tuple(usage))(usage)
        if type(value) is dict:
            _reader(tuple(value))
    except (TypeError, AttributeError, KeyError, RecursionError) as error:
        raise InvalidUsage(f"the usage has an unexpected form: {error!r}") from None
    if not all(label is None or type(label) is str for label in counts[5:7]):
        raise InvalidUsage(f"the usage's tier and region must be text, not {counts[5:7]!r:.60}")
    meters(counts)
    if _is_blank(INPUT_FIELDS, fields, usage):
        raise InvalidUsage("the input count is null or empty, which is not the same as 0")
    if _is_blank(OUTPUT_FIELDS, fields, usage) and not counts[1]:
        rare = counts[7] or {}
        return (*counts[:7], {**rare, "notes": (*rare.get("notes", ()), _NO_OUTPUT)})
    return counts


def _is_blank(names: tuple[str, ...], given: Json, cleaned: Json) -> bool:
    return cleaned.keys().isdisjoint(names) and not given.keys().isdisjoint(names)


def _reader(names: tuple[str, ...]) -> Reader:
    reader = _readers.get(names) or reader_for(names)
    if len(_readers) < _MAX_SHAPES:
        _readers[names] = reader
    return reader


def _cleaned(value: Any, name: str) -> Any:
    """Turn SDK objects into dicts without their nulls, and every count into a checked int."""
    if isinstance(value, Enum):
        return value.value
    if name in ("passes", "notes", "units", "options", "remarks", "charge") or name in _NOT_COUNTS:
        return value
    # A plain `tokens`, as Cohere writes it, is a group of counts.
    if name != "tokens" and name.lower().endswith(("tokens", "count", "requests")):
        return whole_number(value, name)
    if isinstance(value, list):
        return [_cleaned(entry, name) for entry in value]
    if isinstance(value, dict) or hasattr(value, "__dict__") or hasattr(value, "keys"):
        return {
            key: inner if type(inner) is int and 0 <= inner < MAX_COUNT else _cleaned(inner, key)
            for key, inner in fields_of(value).items()
            if inner is not None
        }
    return whole_number(value, name) if name in USAGE_FIELDS else value


def whole_number(value: Any, name: str) -> int:
    """Accept 12, 12.0 and "12", which is how data frames and protobuf write a count."""
    try:
        # In text, 1.000 may be a thousand and 1.2E+06 has lost digits.
        whole = value.strip().removesuffix(".00").removesuffix(".0") if type(value) is str else None
        number = float(value if whole is None else int(whole))
        if number.is_integer() and 0 <= number < MAX_COUNT and not isinstance(value, bool):
            return int(number)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InvalidUsage(f"{name} must be a whole number from 0 to 10^15, not {value!r:.40}")
