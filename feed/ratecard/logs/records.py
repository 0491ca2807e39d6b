"""What a log's lines come to: calls, charges, and lines that are neither."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec

from ratecard.model.price import Json
from ratecard.model.row import Day
from ratecard.model.times import read_moment
from ratecard.usage.counts import Usage

# As a `prompt_size`: the record sums calls, and says neither how many nor how long they were.
SUMMED = -1
# Where batch results and logging wrappers put the provider's response.
ENVELOPES = ("response", "body", "result", "message", "modelOutput")

decode = msgspec.json.Decoder(float_hook=Decimal).decode
encode = msgspec.json.Encoder(decimal_format="number", enc_hook=str).encode


class Record(NamedTuple):
    line: int
    model: str | None
    counts: Usage
    day: Day | None  # in UTC
    moment: datetime | None  # in UTC; None if the log gives no time of day
    seller: str | None
    tier: str | None
    region: str | None
    fields: Json  # the line as it was written
    call_id: str | None = None  # of several records with one id, the largest counts
    prompt_size: int | None = None  # for a sum of calls: how long each prompt is said to be

    @property
    def usage(self) -> Usage:
        return self.counts

    @property
    def at(self) -> datetime | Day | None:
        return self.moment or self.day

    def field(self, path: str) -> str | None:
        return field_of(self.fields, path)


class Charge(NamedTuple):
    """A line of a vendor's cost export: money, and no counts."""

    line: int
    model: str | None
    item: str  # what it is for, where that is no model
    amount: Decimal
    day: Day
    seller: str
    fields: Json
    call_id: str


class Problem(NamedTuple):
    """A line that may hold a call, and could not be read."""

    line: int
    cause: str
    detail: str | Exception  # An error is worded only if it is shown, since that can be slow.
    call_id: str | None = None  # it is no problem if another line has this call's counts


class Skip(NamedTuple):
    """A line with nothing to bill."""

    reason: str


class Covered(NamedTuple):
    """Records with this id, or with it before a `|`, only add up calls that are counted already."""

    call_id: str


class Notice(NamedTuple):
    text: str


NO_CALL, FREE, REPEATED = Skip("no call"), Skip("free"), Skip("repeated")
Entry = Record | Charge | Problem | Skip | Covered | Notice
Rows = Iterable[tuple[int, Any]]  # a line's number, and its fields or its Problem


def when(at: Any) -> tuple[Day | None, datetime | None]:
    return (None, None) if at in (None, "") else read_moment(at)


def nested(fields: Json, name: str) -> Json:
    """Give the object under a name, which a table holds as JSON text."""
    value = fields.get(name)
    if type(value) is str and value.lstrip().startswith("{"):
        value = decode(value)
    return value if type(value) is dict else {}


def is_true(value: object) -> bool:
    return str(value).strip().lower() in ("true", "t", "yes", "1", "1.0")


def field_of(fields: Json, path: str) -> str | None:
    """Give any field as text. `metadata.team` looks inside; so does a name in an envelope."""
    value = fields.get(path)
    if value is None:
        value = _inside(fields, path)
    if value is None:
        value = next((v for k, v in fields.items() if k.lower() == path.lower()), None)
    return None if value in (None, "") else value if type(value) is str else encode(value).decode()


def _inside(layer: Json, path: str) -> Any:
    *parents, last = path.split(".")
    while layer:
        holder = layer
        try:
            for name in parents:
                holder = nested(holder, name)
        except ValueError:
            return None
        if (value := holder.get(last)) is not None:
            return value
        layer = next((layer[key] for key in ENVELOPES if type(layer.get(key)) is dict), {})
    return None
