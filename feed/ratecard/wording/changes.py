"""Why a price changed. Every command, report and page takes its words from here."""

from ratecard.model.row import Change, Day, Repair
from ratecard.wording.prices import listed

# By cause and evidence. The empty evidence stands for any other.
_CHANGES = {
    ("seller", "first-hand"): "by the seller, seen first-hand in {}",
    ("seller", "effective-date"): "by the seller, dated by {}",
    ("seller", ""): "by the seller, seen in {}",
    ("reported", ""): "reported by {} alone",
    ("correction", "other-source"): "our correction, to follow {}",
    ("correction", "caught-up"): "our correction: {} caught up with another source",
    ("correction", ""): "our correction",
}
_REPAIRS = {
    "first-hand": "{} shows otherwise, first-hand",
    "effective-date": "{} dates the change",
    "taken-back": "{} took that price back",
    "caught-up": "{} caught up with a source that gave this price earlier",
    "implausible": "that price is implausible",
    "correction": "a reviewed correction covers these days",
    "rebuilt": "later readings or changed rules give another history",
}


def change_text(changed: Change | None) -> str:
    """Say who moved a price. A move with no record is ours: nothing shows that a seller made it."""
    if not changed:
        return _CHANGES["correction", ""]
    cause = changed["cause"]
    words = _CHANGES.get((cause, changed["evidence"])) or _CHANGES.get((cause, ""), "seen in {}")
    return words.format(listed(changed["sources"]) or "one source")


def reason_text(changed: Change | None) -> str:
    """Give a source's stated reason for a change, or the empty text."""
    if not changed:
        return ""
    reason, url = changed.get("reason", ""), changed.get("reason_url", "")
    return f"{reason} ({url})" if reason and url else reason or url


def change_with_reason(changed: Change | None) -> str:
    reason = reason_text(changed)
    return change_text(changed) + (f"; stated reason: {reason}" if reason else "")


def change_days(changed: Change, start: Day | None = None) -> str:
    """Say when a price changed. `start` is the first day of the new price's period."""
    if "old_price_seen" in changed:
        return f"between {changed['old_price_seen']} and {start or changed['on']}"
    return f"on {start}" if start else f"in the feed of {changed['on']}"


def repair_days(repair: Repair) -> str:
    return f"{f'from {start} ' if (start := repair['from']) else ''}until {repair['until']}"


def repair_cause(repair: Repair) -> str:
    cause = _REPAIRS.get(repair["cause"], "on the word of {}").format(repair["source"])
    return f"{cause} ({repair['url']})" if "url" in repair else cause
