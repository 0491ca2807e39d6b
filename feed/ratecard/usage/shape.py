"""A usage shape: a table that says what each of one maker's fields means."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ratecard.model.price import Json
from ratecard.usage.counts import COUNT_FIELDS, UNITS

# A field's meaning is one of these, or several with spaces between:
#   a count of Usage, without `_tokens`, or a unit
#   cache_write_short   writes at the default lifetime, which are the rest of the writes
#   cache_read_video    cached video, which is billed as any cache read
#   input_text          the rest of the input
#   tool_input          what tools added to the prompt, apart from the input
#   total               everything, so that tokens which no other field shows are found
#   repeat              the input or the output again, under another maker's name
#   requests, tier, speed, region, charge, option:NAME, tier:NAME (if the field is not zero)
#   tool, unpriced      billable, but with no rate in any feed: left out, with a note
#   free                no charge of its own, or part of a count that is billed
#   kept                left as it is, for the shape's `adjust`
#   unknown             refused unless it is zero, like any count that the table does not name
BILLED = frozenset(name.removesuffix("_tokens") for name in COUNT_FIELDS)
COUNTS = BILLED | {"cache_write_short", "cache_read_video", "input_text", "tool_input"}
WHOLE_NUMBERS = COUNTS | {"total", "requests"}
FRACTIONAL = ("megapixels", "video_seconds", "audio_seconds")
QUANTITIES = COUNTS.union(UNITS)

# Numbers that count nothing billable, in any shape: times, ids, limits, settings and money.
NO_COUNT = (
    r"(^|\.)(_|max)"
    r"|(^|[._])(id|at|time|timestamp|created|date|ms|ns|latency|ttft|index|version|status|code"
    r"|temperature|top_p|seed|limit|window|cost|cost_estimate|price|usd|per_sec"
    r"|per_second)$"
    r"|(^|\.)((total|load|eval|prompt_eval)_)?duration$"
    r"|[a-z](Id|At|Time|Ms|Latency|Cost|PerSecond)$"
)


class Shape(NamedTuple):
    name: str
    fields: Mapping[str, str]  # by dotted path, in which * stands for any text
    marks: tuple[str, ...] = ()  # one of these must be there; by default, any count
    apart: tuple[str, ...] = ()  # counts that are not inside the input or the output count
    # Changes what was found, by meaning, given the usage and the model's id if it is known.
    adjust: Callable[[Json, Json, str | None], None] | None = None
    omits_zeros: bool = False  # a null output count is a zero
    original: str = ""  # the field that holds the provider's own usage

    def __hash__(self) -> int:
        return hash(self.name)

    def meaning(self, path: str) -> str | None:
        if path in self.fields:
            return self.fields[path]
        patterns = (name for name in self.fields if "*" in name)
        return next((self.fields[name] for name in patterns if _matches(name, path)), None)

    def is_group(self, path: str) -> bool:
        return any(name.startswith(f"{path}.") for name in self.fields)

    def is_marked(self, path: str) -> bool:
        if self.marks:
            return any(_matches(mark, path) for mark in self.marks)
        return self.fields.get(path) in QUANTITIES


def _matches(pattern: str, path: str) -> bool:
    start, star, end = pattern.partition("*")
    return path.startswith(start) and path.endswith(end) if star else path == pattern


def is_no_count(path: str) -> bool:
    return re.search(NO_COUNT, path) is not None
