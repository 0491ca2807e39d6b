"""How far a price can be trusted, and why it changed. No sentence says more than the feed shows."""

from collections.abc import Iterator

from ratecard.model.holds import open_dissent
from ratecard.model.row import SELLERS_ACT, Change, Day, Dissent, Header, Hold, Repair, Row
from ratecard.wording.prices import brief_price, listed, whole_price

_UNKNOWN = "unknown to this release"
_STATUSES = {
    "corroborated": "two or more sources agree",
    "single": "one source lists it",
    "held": "a change waits for review, and the old price stands",
    "retired": "no source lists it any more",
    "registered": "set in this process",
}
RULES = {
    "correction": "a reviewed correction outranks every source",
    "seller-catalog": "the seller's own catalog outranks aggregators",
    "only-source": "one aggregator supplies it",
    "unanimous": "the aggregators agree",
    "outdated-abstains": "the sources that differ have been overtaken by a later change",
    "vendor-page": "the vendor's price page decides",
    "majority": "most aggregators give it",
    "already-published": "aggregators tie, so the published price stays",
    "fixed-order": "no evidence favours either aggregator, and we follow our first choice of them",
}
_AS_OF_BASES = {
    "effective": "the day the price took effect",
    "published": "the day the seller published the price list",
    "entry": "the day the source last edited its entry, which may predate the price",
}
PERIOD_BASES = {
    "effective": "a source dates the change",
    "observed": "the day it was first seen; the change may be older",
    "undated": "a source's price before its first date",
}
_EVIDENCE = {
    "first-hand": "by the seller, seen first-hand in {}",
    "effective-date": "by the seller, dated by {}",
    "two-sources": "by the seller, seen in {}",
    "one-source": "reported by {} alone",
    "other-source": "no source moved; we now follow {}",
    "correction": "our correction",
    "repair": "a repair of our data",
}
_REPAIR_CAUSES = {
    "first-hand": "{} shows otherwise, first-hand",
    "effective-date": "{} dates the change",
    "taken-back": "{} took that price back",
    "implausible": "that price is implausible",
    "correction": "a reviewed correction covers these days",
}


def confirmations(row: Row, header: Header) -> Iterator[tuple[str, Day]]:
    """Give the first-hand sources that confirm a row, each with the day it was read."""
    agreeing = (row["source"], *row.get("agreed_by", ())) if row["status"] == "confirmed" else ()
    for name in agreeing:
        source = header["sources"].get(name)
        if (
            source
            and source.get("kind") in ("catalog", "witness")
            and (day := source.get("checked"))
        ):
            yield name, day


def confirmed_on(row: Row, header: Header) -> Day | None:
    return max((day for _, day in confirmations(row, header)), default=None)


def status_text(row: Row, header: Header) -> str:
    """Write a status in brief. `confirmed` never stands without the day it was read."""
    if row["status"] != "confirmed":
        return row["status"]
    return f"confirmed {confirmed_on(row, header) or '(day unknown)'}"


def status_sentence(row: Row, header: Header) -> str:
    """Write a status with what it means for this row."""
    status, source = row["status"], row["source"]
    if status == "confirmed":
        read = [f"{name}, read on {day}" for name, day in confirmations(row, header)]
        return f"confirmed by {' and '.join(read) or 'a first-hand source (day unknown)'}"
    if status == "disputed":
        against = "".join(f"; {d['source']} gives {dissent_text(d)}" for d in open_dissent(row))
        return f"disputed: use {brief_price(row)} and the other rates of {source}{against}"
    if status == "single" and row.get("dissent"):
        others = list(dict.fromkeys(entry["source"] for entry in row["dissent"]))
        differ = "differs" if len(others) == 1 else "differ"
        return f"single: only {source} gives this price; {listed(others)} {differ}"
    return f"{status}: {_STATUSES.get(status, _UNKNOWN)}"


def dissent_text(dissent: Dissent) -> str:
    return brief_price(dissent) if "input" in dissent.get("rates", ()) else whole_price(dissent)


def rule_text(rule: str) -> str:
    return f"{rule}: {RULES.get(rule, _UNKNOWN)}"


def as_of_text(row: Row) -> str:
    if not row.get("as_of"):
        return "unknown: no agreeing source dates this price"
    basis = row.get("as_of_basis", "")
    return f"{row['as_of']} ({basis}: {_AS_OF_BASES.get(basis, 'basis unknown')})"


def attribution(changed: Change | None, change: str | None) -> str:
    """Say whose a change is: `seller`, `reported` (it may be the seller's) or `correction`.

    `change` is all that feeds from before `changed` have, and its `seller` is no evidence.
    """
    if not changed:
        return "correction" if change == "correction" else "reported"
    if changed["evidence"] in SELLERS_ACT:
        return "seller"
    ours = changed["evidence"] in ("other-source", "correction", "repair")
    return "correction" if ours else "reported"


def change_text(changed: Change | None, change: str | None, source: str) -> str:
    """Say who moved a price. `source` is the one that gives the new price."""
    if not changed:
        return _EVIDENCE["correction"] if change == "correction" else f"reported by {source}"
    sources = listed(changed["sources"]) or source
    return _EVIDENCE.get(changed["evidence"], "reported by {}").format(sources)


def reason_text(changed: Change | None) -> str:
    """Give a source's stated reason for a change, or the empty text."""
    if not changed:
        return ""
    reason, url = changed.get("reason", ""), changed.get("reason_url", "")
    return f"{reason} ({url})" if reason and url else reason or url


def change_with_reason(changed: Change | None, change: str | None, source: str) -> str:
    reason = reason_text(changed)
    return change_text(changed, change, source) + (f"; stated reason: {reason}" if reason else "")


def change_days(changed: Change, start: Day | None = None) -> str:
    """Say when a price changed. `start` is the first day of the new price's period."""
    if "old_price_seen" in changed:
        return f"between {changed['old_price_seen']} and {start or changed['on']}"
    return f"on {start}" if start else f"in the feed of {changed['on']}"


def repair_days(repair: Repair) -> str:
    return f"{f'from {start} ' if (start := repair['from']) else ''}until {repair['until']}"


def repair_cause(repair: Repair) -> str:
    cause = _REPAIR_CAUSES.get(repair["cause"], "on the word of {}").format(repair["source"])
    return f"{cause} ({repair['url']})" if "url" in repair else cause


def repair_text(repair: Repair) -> str:
    return (
        f"{repair_days(repair)}, earlier feeds gave {whole_price(repair['was'])}; "
        f"repaired on {repair['on']}: {repair_cause(repair)}"
    )


def proposal_text(hold: Hold) -> str:
    """Give the whole price that accepting a hold would publish, or the empty text."""
    return whole_price(hold["proposed"]) if "proposed" in hold else ""


def page_only_text(row: Row) -> str:
    only = row["page_only"]
    return f"only {only['source']} gives these rates, which await review: {whole_price(only)}"
