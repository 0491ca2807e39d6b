"""The gates that ask about a whole source: a field or seller renamed, or a strange first read."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal

from ratecard.model.holds import FIRST_READ
from ratecard.model.price import price_from_json
from ratecard.model.row import Day, Hold, Row
from ratecard_pipeline import thresholds
from ratecard_pipeline.compare import (
    has_stood_on,
    headline,
    overlaid,
    overlap,
    same_headline,
    slots,
)
from ratecard_pipeline.ingest.claims import Claim, SourceState
from ratecard_pipeline.reconcile.word import SourcedClaim

Claims = dict[str, Claim]


class SourceGates:
    """Each gate puts back into `fresh` what it protects, and adds its question to `held`."""

    def __init__(self, state: SourceState, accepted: Iterable[str], day: Day) -> None:
        self._state, self._accepted, self._day = state, set(accepted), day
        self.held: list[Hold] = []

    def _hold(self, gate: str, subject: str, reason: str, *, for_a_week: bool = False) -> bool:
        proposal = f"{gate}:{subject}"
        known = (hold["since"] for hold in self._state.held if hold["proposal"] == proposal)
        since = next(known, self._day)
        if proposal in self._accepted or (for_a_week and has_stood_on(since) <= self._day):
            return False
        source = self._state.info.name
        self.held.append(
            {"gate": gate, "reason": reason, "since": since, "source": source, "proposal": proposal}
        )
        if for_a_week:
            self.held[-1]["releases"] = has_stood_on(since)
        return True

    def keep_lost_rates(self, old: Claims, fresh: Claims, unread: Iterable[str]) -> None:
        """`unread` names the fields that are new to the adapter, one of which may be the rate's."""
        had: Counter[tuple[str, str]] = Counter()
        lost: dict[tuple[str, str], list[str]] = defaultdict(list)
        for row, claim in fresh.items():
            if (was := old.get(row)) and not was.dropped:
                kinds = _kinds_of_rate(was)
                had.update(kinds)
                if was.price != claim.price:
                    for kind in kinds - _kinds_of_rate(claim):
                        lost[kind].append(row)
        hint = "".join(f"; {remark}" for remark in sorted(unread)[:3])
        for (condition, name), rows in sorted(lost.items()):
            enough = max(
                Decimal(thresholds.MANY_ROWS), thresholds.RATE_LOST_FROM * had[condition, name]
            )
            rate = f"{condition} {name}".strip()
            reason = f"{len(rows):,} rows lost their {rate} rate, whose last good values stand"
            if len(rows) >= enough and self._hold("lost-rate", rate, reason + hint):
                for row in rows:
                    _restore(fresh[row], old[row], condition, name)

    def keep_renamed_sellers(self, old: Claims, fresh: Claims) -> None:
        before, now = _models_by_seller(old), _models_by_seller(fresh)
        for gone in sorted(before.keys() - now.keys()):
            enough = max(
                Decimal(thresholds.MANY_ROWS), thresholds.RENAMED_SHARE * len(before[gone])
            )
            for new in sorted(now.keys() - before.keys()):
                moved = len(before[gone] & now[new])
                reason = f"{moved:,} models of {gone} are now listed under {new}"
                if moved >= enough and self._hold("renamed-seller", gone, reason, for_a_week=True):
                    for row in [row for row, claim in fresh.items() if claim.seller == new]:
                        del fresh[row]
                    fresh |= {
                        row: replace(c)
                        for row, c in old.items()
                        if c.seller == gone and not c.dropped
                    }

    def doubt_first_read(self, fresh: Claims, rows: Mapping[str, Row]) -> None:
        joined, agreeing = agreement(replace(self._state, claims=fresh), rows)
        against = joined - agreeing
        if against >= thresholds.MANY_ROWS and against > thresholds.FIRST_READ_CONTRADICTS * joined:
            reason = (
                f"its first reading contradicts {against:,} of the {joined:,} rows that it joins"
            )
            self._hold(FIRST_READ, "", reason)


def agreement(source: SourceState, rows: Mapping[str, Row]) -> tuple[int, int]:
    """Count a source's token prices that land on a published row, and those that agree with it."""
    joined = [
        SourcedClaim(source.info, "", claim).gives(headline(price_from_json(rows[row])))
        for row, claim in source.claims.items()
        if row in rows and not claim.dropped
    ]
    return len(joined), sum(joined)


def _condition(tier: str, above_tokens: int) -> str:
    return f"{tier} long-context".strip() if above_tokens else tier


def _kinds_of_rate(claim: Claim) -> set[tuple[str, str]]:
    """A source has about one field for each of these."""
    return {
        (_condition(when.tier, when.above_tokens), name)
        for when, rates in claim.price.items()
        for name in rates
    }


def _restore(claim: Claim, old: Claim, condition: str, name: str) -> None:
    if same_headline(old.price, claim.price) or not overlap(old.price, claim.price):
        for when, its_name, rate in slots(old.price):
            if (_condition(when.tier, when.above_tokens), its_name) == (condition, name):
                claim.price = overlaid(claim.price, {when: {name: rate}})


def _models_by_seller(claims: Claims) -> dict[str, set[str]]:
    models = defaultdict(set)
    for claim in claims.values():
        if not claim.dropped:
            models[claim.seller].add(claim.model)
    return models
