"""The published documents as `json.loads` gives them. docs/format.md says what each field means."""

from typing import Any, NotRequired, Required, TypedDict

Day = str  # YYYY-MM-DD, so that days compare as text
Amounts = dict[str, str]  # decimal strings, by rate name


class Hours(TypedDict):
    days: list[int]
    hours: list[str]


class Condition(TypedDict, total=False):
    tier: str
    above_tokens: int
    region: str
    windows: list[Hours]
    options: dict[str, str]  # in unit-prices.json only


class Variant(Condition):
    rates: Amounts
    filled_from: NotRequired[dict[str, list[str]]]


class Priced(TypedDict):
    """The fields that rows, periods and announced prices share."""

    rates: Amounts
    variants: NotRequired[list[Variant]]


class Dissent(Priced, total=False):
    """`rates` is absent where a source differs on variants alone."""

    source: Required[str]
    outdated: bool
    settled: bool
    note: str


# `from` is a keyword, so only this form can declare it.
_Starting = TypedDict("_Starting", {"from": Day})
_MaybeStarting = TypedDict("_MaybeStarting", {"from": Day | None})


class Scheduled(Priced, _Starting):
    source: str


# What shows that the seller changed a price. With any other evidence, we do not say that it did.
SELLERS_ACT = ("first-hand", "effective-date", "two-sources")


class Change(TypedDict):
    """What we know of a move from one published price to the next."""

    cause: str  # `seller`, `reported` (by one source) or `correction` (of our data)
    # One of SELLERS_ACT, or `one-source` (it alone reports the move), `other-source` (nobody
    # moved, and we now follow another source), `caught-up` (with what another source gave before),
    # `correction` (a reviewer's) or `repair`.
    evidence: str
    sources: list[str]
    on: Day  # the first feed with the new price
    old_price_seen: NotRequired[Day]  # the last reading before the move; absent if it is dated
    reason: NotRequired[str]
    reason_url: NotRequired[str]


class Repair(_MaybeStarting):
    """Days for which earlier feeds gave other rates."""

    until: Day
    was: Priced  # only the rates that were wrong
    on: Day
    cause: str  # effective-date, taken-back, caught-up, implausible or correction
    source: str
    url: NotRequired[str]


class Period(Priced, _MaybeStarting):
    until: NotRequired[Day]
    basis: str
    source: str
    seen: NotRequired[Day]  # the capture of `source` that shows it, if not that of `from`
    changed: NotRequired[Change]
    repairs: NotRequired[list[Repair]]


class Hold(TypedDict):
    gate: str
    reason: str
    since: Day
    source: str
    releases: NotRequired[Day]
    proposed: NotRequired[Priced]  # the whole price that accepting it would publish


class Agreement(TypedDict):
    """The last day on which the seller's own source gave the published price."""

    source: str
    on: Day


class Stated(Priced):
    """A price, who gives it, and since when."""

    sources: list[str]
    since: Day


class OpenQuestion(TypedDict):
    """What only a person can settle, by `ratecard accept` or `ratecard reject`."""

    id: str  # a watched row's id, or a source's name
    kind: str  # hold, dispute or source
    reason: str
    since: Day
    published: NotRequired[Stated]  # absent for a withheld row and for a source
    proposed: NotRequired[Stated]  # what accepting would publish; absent for a source
    page: NotRequired[str]  # where the seller states its prices


class KeptCapture(TypedDict):
    day: Day
    sha256: str
    url: NotRequired[str]  # absent where the capture was not kept


class CorrectionNote(TypedDict):
    reason: str
    evidence: str


class Row(Priced, total=False):
    seller: Required[str]
    lab: str
    model: Required[str]
    resale: Required[bool]
    kind: str
    aliases: list[str]
    filled_from: dict[str, list[str]]
    base_region: str
    source: Required[str]
    as_of: Required[Day | None]
    as_of_basis: str  # effective, published, observed or entry
    seller_agreed: Agreement  # on a row that is not `confirmed`
    cites: str  # the seller's page that an aggregator names for this price
    first_seen: Required[Day]
    seen: Day  # the capture of `source` that shows this price, where its last one does not
    status: Required[str]
    agreed_by: list[str]
    rule: str
    changed: Change  # the latest move of any rate
    dissent: list[Dissent]
    scheduled: list[Scheduled]
    held: Hold
    retired_on: Day
    correction: CorrectionNote
    negotiated: bool  # in a pin: a discount is in its rates
    keys: dict[str, str]


def is_open(dissent: Dissent) -> bool:
    return "outdated" not in dissent and "settled" not in dissent


def open_dissent(row: Row) -> list[Dissent]:
    return [one for one in row.get("dissent", ()) if is_open(one)]


class SourceEntry(TypedDict):
    kind: str
    url: str
    license: str
    gateway: NotRequired[bool]
    checked: Day | None
    sha256: NotRequired[str]  # of the last good capture
    capture: NotRequired[KeptCapture]  # the last one that changed a claim, so it shows them all
    status: str
    error: NotRequired[str]
    failure: NotRequired[str]  # beside `error`: fetch, unreadable, shrunk or doubted
    failing_since: NotRequired[Day]  # the first of its unbroken run of failures
    unread: NotRequired[str]  # why it has never been read; `status` is then `ok`
    held: NotRequired[list[Hold]]  # why its newest reading is doubted
    rows: NotRequired[int]


class Header(TypedDict, total=False):
    """A feed's top-level fields, without its rows."""

    schema: Required[str]
    date: Required[Day]
    currency: Required[str]
    unit: Required[str]
    url: str
    snapshot: str
    rows: int
    sources: Required[dict[str, SourceEntry]]
    withheld: dict[str, Hold]
    questions: list[OpenQuestion]
    pin: dict[str, Any]
    sha256: str


class FeedDocument(Header):
    models: dict[str, Row]
