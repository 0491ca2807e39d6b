"""The cost of one call."""

from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.quote import EXACT, Provenance, Quote
from ratecard.errors import IncompleteCost, UnknownRate
from ratecard.model.money import plain, spelled
from ratecard.model.note import INCOMPLETE, Note, as_note
from ratecard.model.price import Json
from ratecard.model.rates import FEES, RATES
from ratecard.usage.counts import Split, Usage, meters, with_note

_SEARCH_BY_SIZE = {
    "low": "web_search_low_per_call",
    "medium": "web_search_per_call",
    "high": "web_search_high_per_call",
}
# A stated charge is often a float, or rounded to a millionth of a dollar.
_CHARGE_WITHIN, _CHARGE_ROUNDING = Decimal("0.005"), Decimal("0.000001")
# These say that the output is not known, which costs nothing on a model that bills none.
_OF_OUTPUT = ("no_output", "total_only")
_FEES = frozenset(FEES)


class Line(NamedTuple):
    """One addend. `rate` is per million tokens, unless `name` says what it is for."""

    name: str
    count: int | Decimal  # type: ignore[assignment]  # hides tuple.count
    rate: Decimal
    amount: Decimal


def itemized(quote: Quote, usage: Usage) -> "Cost":
    split = meters(usage)
    if quote.has_call_fee or not _FEES.isdisjoint(split):
        _add_fees(quote, usage, split)
        for name in FEES:
            if split.get(name) and quote.get(name) is None:
                text = f"{quote.row_id} has no {name} rate, so {split.pop(name):,} are left out"
                usage = with_note(usage, Note("unpriced_count", text))
    return Cost(quote.total(split), quote, usage, split)


def _add_fees(quote: Quote, usage: Usage, split: Split) -> None:
    calls = 1 if usage.requests is None else usage.requests
    searches = split.pop("web_search_per_call", 0)
    name = "web_search_per_call"
    if usage.options.get("web_search") == "preview" and quote.get("web_search_preview_per_call"):
        name = "web_search_preview_per_call"
    if not quote.get("request_per_call"):
        searches = searches or calls * quote.rules.holds("always_searches")
    elif not quote.get("web_search_low_per_call"):
        split["request_per_call"] = calls
    else:
        # Such a row's request fee is its search fee, for a call whose context size is not known.
        if sized := _SEARCH_BY_SIZE.get(usage.options.get("search_context_size", "")):
            name, searches = sized, searches or calls
        split["request_per_call"] = max(0, calls - searches)
    split[name] = searches


def charges_differ(stated: Decimal, computed: Decimal) -> bool:
    allowed = max(EXACT.multiply(_CHARGE_WITHIN, computed), _CHARGE_ROUNDING)
    return EXACT.subtract(stated, computed).copy_abs() > allowed


class Cost:
    """`total` is exact, in USD. `missing` says what it leaves out, and is empty if nothing."""

    __slots__ = ("_parts", "missing", "quote", "split", "total", "usage")

    def __init__(
        self,
        total: Decimal,
        quote: Quote,
        usage: Usage,
        split: Split,
        parts: "tuple[Cost, ...]" = (),
    ) -> None:
        self.total = total
        self.quote = quote
        self.usage = usage
        self.split = split  # empty where the parts have the counts
        self._parts = parts
        self.missing: tuple[Note, ...] = quote.missing
        if usage.notes or parts:
            bills_output = quote.get("output") or quote.get("output_audio")
            self.missing = tuple(
                note
                for note in self.assumptions
                if note.code in INCOMPLETE and (bills_output or note.code not in _OF_OUTPUT)
            )

    def checked(self, strict: bool, estimate: bool) -> "Cost":
        """Give this cost, or raise if it is less than the caller asked for."""
        if self.missing and not estimate:
            raise IncompleteCost(
                f"the cost of {self.row_id} is incomplete: {'. '.join(self.missing)}. "
                f"The rest comes to ${plain(self.total)}, which `estimate` accepts",
                self,
            )
        if strict and self.assumptions:
            raise UnknownRate(f"strict pricing of {self.row_id}: {'. '.join(self.assumptions)}")
        return self

    @property
    def row_id(self) -> str:
        return self.quote.row_id

    @property
    def provenance(self) -> Provenance:
        return self.quote.provenance

    @property
    def parts(self) -> "tuple[Cost, ...]":
        """The requests that were billed one by one: just this call, unless it had passes."""
        return self._parts or (self,)

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(
            Line(name, count, part.quote.rate(name), part.quote.total({name: count}))
            for part in self.parts
            for name in RATES
            if (count := part.split.get(name))
        )

    @property
    def stated_charge(self) -> Decimal | None:
        """What the response itself says that the call cost, in USD."""
        return self.usage.charge

    @property
    def assumptions(self) -> tuple[Note, ...]:
        """The notes that `strict=True` turns into an error."""
        notes = list(map(as_note, self.usage.notes))
        for part in self.parts:
            notes += map(as_note, part.usage.notes)
            notes += part.quote.assumptions_for(name for name in RATES if part.split.get(name))
        return tuple(dict.fromkeys(notes))

    @property
    def notes(self) -> tuple[Note, ...]:
        remarks = list(map(as_note, self.usage.remarks))
        remarks += (note for part in self.parts for note in part.quote.notes)
        if (stated := self.stated_charge) is not None and charges_differ(stated, self.total):
            text = f"the response states a charge of {plain(stated)}, not {plain(self.total)}"
            remarks.append(Note("charge_differs", text))
        return tuple(dict.fromkeys((*self.assumptions, *remarks)))

    def to_json(self) -> Json:
        return {
            "total": plain(self.total),
            "currency": "USD",
            **self.provenance._asdict(),
            "tier": self.quote.tier,
            "region": self.quote.region,
            "lines": [spelled(line._asdict()) for line in self.lines],
            "notes": list(self.notes),
            "note_codes": [note.code for note in self.notes],
            "complete": not self.missing,
            "stated_charge": None if self.stated_charge is None else plain(self.stated_charge),
        }

    def __repr__(self) -> str:
        return f"<Cost ${plain(self.total)} for {self.row_id}>"
