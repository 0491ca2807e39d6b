"""The normalized usage of one call, and its split into what each rate bills."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, NoReturn

from ratecard.errors import InvalidUsage
from ratecard.model.rates import RATES, UNIT_RATES

UNITS = tuple(RATES[name].usage_field for name in UNIT_RATES)


class _Empty(dict[str, Any]):
    """A default that every Usage can share, and that leaves it hashable and picklable."""

    def __hash__(self) -> int:  # type: ignore[override]
        return 0

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("a Usage cannot be changed: use _replace")

    __setitem__ = __ior__ = setdefault = update = _refuse


class Usage(NamedTuple):
    """What one call used. Cache reads are part of the input; cache writes stand apart."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0  # part of input_tokens
    cache_write_tokens: int = 0  # at every lifetime; not part of input_tokens
    reasoning_tokens: int = 0  # part of output_tokens
    tier: str | None = None  # as the response reports it
    region: str | None = None  # as the response reports it
    cache_write_1h_tokens: int = 0  # part of cache_write_tokens
    cache_write_12h_tokens: int = 0  # part of cache_write_tokens
    input_audio_tokens: int = 0  # part of input_tokens, cached or not
    input_image_tokens: int = 0
    input_video_tokens: int = 0
    cache_read_audio_tokens: int = 0  # part of both cache_read_tokens and input_audio_tokens
    cache_read_image_tokens: int = 0
    output_audio_tokens: int = 0  # part of output_tokens
    output_image_tokens: int = 0
    output_video_tokens: int = 0
    citation_tokens: int = 0  # apart from input and output
    web_searches: int = 0
    file_searches: int = 0
    maps_searches: int = 0
    cache_storage_token_hours: int = 0  # tokens in an explicit cache, times the hours kept
    passes: tuple[tuple[str | None, Any], ...] = ()  # (model, Usage) of requests billed one by one
    notes: tuple[str, ...] = ()  # what reading the provider's usage had to assume
    units: Mapping[str, int | Decimal] = _Empty()  # by the names in UNITS
    options: Mapping[str, str] = _Empty()  # as the response reports them: size, quality and so on
    units_repeat_tokens: bool = False  # both measure the same work, so only one of them is billed
    requests: int | None = None  # how many calls the counts add up, if several
    charge: Decimal | None = None  # in USD, as the response states it
    remarks: tuple[str, ...] = ()  # notes that assume nothing, such as why a refusal is free

    @property
    def prompt_tokens(self) -> int:
        """The whole prompt, which is what a long-context threshold counts."""
        return self.input_tokens + self.cache_write_tokens


# Usage's first seven fields, then its other non-zero ones by name. Most calls have no others, and
# a short plain tuple is built several times faster than a Usage.
Counts = tuple[int, int, int, int, int, str | None, str | None, dict[str, Any] | None]

COUNT_FIELDS = tuple(name for name, zero in Usage._field_defaults.items() if type(zero) is int)
RARE_FIELDS = Usage._fields[7:]


def to_usage(counts: Counts) -> Usage:
    return Usage(*counts[:7], **(counts[7] or {}))


# A rare count: the rate that bills it, and the rates whose counts it comes out of.
_METERS = {
    rate.usage_field: (rate.name, *rate.part_of)
    for rate in RATES.values()
    if rate.usage_field in RARE_FIELDS
}


def meters(counts: Counts) -> dict[str, int]:
    """Split a call so that each token is under exactly one rate name."""
    prompt, output, read, written, reasoning, _, _, rare = counts
    split = {
        "input": prompt - read,
        "cache_read": read,
        "cache_write": written,
        "output": output - reasoning,
        "reasoning": reasoning,
    }
    for field, count in rare.items() if rare else ():
        if field in _METERS:
            name, *wholes = _METERS[field]
            split[name] = split.get(name, 0) + count
            for whole in wholes:
                split[whole] = split.get(whole, 0) - count
            if len(wholes) > 1:  # It left `input` twice: as cached, and as audio or image.
                split["input"] += count
    if min(split.values()) < 0:
        name = min(split, key=split.__getitem__)
        raise InvalidUsage(
            f"impossible counts: the parts of {name} exceed the whole by {-split[name]:,} tokens. "
            "Cache reads are part of the input, reasoning is part of the output, and a "
            "lifetime's writes are part of all writes"
        )
    return {name: count for name, count in split.items() if count}


def to_counts(usage: Usage) -> Counts:
    rare = {name: value for name, value in zip(RARE_FIELDS, usage[7:], strict=True) if value}
    if usage.charge is not None:
        rare["charge"] = usage.charge
    return (*usage[:7], rare or None)


def with_fields(counts: Counts, **fields: Any) -> Counts:
    return (*counts[:7], {**(counts[7] or {}), **fields})


def with_note(counts: Counts, note: str, kind: str = "notes") -> Counts:
    notes = (counts[7] or {}).get(kind, ())
    return counts if note in notes else with_fields(counts, **{kind: (*notes, note)})


_TOKEN_FIELDS = tuple(name for name in COUNT_FIELDS if name.endswith("_tokens"))


def tokens_of(usage: Usage) -> Usage:
    return Usage(**{name: getattr(usage, name) for name in _TOKEN_FIELDS})


def with_passes(counts: Counts, passes: Sequence[tuple[str | None, Usage]]) -> Counts:
    """Make a call of these requests. Its tokens become their sums, and the rest of it stays."""
    sums: dict[str, Any] = {
        name: sum(getattr(usage, name) for _, usage in passes) for name in _TOKEN_FIELDS
    }
    return to_counts(to_usage(counts)._replace(**sums, passes=tuple(passes)))
