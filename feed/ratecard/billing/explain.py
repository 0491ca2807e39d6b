"""Where one row's price came from."""

import shlex
from collections.abc import Iterable, Iterator
from textwrap import shorten
from typing import NamedTuple, cast

from ratecard.billing.notes import row_remarks
from ratecard.feedfile.feed import Feed
from ratecard.feedfile.staleness import is_stale, stale_message
from ratecard.identity.fact_ids import fact_id
from ratecard.identity.logged_ids import parse_logged_id
from ratecard.model.compare import PAIR
from ratecard.model.facts import FactRow, Facts
from ratecard.model.price import (
    BASE,
    Json,
    Price,
    base_and_variants,
    price_from_json,
    when_from_json,
)
from ratecard.model.row import Day, Period, Row
from ratecard.model.times import today
from ratecard.wording import changes
from ratecard.wording import evidence as words
from ratecard.wording.facts import fact_lines, shutdown_text
from ratecard.wording.prices import (
    brief_price,
    condition_text,
    counted,
    listed,
    price_text,
    rates_text,
    whole_price,
)

Lines = Iterable[tuple[str, str]]  # a label and its text
_SHOWN = 3  # sets of rates
_WIDTH = 70
_MAIN_FACTS = ("context", "successor")


class Evidence(NamedTuple):
    """What one source says of a row."""

    source: str
    stance: str  # credited, agrees, fills, dissents, outdated or settled
    value: str
    read_on: Day | None
    key: str | None


class Explanation:
    """`row` is a model's price per token, or its unit price if it has no other."""

    def __init__(self, model: str, row_id: str, row: Row, feed: Feed) -> None:
        self.model, self.row_id, self.row = model, row_id, row
        self.row_source: str = row["source"]
        self.row_asof: Day | None = row.get("as_of")
        self.status: str = row["status"]
        self.rule: str | None = row.get("rule")
        self._price = price_from_json(row)
        self.rates = self._price[BASE]
        table = feed if "input" in self.rates else feed.units
        self.header = table.header
        self._fact_id = row_id
        self._facts: FactRow = {}
        self.periods: list[Period] = []
        self.unit_price: Explanation | None = None
        if self.status != "registered":
            # A dated snapshot can end before its row does.
            self._fact_id = fact_id(row_id, row, parse_logged_id(model, "").spelled, feed.fact_rows)
            self._facts = cast(FactRow, feed.fact_rows.get(self._fact_id, {}))
            self.periods = table.periods(row_id)
            if table is feed and (unit_row := feed.unit_rows.get(row_id)):
                self.unit_price = Explanation(model, row_id, unit_row, feed)
        self._repairs = [repair for period in self.periods for repair in period.get("repairs", ())]
        self.evidence = tuple(self._evidence())
        self.notes = tuple(self._notes())

    def _evidence(self) -> Iterator[Evidence]:
        row = self.row

        def says(source: str, stance: str, value: str) -> Evidence:
            entry = self.header["sources"].get(source)
            # A source's last capture no longer shows a retired row, nor a held row's old price.
            gone = stance == "credited" and ("seen" in row or self.status == "retired")
            read_on = row.get("seen") if gone else entry.get("checked") if entry else None
            return Evidence(source, stance, value, read_on, row.get("keys", {}).get(source))

        pair = {name: self.rates[name] for name in PAIR if name in self.rates}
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
        yield from row_remarks(self.row_id, row, self.header)
        if (hold := row.get("held")) and "proposed" in hold:
            repeat = f"{hold['source']} repeats it on {hold.get('releases')} or later, or "
            accept = f"`ratecard accept {shlex.quote(self.row_id)}`"
            yield f"the change goes out once {repeat * ('releases' in hold)}a person runs {accept}"
        if correction := row.get("correction"):
            yield f"corrected: {correction.get('reason')} ({correction.get('evidence')})"
        if region := row.get("base_region"):
            yield f"no global price is known, so the base rates are those of {region}"
        for due in row.get("scheduled", ()):
            yield f"{due['source']} announces {brief_price(due)} from {due['from']}"
        states = ((e.source, self.header["sources"].get(e.source)) for e in self.evidence)
        if failed := list(dict.fromkeys(name for name, s in states if s and "error" in s)):
            yield f"the last build could not read {listed(failed)}"
        if self.status != "registered" and is_stale(self.header["date"]):
            yield stale_message(self.header["date"])

    def _price_lines(self, *, full: bool) -> Lines:
        row = self.row
        stated = [(when, rates) for when, rates in self._price.items() if rates]
        shown = stated if full or len(stated) <= _SHOWN + 1 else stated[:_SHOWN]
        for place, (when, rates) in enumerate(shown):
            condition = "" if when == BASE else f"{condition_text(when)}: "
            yield "" if place else "rates", condition + rates_text(rates)
        if hidden := len(stated) - len(shown):
            yield "", f"and {counted(hidden, 'more variant')} (--verbose)"
        yield "status", words.status_sentence(row, self.header)
        if agreed := row.get("seller_agreed"):
            yield "", f"the seller last agreed on {agreed['on']} ({agreed['source']})"
        if "proposed" in row.get("held", ()):
            proposed = _cut(whole_price(row["held"]["proposed"]), full)
            yield "proposed", f"{row['held']['source']}: {proposed}"
        if self.status != "registered":
            yield from self._provenance_lines(full=full)

    def _provenance_lines(self, *, full: bool) -> Lines:
        row = self.row
        if rule := self.rule:
            yield "rule", f"{rule}: {words.RULES[rule]}" if rule in words.RULES else rule
        yield "as of", words.as_of_text(row)
        if changed := row.get("changed"):
            starts = (p["from"] for p in reversed(self.periods) if p.get("changed") == changed)
            days = changes.change_days(changed, next(starts, None))
            yield "changed", f"{days}, {changes.change_with_reason(changed)}"
        for source, stance, value, read_on, key in self.evidence:
            if full or stance != "fills":
                places = (read_on and f"read {read_on}", f"key {key}" if full and key else "")
                where = ", ".join(filter(None, places))
                yield stance, f"{source}: {_cut(value, full)}" + (f" ({where})" if where else "")
        if "cites" in row:
            yield "cites", row["cites"]
        if full:
            yield "first seen", row["first_seen"]
            if aliases := row.get("aliases"):
                yield "aliases", ", ".join(aliases)
            for repair in self._repairs:
                days, was = changes.repair_days(repair), _cut(whole_price(repair["was"]))
                yield "repair", f"{days}, earlier feeds gave {was}: {changes.repair_cause(repair)}"

    def summary(self, *, full: bool = False) -> str:
        """Give the answer and its evidence on one screen or, with `full`, all that the feed has."""
        asked = "" if self.model == self.row_id else f"{self.model} is "
        seller = f" at {self.row['seller']}" if self.row["seller"] else ""
        unit = "USD per million tokens in/out" if "input" in self.rates else "USD"
        dated = f", as of {self.row_asof}" if self.row_asof else ""
        answer = f"{brief_price(self.row)} {unit}{seller}, by {self.row_source}{dated}"
        text = [f"{asked}{self.row_id}: {answer}", *_indented(self._price_lines(full=full))]
        notes = dict.fromkeys(self.notes)
        if units := self.unit_price:
            text.append(f"By the unit: {brief_price(units.row)} USD, by {units.row_source}")
            text += _indented(units._price_lines(full=True)) if full else ()
            notes |= dict.fromkeys(units.notes)
        last = [line for line in fact_lines(self._facts) if full or line[0] in _MAIN_FACTS]
        last += [*(("note", note) for note in notes), ("feed", f"of {self.header['date']}")]
        return "\n".join((*text, *_indented(last)))

    def to_json(self) -> Json:
        return {
            "id": self.row_id,
            **self.row,
            "feed_date": self.header["date"],
            "confirmed_on": dict(words.confirmations(self.row, self.header)),
            "evidence": [one._asdict() for one in self.evidence],
            "repairs": self._repairs,
            "facts": Facts.from_row(self.row_id, self._facts).to_json(),
            "unit_price": self.unit_price.to_json() if self.unit_price else None,
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        return self.summary()

    def __repr__(self) -> str:
        return f"<Explanation {self.row_id}: {self.status}, from {self.row_source}>"


def _cut(text: str, full: bool = False) -> str:
    return text if full else shorten(text, _WIDTH, placeholder=" …")


def _indented(lines: Lines) -> Iterator[str]:
    return (f"  {label:<11}{text}" for label, text in lines)


def _filled_text(price: Price) -> str:
    """Write the rates that a source fills, counting variants where they are too many to read."""
    variants = len(price) - (BASE in price)
    if variants <= 3:
        return price_text(price)
    base = [rates_text(price[BASE])] if BASE in price else []
    return "; ".join([*base, f"rates of {variants} variants"])
