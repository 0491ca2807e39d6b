"""The cost of one call."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.quote import EXACT, Provenance, Quote, amount_of, exact_sum
from ratecard.model.money import plain
from ratecard.model.note import Note, as_note
from ratecard.model.price import Json
from ratecard.model.rates import RATES, UNIT_RATES
from ratecard.usage.counts import Counts, Usage, meters, to_usage

_RATE_OF_UNIT = {RATES[name].usage_field: name for name in UNIT_RATES}
_SEARCH_BY_SIZE = {
    "low": "web_search_low_per_call",
    "medium": "web_search_per_call",
    "high": "web_search_high_per_call",
}
# A stated charge is often a float, or rounded to a millionth of a dollar.
_CHARGE_WITHIN, _CHARGE_ROUNDING = Decimal("0.005"), Decimal("0.000001")
# No model takes a longer prompt, so these are probably the counts of several calls.
LONGEST_PROMPT = 2_100_000
_TOO_LONG = Note(
    "prompt_too_long",
    "no model takes so long a prompt; if these counts add up several calls, give `requests`",
)


class Line(NamedTuple):
    """One addend. `rate` is per million tokens, unless `name` says what it is for."""

    name: str
    count: int | Decimal  # type: ignore[assignment]  # hides tuple.count
    rate: Decimal
    amount: Decimal


def split_of(quote: Quote, counts: Counts) -> dict[str, int | Decimal]:
    """Give a call's counts by the name of the rate that bills each."""
    split: dict[str, int | Decimal] = dict(meters(counts))
    if rare := counts[7]:
        split |= {_RATE_OF_UNIT[unit]: count for unit, count in rare.get("units", {}).items()}
        options = rare.get("options", {})
        if options.get("web_search") == "preview" and quote.get("web_search_preview_per_call"):
            split["web_search_preview_per_call"] = split.pop("web_search_per_call", 0)
        sized = _SEARCH_BY_SIZE.get(options.get("search_context_size"))
        if sized and _searches_on_every_call(quote):
            split[sized] = split.pop("web_search_per_call", 0) or rare.get("requests") or 1
    return split


def _searches_on_every_call(quote: Quote) -> bool:
    """Such a row's request fee is its search fee, for a call whose context size is not known."""
    return bool(quote.get("request_per_call") and quote.get("web_search_low_per_call"))


def lines_of(quote: Quote, split: Mapping[str, int | Decimal], calls: int = 1) -> tuple[Line, ...]:
    if calls and quote.get("request_per_call"):
        fees = _SEARCH_BY_SIZE.values() if _searches_on_every_call(quote) else ()
        split = {**split, "request_per_call": max(0, calls - sum(split.get(n, 0) for n in fees))}
    rates = {name: quote.rate(name) for name in RATES if split.get(name)}
    return tuple(
        Line(name, split[name], rate, amount_of(name, split[name], rate))
        for name, rate in rates.items()
    )


def itemized(quote: Quote, counts: Counts, calls: int = 1) -> "Cost":
    lines = lines_of(quote, split_of(quote, counts), calls)
    return Cost(exact_sum(line.amount for line in lines), quote, counts, (), lines)


def charges_differ(stated: Decimal, computed: Decimal) -> bool:
    allowed = max(EXACT.multiply(_CHARGE_WITHIN, computed), _CHARGE_ROUNDING)
    return EXACT.subtract(stated, computed).copy_abs() > allowed


class Cost:
    """`total` is exact, in USD. Everything else is worked out when it is asked for."""

    __slots__ = ("_counts", "_lines", "_parts", "quote", "total")

    def __init__(
        self,
        total: Decimal,
        quote: Quote,
        counts: Counts,
        parts: "tuple[Cost, ...]" = (),
        lines: tuple[Line, ...] | None = None,
    ) -> None:
        self.total = total
        self.quote = quote
        self._counts = counts
        self._parts = parts
        self._lines = lines

    @property
    def row_id(self) -> str:
        return self.quote.row_id

    @property
    def provenance(self) -> Provenance:
        return self.quote.provenance

    @property
    def usage(self) -> Usage:
        return to_usage(self._counts)

    @property
    def parts(self) -> "tuple[Cost, ...]":
        """The requests that were billed one by one: just this call, unless it had passes."""
        return self._parts or (self,)

    @property
    def lines(self) -> tuple[Line, ...]:
        if self._parts:
            return tuple(line for part in self._parts for line in part.lines)
        return lines_of(self.quote, meters(self._counts)) if self._lines is None else self._lines

    @property
    def stated_charge(self) -> Decimal | None:
        """What the response itself says that the call cost, in USD."""
        return self.usage.charge

    @property
    def assumptions(self) -> tuple[Note, ...]:
        """The notes that `strict=True` turns into an error."""
        notes = list(map(as_note, self.usage.notes))
        for part in self.parts:
            usage = part.usage
            notes += map(as_note, usage.notes)
            notes += part.quote.assumptions_for(line.name for line in part.lines)
            if part.quote.above_tokens and usage.prompt_tokens > LONGEST_PROMPT * (
                usage.requests or 1
            ):
                notes.append(_TOO_LONG)
        return tuple(dict.fromkeys(notes))

    @property
    def notes(self) -> tuple[Note, ...]:
        remarks = [
            *map(as_note, self.usage.remarks),
            *(n for p in self.parts for n in p.quote.notes),
        ]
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
            "lines": [
                {
                    "name": name,
                    "count": count if type(count) is int else plain(Decimal(count)),
                    "rate": plain(rate),
                    "amount": plain(amount),
                }
                for name, count, rate, amount in self.lines
            ],
            "notes": list(self.notes),
            "note_codes": [note.code for note in self.notes],
            "stated_charge": None if self.stated_charge is None else plain(self.stated_charge),
        }

    def __repr__(self) -> str:
        return f"<Cost ${plain(self.total)} for {self.row_id}>"
