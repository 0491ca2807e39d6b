"""The normalized usage of one call, and its split into what each rate bills."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import compress
from operator import attrgetter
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
    seller: str | None = None  # who served the call, where the response shows it
    at: str | None = None  # when, in ISO 8601, where the response says

    @property
    def prompt_tokens(self) -> int:
        """The whole prompt, which is what a long-context threshold counts."""
        return self.input_tokens + self.cache_write_tokens


COUNT_FIELDS = tuple(name for name, zero in Usage._field_defaults.items() if type(zero) is int)
TOKEN_FIELDS = tuple(name for name in COUNT_FIELDS if name.endswith("_tokens"))
FEE_FIELDS = tuple(name for name in COUNT_FIELDS if name not in TOKEN_FIELDS)
NOTHING_ELSE = Usage()[7:]
_new = tuple.__new__
# The rates of the less common counts.
_METERS = [rate for rate in RATES.values() if rate.usage_field in COUNT_FIELDS[5:]]
_metered_counts = attrgetter(*(rate.usage_field for rate in _METERS))
_UNIT_RATES = dict(zip(UNITS, UNIT_RATES, strict=True))

Split = dict[str, Any]  # counts, by the name of the rate that bills each


def plain_usage(*first_seven: int | str | None) -> Usage:
    """Give `Usage(*first_seven)`, in half the time."""
    return _new(Usage, first_seven + NOTHING_ELSE)


def common_meters(usage: Usage) -> Split:
    """Split the five counts that most calls have, and check that they are possible."""
    prompt, output, read, written, reasoning = usage[:5]
    split: Split = {"input": prompt - read, "output": output - reasoning}
    if read or written or reasoning:
        split["cache_read"], split["cache_write"], split["reasoning"] = read, written, reasoning
    return split if read <= prompt and reasoning <= output else _possible(split)


def meters(usage: Usage) -> Split:
    """Split a call so that each token is under exactly one rate name."""
    split = common_meters(usage)
    counts = _metered_counts(usage)
    for rate, count in zip(compress(_METERS, counts), filter(None, counts), strict=True):
        split[rate.name] = split.get(rate.name, 0) + count
        for whole in rate.part_of:
            split[whole] = split.get(whole, 0) - count
        if len(rate.part_of) > 1:  # It left `input` twice: as cached, and as audio or image.
            split["input"] += count
    for unit, count in usage.units.items():
        split[_UNIT_RATES[unit]] = count
    return _possible(split)


def _possible(split: Split) -> Split:
    if min(split.values()) < 0:
        name = min(split, key=split.__getitem__)
        raise InvalidUsage(
            f"impossible counts: the parts of {name} exceed the whole by {-split[name]:,} tokens. "
            "Cache reads are part of the input, reasoning is part of the output, and a "
            "lifetime's writes are part of all writes"
        )
    return split


def with_note(usage: Usage, note: str) -> Usage:
    return usage if note in usage.notes else usage._replace(notes=(*usage.notes, note))


def tokens_of(usage: Usage) -> Usage:
    return Usage(**{name: getattr(usage, name) for name in TOKEN_FIELDS})


def with_passes(usage: Usage, passes: Sequence[tuple[str | None, Usage]]) -> Usage:
    """Make a call of these requests. Its tokens become their sums, and the rest of it stays."""
    sums: dict[str, Any] = {
        name: sum(getattr(step, name) for _, step in passes) for name in TOKEN_FIELDS
    }
    return usage._replace(**sums, passes=tuple(passes))
