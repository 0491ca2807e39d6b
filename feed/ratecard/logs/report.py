"""What a set of logs cost: by group, beside a bill, and with all that had to be assumed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from unicodedata import normalize

from ratecard.billing.cost import charges_differ
from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.feedfile.snapshot import snapshot_of
from ratecard.logs.billed import Amounts, Compared, item_for, item_of, side_by_side
from ratecard.logs.records import Charge, Entry, Group, Notice, Problem, Summary
from ratecard.logs.totals import Rated, Totals, saved, saved_by_caching, tokens_in
from ratecard.logs.unpriced import Unpriced
from ratecard.model.money import plain
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.model.rates import RATES
from ratecard.model.row import Day
from ratecard.table import PriceTable

BUILT_IN = ("model", "seller", "tier", "day", "month")
_UNDATED = Note("undated", "calls with no timestamp are priced at the feed's present rates")
_NOTES_KEPT = 20  # of one kind, on one row
_AS_STATED = "these are the vendor's own amounts; to check them, price its usage with --billed"


def own_fields(by: Sequence[str]) -> list[str]:
    return [name for name in by if name not in BUILT_IN]


@dataclass(slots=True)
class Tally:
    """What one group's calls of one day came to under one quote."""

    labels: Group
    day: Day | None
    main: Quote  # the call's own, where this is another model's part of it
    rated: Rated
    has_stated: bool  # whether the log states a charge for these calls
    calls: int = 0
    listed: Decimal = Decimal(0)
    what_if: Decimal = Decimal(0)  # how much more on the other model
    stated: Decimal | None = None
    split: Counter[str] = field(default_factory=Counter)
    notes: dict[str, None] = field(default_factory=dict)


class Report:
    """`groups` holds the totals by the values of the fields in `by`. Amounts are exact, in USD."""

    def __init__(
        self, table: PriceTable, by: Sequence[str], *, has_discounts: bool, has_what_if: bool
    ) -> None:
        self.by = tuple(by)
        self.groups: dict[Group, Totals] = {}
        self.overall = Totals()
        self.unpriced = Unpriced()
        # Calls of which only a part could be priced. They are among the unpriced, not in the total.
        self.incomplete_rows, self.incomplete_total = 0, Decimal(0)
        self.what_if_left_out = 0  # calls that the other model cannot price, which keep their cost
        self.feed_date, self.snapshot = table.date, snapshot_of(table.feed)
        self.skipped = Counter[str]()  # lines with nothing to bill, by the reason
        self.formats: dict[str, str] = {}  # by log
        self.notes: dict[str, None] = {}
        self.comparison: list[Compared] | None = None
        self.billed: Decimal | None = None
        self.difference: Decimal | None = None  # billed less computed
        self._table = table
        self._has_discounts, self._has_what_if = has_discounts, has_what_if
        self._computed: Amounts = defaultdict(list)
        self._computed_where_stated = Decimal(0)
        self._kinds_of_note = Counter[tuple[str, str]]()

    @property
    def total(self) -> Decimal:
        return self.overall.total

    @property
    def calls(self) -> int:
        return self.overall.calls

    def add_tally(self, tally: Tally) -> None:
        rated, split, day = tally.rated, +tally.split, tally.day and f"{tally.day}-01"[:10]
        quote, discount = rated.quote, rated.discount
        total = rated.total(split) if discount else tally.listed
        totals = Totals(tally.calls, *tokens_in(split), total, saved_by_caching(split, rated))
        if quote.tier == "batch" and quote.get("input") is not None:
            key = (quote.row_id, None, None, quote.region, None, None, day)
            standard = self._table._current().offer(key).quote(quote.above_tokens + 1, None)
            totals.saved_by_batch = saved(rated._replace(quote=standard), split, total)
        totals.list_total = tally.listed if self._has_discounts else None
        totals.what_if_total = EXACT.add(total, tally.what_if) if self._has_what_if else None
        totals.stated_total = tally.stated
        if tally.has_stated:
            self._computed_where_stated = EXACT.add(self._computed_where_stated, total)
        main = tally.main
        known = (main.row_id, main.provenance.seller, main.tier)
        self._add_totals(known, tally.day, tally.labels, totals)
        for name, count in split.items():
            amounts = self._computed[tally.day, item_for(name, quote.row_id)]
            amounts[:] = [exact_sum((*amounts, rated.total({name: count})))]
        for note in (*tally.notes, *([] if day else [_UNDATED])):
            kind = (getattr(note, "code", ""), quote.row_id)
            self._kinds_of_note[kind] += note not in self.notes
            if self._kinds_of_note[kind] <= _NOTES_KEPT:
                self.notes[note] = None
        self._note(quote.row_id, (*quote.assumptions_for(split), *quote.notes))
        for name in split if discount and discount.rates else ():
            own = discount and discount.followed(name, rated.base or quote)
            if own not in (name, RATES[name].same_as):
                how = f"keeps its ratio to your {own}" if own else "is billed at list"
                self._note(quote.row_id, [f"your rates have no {name}, so it {how}"])

    def _note(self, row_id: str, notes: Iterable[str]) -> None:
        self.notes.update((note if row_id in note else f"{row_id}: {note}", None) for note in notes)

    def _add_totals(self, known: Group, day: Day | None, labels: Group, totals: Totals) -> None:
        values = dict(zip(BUILT_IN, (*known, day, day and day[:7]), strict=True))
        tidy = (label and normalize("NFC", label).strip() for label in labels)
        values |= zip(own_fields(self.by), tidy, strict=True)
        self.groups.setdefault(tuple(map(values.get, self.by)), Totals()).add(totals)
        self.overall.add(totals)

    def add_other(self, log: str, entry: Entry) -> None:
        if isinstance(entry, str):
            self.skipped[entry] += 1
        elif isinstance(entry, Summary):
            self.formats[log] = entry.formats
            self.skipped.update(entry.skipped)
        elif isinstance(entry, Problem):
            self.unpriced.add(log, entry)
            self.incomplete_rows += entry.cause == "incomplete"
        elif isinstance(entry, Notice):
            self.notes[f"{log}: {entry.text}" if log else entry.text] = None

    def compare_with(self, charges: Iterable[Charge]) -> None:
        billed: Amounts = defaultdict(list)
        for charge in charges:
            billed[charge.day, item_of(charge, self._table)].append(charge.amount)
        self.comparison = side_by_side(self._computed, billed)
        self.billed = exact_sum(line.billed for line in self.comparison)
        self.difference = exact_sum(line.difference for line in self.comparison)

    def add_as_stated(self, charges: Iterable[Charge]) -> None:
        """With no usage beside it, a cost export is added up as it is."""
        for charge in charges:
            known = (item_of(charge, self._table), charge.seller, None)
            totals = Totals(total=charge.amount, stated_total=charge.amount)
            self._add_totals(known, charge.day, charge.labels, totals)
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
        compared: Json = {"what_if_left_out": self.what_if_left_out} if self._has_what_if else {}
        if self.comparison is not None:
            compared |= {"billed": plain(self.billed), "difference": plain(self.difference)}
            compared["comparison"] = [line.to_json() for line in self.comparison]
        return {
            "currency": "USD",
            "feed_date": self.feed_date,
            "snapshot": self.snapshot,
            **self.overall.to_json(),
            **compared,
            "groups": [
                {"by": dict(zip(self.by, group, strict=True)), **totals.to_json()}
                for group, totals in self.sorted_groups()
            ],
            **self.unpriced.to_json(),
            "incomplete_rows": self.incomplete_rows,
            "incomplete_total": plain(self.incomplete_total),
            "skipped": dict(self.skipped),
            "formats": self.formats,
            "notes": list(self.notes),
        }
