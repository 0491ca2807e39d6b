"""Where one row's price came from."""

import shlex
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple, cast

from ratecard.billing.notes import row_remarks
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.staleness import is_stale, stale_message
from ratecard.identity.fact_ids import fact_id
from ratecard.identity.logged_ids import parse_logged_id
from ratecard.model.facts import FactRow, Facts
from ratecard.model.holds import releasable
from ratecard.model.price import (
    BASE,
    Json,
    Price,
    base_and_variants,
    price_from_json,
    when_from_json,
)
from ratecard.model.row import Day, Header, Period, Row
from ratecard.model.times import today
from ratecard.wording import evidence as words
from ratecard.wording.evidence import confirmations
from ratecard.wording.facts import fact_lines, shutdown_text
from ratecard.wording.prices import (
    brief_price,
    condition_text,
    price_text,
    rates_text,
    whole_price,
)

Lines = Iterator[tuple[str, str]]  # a label and its text


class Evidence(NamedTuple):
    """What one source says of a row."""

    source: str
    stance: str  # credited, agrees, fills, dissents, outdated or settled
    value: str
    read_on: Day | None
    key: str | None


class Explanation:
    """`row` is a model's price per token, or its unit price if it has no other.

    `feed` adds the model's facts, its repairs, and the unit price of a model that has both.
    """

    def __init__(
        self, model: str, row_id: str, row: Row, header: Header, feed: Feed | None = None
    ) -> None:
        self.model = model
        self.row_id = row_id
        self.row = row
        self.row_source: str = row["source"]
        self.row_asof: Day | None = row.get("as_of")
        self.status: str = row["status"]
        self.rule: str | None = row.get("rule")
        self._price = price_from_json(row)
        self.rates = self._price[BASE]
        self._header = header
        self._fact_id = row_id
        self._facts: FactRow = {}
        self._periods: list[Period] = []
        self.unit_price: Explanation | None = None
        if feed and self.status != "registered":
            per_token = "input" in self.rates
            self._fact_id = _fact_id(model, row_id, row, feed)
            self._facts = cast(FactRow, feed.fact_rows.get(self._fact_id, {}))
            self._periods = (feed if per_token else feed.units).periods(row_id)
            if per_token and (unit_row := feed.unit_rows.get(row_id)):
                self.unit_price = Explanation(model, row_id, unit_row, feed.units.header, feed)
        self._repairs = [repair for period in self._periods for repair in period.get("repairs", ())]
        self.evidence = tuple(self._evidence())
        self.notes = tuple(self._notes())

    def _evidence(self) -> Iterator[Evidence]:
        row = self.row

        def says(source: str, stance: str, value: str) -> Evidence:
            entry = self._header["sources"].get(source)
            # A source's last capture no longer shows a retired row, nor a held row's old price.
            gone = stance in ("credited", "agrees") and self.status in ("retired", "held")
            read_on = entry.get("checked") if entry and not gone else None
            return Evidence(source, stance, value, read_on, row.get("keys", {}).get(source))

        pair: dict[str, Decimal] = {
            name: self.rates[name] for name in ("input", "output") if name in self.rates
        }
        price = rates_text(pair) or brief_price(row)
        yield says(self.row_source, "credited", price)
        for source in row.get("agreed_by", ()):
            yield says(source, "agrees", price)
        filled: dict[str, Price] = {}
        for holder in base_and_variants(row):
            when = when_from_json(holder)
            for source, names in holder.get("filled_from", {}).items():
                rates = {name: rate for name, rate in self._price[when].items() if name in names}
                filled.setdefault(source, {})[when] = rates
        for source, its_rates in filled.items():
            yield says(source, "fills", _filled_text(its_rates))
        for entry in row.get("dissent", ()):
            stance = next((flag for flag in ("outdated", "settled") if entry.get(flag)), "dissents")
            why = f", {entry['note']}" if "note" in entry else ""
            yield says(entry["source"], stance, whole_price(entry) + why)

    def _notes(self) -> Iterator[str]:
        row = self.row
        if "shutdown_on" in self._facts:
            yield f"{self._fact_id} {shutdown_text(self._facts, today())}"
        yield from row_remarks(self.row_id, row, self._header)
        accept = f"`ratecard accept {shlex.quote(self.row_id)}`"
        if hold := row.get("held"):
            itself = f", or it releases itself on {hold['releases']}" if "releases" in hold else ""
            yield (
                f"the {hold['gate']} gate stopped a change from {hold['source']}: "
                f"{accept if releasable(hold) else 'a correction'} settles it{itself}"
            )
        if "page_only" in row:
            yield words.page_only_text(row)
        if correction := row.get("correction"):
            yield f"corrected: {correction.get('reason')} ({correction.get('evidence')})"
        if region := row.get("base_region"):
            yield f"no global price is known, so the base rates are those of {region}"
        for due in row.get("scheduled", ()):
            yield (
                f"scheduled by {due['source']} from {due['from']}, and not counted until it is "
                f"seen in force: {whole_price(due)}"
            )
        for name in dict.fromkeys(entry.source for entry in self.evidence):
            source = self._header["sources"].get(name)
            if source and source.get("status") == "failed":
                yield f"the last build could not read {name}: {source.get('error', 'no cause')}"
        if self.status != "registered" and is_stale(self._header["date"]):
            yield stale_message(self._header["date"])

    def _price_lines(self) -> Lines:
        row = self.row
        stated = ((when, rates) for when, rates in self._price.items() if rates)
        for place, (when, rates) in enumerate(stated):
            condition = "" if when == BASE else f"{condition_text(when)}: "
            yield "" if place else "rates", condition + rates_text(rates)
        yield "status", words.status_sentence(row, self._header)
        if "held" in row and (proposal := words.proposal_text(row["held"])):
            yield "proposed", f"{row['held']['source']}: {proposal}"
        yield "source", self.row_source
        if self.status != "registered":
            yield from self._provenance_lines()

    def _provenance_lines(self) -> Lines:
        row = self.row
        if self.rule:
            yield "rule", words.rule_text(self.rule)
        yield "as of", words.as_of_text(row)
        if changed := row.get("changed"):
            starts = (p["from"] for p in self._periods if p.get("changed") == changed)
            days = words.change_days(changed, next(starts, None))
            yield "changed", f"{days}, {words.change_with_reason(changed, None, self.row_source)}"
        for repair in self._repairs:
            yield "repair", words.repair_text(repair)
        if "first_seen" in row:
            yield "first seen", row["first_seen"]
        if "aliases" in row:
            yield "aliases", ", ".join(row["aliases"])
        for source, stance, value, read_on, key in self.evidence:
            where = ", ".join(filter(None, (read_on and f"read {read_on}", key and f"key {key}")))
            yield stance, f"{source}: {value}" + (f" ({where})" if where else "")

    def summary(self) -> str:
        """Give the whole explanation as text."""
        asked = "" if self.model == self.row_id else f"{self.model} is "
        seller = f", sold by {self.row['seller']}" if self.row["seller"] else ""
        unit = "USD per million tokens" if "input" in self.rates else "USD"
        text = [f"{asked}{self.row_id}{seller} ({unit}, feed of {self._header['date']})"]
        text += _indented(self._price_lines())
        notes = dict.fromkeys(self.notes)
        if self.unit_price:
            text += ["Its unit price (USD)", *_indented(self.unit_price._price_lines())]
            notes |= dict.fromkeys(self.unit_price.notes)
        text += _indented(fact_lines(self._facts))
        return "\n".join((*text, *_indented(("note", note) for note in notes)))

    def to_json(self) -> Json:
        return {
            "id": self.row_id,
            **self.row,
            "feed_date": self._header["date"],
            "confirmed_on": dict(confirmations(self.row, self._header)),
            "evidence": [
                {"source": source, "stance": stance, "value": value, "read_on": day, "key": key}
                for source, stance, value, day, key in self.evidence
            ],
            "repairs": self._repairs,
            "facts": Facts.from_row(self.row_id, self._facts).to_json(),
            "unit_price": self.unit_price.to_json() if self.unit_price else None,
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<Explanation {self.row_id}: {self.status}, from {self.row_source}>"


def _fact_id(model: str, row_id: str, row: Row, feed: Feed) -> str:
    """A dated snapshot can end before its row does."""
    return fact_id(row_id, row, parse_logged_id(model, "").spelled, feed.fact_rows)


def _indented(lines: Lines) -> Iterator[str]:
    return (f"  {label:<11}{text}" for label, text in lines)


def _filled_text(price: Price) -> str:
    """Write the rates that a source fills, counting variants where they are too many to read."""
    variants = len(price) - (BASE in price)
    if variants <= 3:
        return price_text(price)
    base = [rates_text(price[BASE])] if BASE in price else []
    return "; ".join([*base, f"rates of {variants} variants"])
