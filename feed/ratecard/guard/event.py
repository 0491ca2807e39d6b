"""The record of one call."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from typing import Literal

from ratecard.billing.quote import Provenance
from ratecard.guard.projection import Projection
from ratecard.model.money import plain, spelled
from ratecard.model.price import Json
from ratecard.usage.counts import COUNT_FIELDS, Usage

Outcome = Literal[
    "completed", "incomplete", "failed", "refused", "blocked", "replayed", "unmetered"
]


@dataclass(frozen=True)
class Event:
    """Holds no text of the prompt or of the answer."""

    outcome: Outcome
    path: str
    model: str | None
    cost: Decimal | None = None  # None is unknown, which is not free
    charged: Decimal = Decimal(0)  # to the budget
    usage: Usage | None = None
    provenance: Provenance | None = None
    projection: Projection | None = None
    reason: str | None = None
    notes: tuple[str, ...] = ()
    time: datetime = field(default_factory=lambda: datetime.now(UTC))

    def to_json(self) -> Json:
        usage, projection = self.usage, self.projection
        kept = (*COUNT_FIELDS, "tier", "region")
        return {
            "time": self.time.isoformat(),
            "outcome": self.outcome,
            "path": self.path,
            "model": self.model,
            "cost": None if self.cost is None else plain(self.cost),
            "charged": plain(self.charged),
            "usage": usage and {name: value for name in kept if (value := getattr(usage, name))},
            "provenance": self.provenance and self.provenance._asdict(),
            "projection": projection and spelled(projection._asdict()),
            "reason": self.reason,
            "notes": list(self.notes),
        }
