"""What a log's lines come to: calls, charges, and lines that are neither."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from functools import reduce
from typing import Any, Literal, NamedTuple

import msgspec

from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard.usage.counts import Usage

# Where batch results and logging wrappers put the provider's response.
ENVELOPES = ("response", "body", "result", "message", "modelOutput")
# Most calls have only the first fields of Usage, and so short a tuple is cheap to keep and send.
SHORT = 8
_NOTHING_MORE = Usage()[SHORT:]

decode = msgspec.json.Decoder(float_hook=Decimal).decode
encode = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode

Group = tuple[str | None, ...]


class Record(msgspec.Struct, gc=False):
    line: int
    model: str | None
    counts: tuple[Any, ...]  # a Usage, or its first SHORT fields
    day: Day | None  # in UTC; a month, such as 2026-08, for a month's sum
    moment: datetime | None  # in UTC; None if the log gives no time of day
    seller: str | None = None
    tier: str | None = None
    region: str | None = None
    call_id: str | None = None  # of several records with one id, the largest counts
    labels: Group = ()  # the values of the fields that the caller groups by
    prompt_size: int | None = None  # for a sum of calls: how long each prompt is said to be
    fields: Json | None = None  # what the labels are read from, if not the whole row

    @property
    def usage(self) -> Usage:
        return Usage(*self.counts)

    @property
    def size(self) -> int:
        return int(self.counts[0] + self.counts[1] + self.counts[3])


class Charge(msgspec.Struct):
    """A line of a vendor's cost export: money, and no counts."""

    line: int
    model: str | None
    item: str  # what it is for, where that is no model
    amount: Decimal
    day: Day
    seller: str
    labels: Group = ()
    fields: Json | None = None


class Problem(NamedTuple):
    """A line that may hold a call, and could not be read."""

    line: int
    cause: str
    detail: str | Exception  # An error is worded only if it is shown, since that can be slow.
    call_id: str | None = None  # it is no problem if another line has this call's counts


class Pending(NamedTuple):
    """An entry that may repeat others. `settle` gets all of its kind once every log is read."""

    settle: "Callable[[list[Held]], Iterator[tuple[str, Entry]]]"
    entry: "Entry | None"
    about: Any


class Notice(NamedTuple):
    text: str


class Summary(NamedTuple):
    """The last entry of a file."""

    formats: str
    skipped: dict[str, int]


class Hint(str):
    """The value of a field such as `platform`, which is the seller only if it names one."""


Skip = Literal["no call", "free", "repeated", "total", "outside the dates"]
Entry = Record | Charge | Problem | Pending | Notice | Summary | Skip
Held = tuple[str, Any, Any]  # a log's name, and a Pending's entry and `about`
Rows = Iterable[tuple[int, Any]]  # a line's number, and its fields or its Problem


def shortened(counts: tuple[Any, ...]) -> tuple[Any, ...]:
    """Short counts are summed unchecked, so impossible ones stay whole, for `bill` to refuse."""
    is_sound = counts[2] <= counts[0] and counts[4] <= counts[1] and counts[7] <= counts[3]
    return counts[:SHORT] if is_sound and counts[SHORT:] == _NOTHING_MORE else counts


def nested(fields: Json, name: str) -> Json:
    """Give the object under a name, which a table holds as JSON text."""
    value = fields.get(name)
    if type(value) is str and value.lstrip().startswith("{"):
        value = decode(value)
    return value if type(value) is dict else {}


def field_of(fields: Json, path: str) -> str | None:
    """Give any field as text. `metadata.team` looks inside; so does a name in an envelope."""
    *parents, last = path.split(".")
    value, layer = fields.get(path), fields
    while value is None and layer:
        with suppress(ValueError):
            value = reduce(nested, parents, layer).get(last)
        layer = next((layer[key] for key in ENVELOPES if type(layer.get(key)) is dict), {})
    if value is None:
        value = next((v for k, v in fields.items() if k.lower() == path.lower()), None)
    return None if value in (None, "") else value if type(value) is str else encode(value).decode()
