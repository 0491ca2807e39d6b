"""Where one row's price came from."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from ratecard.billing.notes import row_remarks
from ratecard.feeds.staleness import is_stale, stale_message
from ratecard.model.holds import releasable
from ratecard.model.money import plain
from ratecard.model.price import (
    BASE,
    Json,
    Price,
    Rates,
    base_and_variants,
    price_from_json,
    when_from_json,
)
from ratecard.model.row import Day, Header, Row

_BASES = {
    "effective": "the day the price took effect",
    "published": "the day the seller published the price list",
    "entry": "the day the source last edited its entry, which may predate the price",
}
_STATUSES = {
    "corroborated": "two or more sources agree",
    "single": "one source lists it",
    "disputed": "a current source gives another rate",
    "held": "a change waits for review, and the old price stands",
    "retired": "no source lists it any more",
    "registered": "set in this process",
}
_RULES = {
    "correction": "a reviewed correction outranks every source",
    "seller-catalog": "the seller's own catalog outranks aggregators",
    "only-source": "one aggregator supplies it",
    "unanimous": "the aggregators agree",
    "outdated-abstains": "the sources that differ have been overtaken by a later change",
    "vendor-page": "the vendor's price page picks between aggregators",
    "majority": "most aggregators give it",
    "already-published": "aggregators tie, so the published price stays",
    "fixed-order": "aggregators tie, so the first in a fixed order is taken",
}


class Evidence(NamedTuple):
    """What one source says of a row."""

    source: str
    stance: str  # credited, agrees, fills, dissents, outdated or settled
    value: str
    read_on: Day | None
    key: str | None


def rates_text(rates: Rates) -> str:
    return ", ".join(f"{name} {plain(amount)}" for name, amount in rates.items())


def price_text(price: Price) -> str:
    return "; ".join(
        rates_text(rates) if when == BASE else f"{when}: {rates_text(rates)}"
        for when, rates in price.items()
        if rates
    )


def _filled_text(price: Price) -> str:
    """Spell borrowed rates, counting the variants where they are too many to read."""
    variants = len(price) - (BASE in price)
    if variants <= 3:
        return price_text(price)
    base = [rates_text(price[BASE])] if BASE in price else []
    return "; ".join([*base, f"rates of {variants} variants"])


def status_text(row: Row, header: Header) -> str:
    """Spell a status in brief. `confirmed` never stands without the day it was read."""
    if row["status"] != "confirmed":
        return str(row["status"])
    return f"confirmed {confirmed_on(row, header) or '(day unknown)'}"


def confirmed_on(row: Row, header: Header) -> Day | None:
    if row["status"] != "confirmed":
        return None
    return max((day for _, day in confirmations(row, header)), default=None)


def confirmations(row: Row, header: Header) -> Iterator[tuple[str, Day]]:
    """Give the first-hand sources that agree, each with the day it was read."""
    for name in (row["source"], *row.get("agreed_by", ())):
        source = header["sources"].get(name, {})
        if source.get("kind") in ("catalog", "witness") and source.get("checked"):
            yield name, source["checked"]


class Explanation:
    def __init__(self, model: str, row_id: str, row: Row, header: Header) -> None:
        self.model = model
        self.row_id = row_id
        self.row = row
        self.row_source: str = row["source"]
        self.row_asof: Day | None = row.get("as_of")
        self.status: str = row["status"]
        self.rule: str | None = row.get("rule")
        self._header = header
        self._price = price_from_json(row)
        self.rates = self._price[BASE]
        self.evidence = tuple(self._evidence())
        self.notes = tuple(self._notes())

    def _evidence(self) -> Iterator[Evidence]:
        row = self.row

        def says(source: str, stance: str, value: str) -> Evidence:
            read_on = self._header["sources"].get(source, {}).get("checked")
            # A source's last capture no longer shows a retired row, nor a held row's old price.
            if stance in ("credited", "agrees") and self.status in ("retired", "held"):
                read_on = None
            return Evidence(source, stance, value, read_on, row.get("keys", {}).get(source))

        pair = rates_text({n: self.rates[n] for n in ("input", "output") if n in self.rates})
        yield says(self.row_source, "credited", pair)
        for source in row.get("agreed_by", ()):
            yield says(source, "agrees", pair)
        filled: dict[str, Price] = {}
        for holder in base_and_variants(row):
            when = when_from_json(holder)
            for source, names in holder.get("filled_from", {}).items():
                rates = {name: rate for name, rate in self._price[when].items() if name in names}
                filled.setdefault(source, {})[when] = rates
        for source, price in filled.items():
            yield says(source, "fills", _filled_text(price))
        for entry in row.get("dissent", ()):
            stance = next((mark for mark in ("outdated", "settled") if entry.get(mark)), "dissents")
            why = f", {entry['note']}" if "note" in entry else ""
            yield says(entry["source"], stance, price_text(price_from_json(entry)) + why)

    def _notes(self) -> Iterator[str]:
        row = self.row
        yield from row_remarks(self.row_id, row, self._header)
        if hold := row.get("held"):
            itself = f", or it releases itself on {hold['releases']}" if "releases" in hold else ""
            command = f"`ratecard accept {shlex.quote(self.row_id)}`"
            remedy = command if releasable(hold) else "a correction"
            yield (
                f"the {hold['gate']} gate stopped a change from {hold['source']}: "
                f"{remedy} settles it{itself}"
            )
        if correction := row.get("correction"):
            yield f"corrected: {correction.get('reason')} ({correction.get('evidence')})"
        if region := row.get("base_region"):
            yield f"no global price is known, so the base rates are those of {region}"
        for due in row.get("scheduled", ()):
            yield (
                f"scheduled by {due['source']} from {due['from']}, and not counted until it is "
                f"seen in force: {price_text(price_from_json(due))}"
            )
        for name in dict.fromkeys(entry.source for entry in self.evidence):
            source = self._header["sources"].get(name, {})
            if source.get("status") == "failed":
                yield f"the last build could not read {name}: {source.get('error', 'no cause')}"
        if self.status != "registered" and is_stale(self._header["date"]):
            yield stale_message(self._header["date"])

    def _facts(self) -> Iterator[tuple[str, str]]:
        row = self.row
        for when, rates in self._price.items():
            hours = "; ".join(
                f"{', '.join(window.hours)} UTC on days {','.join(map(str, window.days))}"
                for window in when.windows
            )
            condition = "" if when == BASE else f"{when}{f' ({hours})' if hours else ''}: "
            yield "rates" if when == BASE else "", condition + rates_text(rates)
        if self.status == "confirmed":
            read = [f"{name}, read on {day}" for name, day in confirmations(row, self._header)]
            yield "status", f"confirmed by {' and '.join(read) or 'the seller (day unknown)'}"
        else:
            yield (
                "status",
                f"{self.status}: {_STATUSES.get(self.status, 'unknown to this release')}",
            )
        yield "source", self.row_source
        if self.status == "registered":
            return
        if self.rule:
            yield "rule", f"{self.rule}: {_RULES.get(self.rule, 'unknown to this release')}"
        basis = row.get("as_of_basis", "")
        dated = f"{self.row_asof} ({basis}: {_BASES.get(basis, 'basis unknown')})"
        yield "as of", dated if self.row_asof else "unknown: no agreeing source dates this price"
        if "first_seen" in row:
            yield "first seen", row["first_seen"]
        if "aliases" in row:
            yield "aliases", ", ".join(row["aliases"])
        for source, stance, value, read_on, key in self.evidence:
            details = filter(None, (read_on and f"read {read_on}", key and f"key {key}"))
            where = ", ".join(details)
            yield stance, f"{source}: {value}" + (f" ({where})" if where else "")

    def summary(self) -> str:
        """Give the whole explanation as text."""
        asked = "" if self.model == self.row_id else f"{self.model} is "
        seller = f", sold by {self.row['seller']}" if self.row["seller"] else ""
        title = (
            f"{asked}{self.row_id}{seller} (USD per million tokens, feed of {self._header['date']})"
        )
        facts = (*self._facts(), *(("note", note) for note in self.notes))
        return "\n".join((title, *(f"  {name:<11}{text}" for name, text in facts)))

    def to_json(self) -> Json:
        return {
            "id": self.row_id,
            **self.row,
            "feed_date": self._header["date"],
            "confirmed_on": dict(confirmations(self.row, self._header))
            if self.status == "confirmed"
            else {},
            "evidence": [entry._asdict() for entry in self.evidence],
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<Explanation {self.row_id}: {self.status}, from {self.row_source}>"
