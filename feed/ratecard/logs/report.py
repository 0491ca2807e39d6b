"""What a set of logs cost: by group, beside a bill, and with all that had to be assumed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from ratecard.billing.cost import charges_differ
from ratecard.billing.quote import exact_sum
from ratecard.logs.billed import Compared, Comparison, item_of
from ratecard.logs.records import Charge, Entry, Notice, Problem, Skip, field_of
from ratecard.logs.tallies import Group, Tally
from ratecard.logs.totals import Totals, amounts, totals_of
from ratecard.logs.unpriced import Unpriced
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.table import PriceTable

_NOTES_KEPT = 20  # of one kind, on one row
_AS_STATED = "these are the vendor's own amounts; to check them, price its usage with --billed"


class Report:
    """`groups` holds the totals by the values of the fields in `by`. Amounts are exact, in USD."""

    def __init__(
        self, table: PriceTable, by: Sequence[str], *, has_discounts: bool, has_what_if: bool
    ) -> None:
        self.by = tuple(by)
        self.groups: dict[Group, Totals] = {}
        self.overall = Totals()
        self.unpriced = Unpriced()
        self.skipped = Counter[str]()  # lines with nothing to bill, by the reason
        self.formats: dict[str, str] = {}  # by log
        self.notes: dict[str, None] = {}
        self.comparison: list[Compared] | None = None
        self._table = table
        self._has_discounts, self._has_what_if = has_discounts, has_what_if
        self._compared = Comparison()
        self._computed_where_stated = Decimal(0)
        self._kinds_of_note = Counter[tuple[str, str]]()

    @property
    def total(self) -> Decimal:
        return self.overall.total

    @property
    def calls(self) -> int:
        return self.overall.calls

    @property
    def billed(self) -> Decimal | None:
        return (
            None if self.comparison is None else exact_sum(line.billed for line in self.comparison)
        )

    @property
    def difference(self) -> Decimal | None:
        """Billed less computed."""
        return (
            None
            if self.comparison is None
            else exact_sum(line.difference for line in self.comparison)
        )

    def add_tally(self, tally: Tally) -> None:
        actual, _, instead = tally.terms
        quote, totals = actual.quote, totals_of(tally.split, tally.calls, tally.terms)
        totals.list_total = totals.list_total if self._has_discounts else None
        totals.what_if_total = totals.what_if_total if self._has_what_if else None
        totals.stated_total = tally.stated
        if tally.stated is not None:
            self._computed_where_stated = exact_sum((self._computed_where_stated, totals.total))
        self._add_totals(tally.group, totals)
        self._compared.add_computed(
            tally.day, quote.row_id, amounts(tally.split, tally.calls, actual)
        )
        for note in tally.notes:
            kind = (getattr(note, "code", ""), quote.row_id)
            self._kinds_of_note[kind] += note not in self.notes
            if self._kinds_of_note[kind] <= _NOTES_KEPT:
                self.notes[note] = None
        for one in (quote, instead.quote) if instead else (quote,):
            self._note(one.row_id, (*one.assumptions_for(tally.split), *one.notes))
        if instead:
            self._note(
                instead.quote.row_id,
                ["--what-if keeps every count, though models count tokens differently"],
            )
        if discount := actual.discount:
            at_list = (
                name for name in tally.split if not discount.factor(name, actual.base or quote)
            )
            self._note(
                quote.row_id,
                (f"your rates have no {name}, so it is billed at list" for name in at_list),
            )

    def _note(self, row_id: str, notes: Iterable[str]) -> None:
        self.notes.update((note if row_id in note else f"{row_id}: {note}", None) for note in notes)

    def _add_totals(self, group: Group, totals: Totals) -> None:
        self.groups.setdefault(group, Totals()).add(totals)
        self.overall.add(totals)

    def add_other(self, log: str, entry: Entry) -> None:
        if isinstance(entry, Skip):
            self.skipped[entry.reason] += 1
        elif isinstance(entry, Problem):
            self.unpriced.add(log, entry)
        elif isinstance(entry, Notice):
            self.notes[f"{log}: {entry.text}" if log else entry.text] = None

    def compare_with(self, charges: Iterable[Charge]) -> None:
        for charge in charges:
            self._compared.add_billed(charge.day, item_of(charge, self._table), charge.amount)
        self.comparison = self._compared.lines()

    def add_as_stated(self, charges: Iterable[Charge]) -> None:
        """With no usage beside it, a cost export is added up as it is."""
        for charge in charges:
            known = {
                "model": item_of(charge, self._table),
                "seller": charge.seller,
                "day": charge.day,
                "month": charge.day[:7],
            }
            group = tuple(known.get(name) or field_of(charge.fields, name) for name in self.by)
            self._add_totals(group, Totals(total=charge.amount, stated_total=charge.amount))
            self._computed_where_stated = self.overall.total
            self.notes[_AS_STATED] = None

    def note_stated_charges(self) -> None:
        stated, computed = self.overall.stated_total, self._computed_where_stated
        if stated is not None and charges_differ(stated, computed):
            here = f"calls that are priced here at {plain(computed)}"
            self.notes[f"the log states charges of {plain(stated)} for {here}"] = None

    def sorted_groups(self) -> list[tuple[Group, Totals]]:
        """In order of time when grouped by it first; otherwise the dearest first."""
        groups = sorted(self.groups.items(), key=lambda item: [name or "" for name in item[0]])
        if self.by[0] not in ("day", "month"):
            groups.sort(key=lambda item: item[1].total, reverse=True)
        return groups

    def to_json(self) -> Json:
        compared = (
            {}
            if self.comparison is None
            else {
                "billed": plain(self.billed),
                "difference": plain(self.difference),
                "comparison": [line.to_json() for line in self.comparison],
            }
        )
        return {
            "currency": "USD",
            "feed_date": self._table.date,
            **self.overall.to_json(),
            **compared,
            "groups": [
                {"by": dict(zip(self.by, group, strict=True)), **totals.to_json()}
                for group, totals in self.sorted_groups()
            ],
            **self.unpriced.to_json(),
            "skipped": dict(self.skipped),
            "formats": self.formats,
            "notes": list(self.notes),
        }
