"""The rates that differ between two prices. Either may be a row or a period of its history."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from ratecard.drift.records import RateChange
from ratecard.model.compare import PAIR
from ratecard.model.money import plain
from ratecard.model.price import BASE, When, when_from_json, when_to_json
from ratecard.model.row import Amounts, Priced, Repair


def rate_changes(old: Priced, new: Priced) -> list[RateChange]:
    """List each differing rate, base rates first. One that a side lacks is null there."""
    changes = list(_changes(old.get("rates", {}), new.get("rates", {}), BASE))
    if old.get("variants") != new.get("variants"):
        before, after = _variants(old), _variants(new)
        for when in sorted(before.keys() | after.keys()):
            changes += _changes(before.get(when, {}), after.get(when, {}), when)
    return changes


def repair_moves(repair: Repair, period: Priced) -> list[RateChange]:
    return [change for change in rate_changes(repair["was"], period) if change["old"] is not None]


def _variants(holder: Priced) -> dict[When, Amounts]:
    return {when_from_json(variant): variant["rates"] for variant in holder.get("variants", ())}


def _changes(old: Amounts, new: Amounts, when: When) -> Iterator[RateChange]:
    for name in {**new, **old}:
        was, now = old.get(name), new.get(name)
        if was != now and not (was and now and Decimal(was) == Decimal(now)):
            percent = _percent(was, now) if was and now else None
            change: RateChange = {"rate": name, "old": was, "new": now, "percent": percent}
            if when != BASE:
                change["when"] = when_to_json(when)
            yield change


@lru_cache(maxsize=1 << 14)
def _percent(old: str, new: str) -> str | None:
    was = Decimal(old)
    if not was:
        return None
    percent = (Decimal(new) - was) * 100 / was
    # One decimal, or as many as it takes for a small move not to read as none.
    places = max(1, -percent.adjusted())
    return plain(percent.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places))


def repriced(change: RateChange) -> bool:
    """Tell a rate that moved from one that only began or ceased to be listed."""
    return change["old"] is not None and change["new"] is not None


def of_the_pair(change: RateChange) -> bool:
    return change["rate"] in PAIR and "when" not in change


def rate_name(change: RateChange) -> str:
    name = change["rate"]
    return f"{name} ({when_from_json(change['when'])})" if "when" in change else name


def amounts_text(change: RateChange) -> str:
    """Write `4 → 5 (+25%)`."""
    text = f"{change['old'] or 'none'} → {change['new'] or 'none'}"
    if (percent := change["percent"]) is None:
        return text
    return f"{text} ({'' if percent.startswith('-') else '+'}{percent}%)"


def changes_text(changes: list[RateChange], limit: int) -> str:
    first = sorted(changes, key=lambda change: not repriced(change))[:limit]
    text = ", ".join(f"{rate_name(change)} {amounts_text(change)}" for change in first)
    return f"{text} and {len(changes) - limit:,} more" if len(changes) > limit else text
