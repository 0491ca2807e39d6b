"""How far a price can be trusted. No sentence says more than the feed shows."""

from collections.abc import Iterator

from ratecard.model.row import Day, Dissent, Header, Row, open_dissent
from ratecard.wording.prices import brief_price, listed, whole_price

_UNKNOWN = "unknown to this release"
_STATUSES = {
    "corroborated": "two or more sources agree",
    "single": "one source lists it",
    "held": "a change waits, and the old price stands",
    "retired": "no source lists it any more",
    "registered": "set in this process",
}
RULES = {
    "correction": "a reviewed correction overrides the sources",
    "seller-catalog": "the seller's own catalog decides",
    "vendor-page": "the seller's own price page decides",
    "only-source": "one source gives it",
    "unanimous": "the sources agree",
    "newest-change": "it is the newest change, and the sources that differ have not moved since",
    "accepted": "a reviewer took this price",
    "copies-seller": "nothing has changed, so we follow the aggregator that copies this seller",
    "majority": "nothing has changed, and most aggregators give it",
    "already-published": "aggregators tie, so the published price stays",
    "fixed-order": "no evidence favours either aggregator, and we follow our first choice of them",
}
AS_OF_BASES = {
    "effective": "the day the price took effect",
    "published": "the day the seller published the price list",
    "observed": "the first reading of the source that showed it",
    "entry": "the day the source last edited its entry, which may predate the price",
}
PERIOD_BASES = {
    "effective": "a source dates the change",
    "observed": "the day it was first seen; the change may be older",
    "undated": "a source's price before its first date",
}


def confirmations(row: Row, header: Header) -> Iterator[tuple[str, Day]]:
    """Give the first-hand sources that confirm a row, each with the day it was read."""
    agreeing = (row["source"], *row.get("agreed_by", ())) if row["status"] == "confirmed" else ()
    for name in agreeing:
        source = header["sources"].get(name)
        if source and source.get("kind") in ("catalog", "page") and (day := source.get("checked")):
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


def as_of_text(row: Row) -> str:
    if not row.get("as_of"):
        return f"unknown: {row['source']} does not date it, and gave it when it was first read"
    basis = row.get("as_of_basis", "")
    return f"{row['as_of']} ({basis}: {AS_OF_BASES.get(basis, 'basis unknown')})"
