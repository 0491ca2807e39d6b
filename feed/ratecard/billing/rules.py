"""The billing rules that hold for one row on one day. A rate that a source states always wins."""

from decimal import Decimal
from typing import NotRequired, TypedDict

from ratecard.feedfile.feed import Feed
from ratecard.model.price import Json
from ratecard.model.row import Day, Row

_Days = TypedDict("_Days", {"from": Day, "until": Day}, total=False)


class Rule(_Days):
    """docs/billing.md says what each kind of rule does."""

    kind: str
    subject: str
    value: NotRequired[str]
    says: str
    evidence: NotRequired[str]  # a URL; absent from a rule that is only `assumed`
    assumed: NotRequired[bool]


class RuleSet(TypedDict):
    rules: list[Rule]
    cache: NotRequired[Json]  # lifetimes, and the block in which reads are counted


class Rules:
    """Of two rules on one subject, the one in the earlier set counts."""

    def __init__(self, sets: list[RuleSet], day: Day) -> None:
        self._sets = sets
        self.in_force: dict[tuple[str, str], Rule] = {}
        for rule in (rule for one in sets for rule in one["rules"]):
            if rule.get("from", "") <= day < rule.get("until", "9999"):
                self.in_force.setdefault((rule["kind"], rule["subject"]), rule)

    def value(self, kind: str, subject: str) -> tuple[Decimal, str] | None:
        rule = self.in_force.get((kind, subject))
        return (Decimal(rule["value"]), rule["says"]) if rule else None

    def holds(self, flag: str) -> bool:
        return ("flag", flag) in self.in_force

    @property
    def cache_terms(self) -> Json:
        return next(one["cache"] for one in self._sets if "cache" in one)


def rule_sets(feed: Feed, row_id: str, row: Row) -> dict[str, RuleSet]:
    """Give a row's sets by name. A registered price gets those of this release."""
    if row_id not in feed.rows:
        from ratecard.billing.settle import bundled_sets

        return bundled_sets(row["seller"], row["model"])
    document = feed.companion("billing_rules")
    names = (*document["models"].get(row_id, ()), *document["default"])
    return {name: document["sets"][name] for name in names}
