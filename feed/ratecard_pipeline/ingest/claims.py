"""A claim: what one source says of one row, with what it said before."""

from dataclasses import dataclass, field
from typing import NamedTuple, cast

from ratecard.model.holds import FIRST_READ
from ratecard.model.observation import AsOf, Dated, ModelKind, SourceInfo
from ratecard.model.price import Json, Price, price_from_json, price_to_json
from ratecard.model.row import Day, Hold, Priced
from ratecard_pipeline.facts.statements import Statement

# A Bedrock id without a profile: sources give it the global price or the regional one.
UNSCOPED = "unscoped"
# Whose price stands as the base where a source gives no global one.
USUAL_REGIONS = ("us", "regional", "us-east-1", "us-west-2", "eastus2")


class Fault(NamedTuple):
    """Why the source's newest word on a row was not taken."""

    gate: str
    reason: str
    since: Day


class Move(NamedTuple):
    day: Day
    left: Price  # the old values of the rates that changed, and the whole headline if that did
    after: Day = ""  # the reading before it


@dataclass(slots=True)
class Claim:
    seller: str
    model: str
    keys: tuple[str, ...]  # the base price's first
    price: Price
    seen: Day  # the first capture that stated this headline
    kind: ModelKind = "chat"
    as_of: AsOf | None = None
    past: tuple[Dated, ...] = ()
    scheduled: tuple[Dated, ...] = ()
    aliases: tuple[str, ...] = ()
    base_region: str = ""  # the base rates are this region's, for want of global ones
    moves: tuple[Move, ...] = ()
    dropped: Day | None = None  # no longer listed; kept so that its moves still outdate others
    fault: Fault | None = None
    by_title: bool = False
    reason: str = ""
    reason_url: str = ""

    @property
    def effective(self) -> Day | None:
        return self.as_of.day if self.as_of and self.as_of.basis == "effective" else None


@dataclass
class SourceState:
    """A source's last good observations, and how its last reading went."""

    info: SourceInfo
    checked: Day | None = None
    error: str = ""
    claims: dict[str, Claim] = field(default_factory=dict)
    unit_claims: dict[str, Claim] = field(default_factory=dict)
    facts: dict[str, Statement] = field(default_factory=dict)
    failure: str = ""  # the code that goes with `error`
    failing_since: Day = ""
    held: list[Hold] = field(default_factory=list)
    mapped: int = 0
    skipped: dict[str, int] = field(default_factory=dict)  # by reason
    reported: dict[str, list[str]] = field(default_factory=dict)  # keys by reason
    remarks: dict[str, list[str]] = field(default_factory=dict)
    refused_size: int = 0  # of the capture that the source gate last refused
    accepted_size: int = 0
    document: bytes = b""  # the last good capture, of a source that is kept whole

    @property
    def size(self) -> int:
        return sum(not claim.dropped for claim in self.claims.values())

    @property
    def is_heard(self) -> bool:
        """A first reading that waits for a decision changes nothing."""
        return all(hold["gate"] != FIRST_READ for hold in self.held)


def claim_to_json(claim: Claim) -> Json:
    fields = {
        "seller": claim.seller,
        "model": claim.model,
        "keys": claim.keys,
        "seen": claim.seen,
        **price_to_json(claim.price),
        "kind": claim.kind != "chat" and claim.kind,
        "as_of": claim.as_of,
        "past": _dated_to_json(claim.past),
        "scheduled": _dated_to_json(claim.scheduled),
        "aliases": claim.aliases,
        "base_region": claim.base_region,
        "moves": [_move_to_json(move) for move in claim.moves],
        "dropped": claim.dropped,
        "fault": claim.fault,
        "by_title": claim.by_title,
        "reason": claim.reason,
        "reason_url": claim.reason_url,
    }
    return {name: value for name, value in fields.items() if value or name == "rates"}


def claim_from_json(fields: Json) -> Claim:
    get = fields.get
    return Claim(
        fields["seller"],
        fields["model"],
        tuple(fields["keys"]),
        price_from_json(cast(Priced, fields)),
        fields["seen"],
        get("kind", "chat"),
        AsOf(*fields["as_of"]) if "as_of" in fields else None,
        tuple([Dated(entry["day"], price_from_json(entry)) for entry in get("past", ())]),
        tuple([Dated(entry["day"], price_from_json(entry)) for entry in get("scheduled", ())]),
        tuple(get("aliases", ())),
        get("base_region", ""),
        tuple([Move(m["day"], price_from_json(m), m.get("after", "")) for m in get("moves", ())]),
        get("dropped"),
        Fault(*fields["fault"]) if "fault" in fields else None,
        get("by_title", False),
        get("reason", ""),
        get("reason_url", ""),
    )


def _move_to_json(move: Move) -> Json:
    after = {"after": move.after} if move.after else {}
    return {"day": move.day, **after, **price_to_json(move.left)}


def _dated_to_json(entries: tuple[Dated, ...]) -> list[Json]:
    return [{"day": day, **price_to_json(price)} for day, price in entries]
