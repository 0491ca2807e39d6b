"""How the billing rules of some rows differ between two feeds."""

from collections.abc import Iterable
from typing import TypedDict

from ratecard.billing.rules import Rule, rule_sets
from ratecard.feedfile.feed import Feed

# The others only inform `cache plan`.
_BILLING_KINDS = ("tier", "region", "cache", "fee", "flag", "threshold")

Terms = tuple[tuple[str, str, str], ...]  # each value, with its first day and its end


class RuleChange(TypedDict):
    kind: str
    subject: str
    old: list[Rule]
    new: list[Rule]
    ids: list[str]


def rule_changes(old: Feed, new: Feed, names: Iterable[str]) -> list[RuleChange]:
    changes: dict[tuple[object, ...], RuleChange] = {}
    compared: dict[tuple[tuple[str, ...], ...], list[RuleChange]] = {}
    for name in names:
        before, after = (f if name in f.rows else f.units for f in (old, new))
        if name not in before.rows or name not in after.rows:
            continue
        sets = [rule_sets(feed, name, before.rows[name]) for feed in (before, after)]
        if (key := tuple(map(tuple, sets))) not in compared:
            was, now = ([rule for one in own.values() for rule in one["rules"]] for own in sets)
            compared[key] = [
                changes.setdefault((c["kind"], c["subject"], _terms(c["old"]), _terms(c["new"])), c)
                for c in _differences(was, now)
            ]
        for change in compared[key]:
            change["ids"].append(name)
    return list(changes.values())


def _differences(was: list[Rule], now: list[Rule]) -> Iterable[RuleChange]:
    for kind, subject in sorted({(rule["kind"], rule["subject"]) for rule in was + now}):
        old, new = (_deciding(rules, kind, subject) for rules in (was, now))
        if kind in _BILLING_KINDS and _terms(old) != _terms(new):
            yield {"kind": kind, "subject": subject, "old": old, "new": new, "ids": []}


def _deciding(rules: list[Rule], kind: str, subject: str) -> list[Rule]:
    """Nothing counts after the first rule that has no dates."""
    found = []
    for rule in rules:
        if (rule["kind"], rule["subject"]) == (kind, subject):
            found.append(rule)
            if "from" not in rule and "until" not in rule:
                break
    return found


def _terms(rules: list[Rule]) -> Terms:
    return tuple((r.get("value", ""), r.get("from", ""), r.get("until", "")) for r in rules)


def rules_text(rules: list[Rule]) -> str:
    texts = (
        f"{value or 'holds'}{start and f' from {start}'}{end and f' until {end}'}"
        for value, start, end in _terms(rules)
    )
    return ", else ".join(texts) or "none"
