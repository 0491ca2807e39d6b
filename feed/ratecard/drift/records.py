"""What a drift report and changes.json hold. These keys are published: docs/drift.md lists them."""

from typing import NotRequired, TypedDict

from ratecard.model.price import Json
from ratecard.model.row import Amounts, Change, Condition, Day, Hold, OpenQuestion, Repair, Variant


class RateChange(TypedDict):
    rate: str
    when: NotRequired[Condition]
    old: str | None
    new: str | None
    percent: str | None


class About(TypedDict):
    id: str
    seller: str
    resale: bool


_Starting = TypedDict("_Starting", {"from": Day}, total=False)


class Event(_Starting):
    """Something that happened to a row."""

    type: str  # price, coverage, announced, added, retired or removed
    cause: NotRequired[str]
    changed: NotRequired[Change]
    says: NotRequired[str]  # the cause in words
    moves: NotRequired[list[RateChange]]
    rates: NotRequired[Amounts]
    variants: NotRequired[list[Variant]]  # for unit prices, whose `rates` may be empty
    alias_of: NotRequired[str]
    basis: NotRequired[str]
    source: str


class RowChange(About, Event):
    pass


class DatedChange(RowChange):
    date: Day


class RowRepair(About, Repair):
    moves: list[RateChange]


class WordedRepair(RowRepair):
    says: str


class Shutdown(About):
    shutdown_on: Day
    was: Day | None
    source: str | None
    successor: NotRequired[str]
    routed_to: NotRequired[str]
    date: NotRequired[Day]  # when the feed first had it


class HeldRow(Hold):
    id: str
    new: bool
    published: bool
    acceptable: bool


class Asked(OpenQuestion):
    new: bool


class AilingSource(TypedDict):
    name: str
    state: str  # failed or stale
    error: NotRequired[str]
    new: NotRequired[bool]
    checked: Day | None
    days: int | None


class TableDrift(TypedDict):
    """The drift of token prices, or of unit prices."""

    held: list[HeldRow]
    disputes: list[Json]
    changes: list[RowChange]
    repairs: list[RowRepair]
    provenance_only: list[str]
