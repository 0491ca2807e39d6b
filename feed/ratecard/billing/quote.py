"""The rates of one model under one set of conditions."""

from collections.abc import Iterable, Mapping
from decimal import Context, Decimal
from functools import cached_property, reduce
from typing import NamedTuple

from ratecard.billing.derive import Deriver, Rate
from ratecard.errors import UnknownRate
from ratecard.model.money import plain
from ratecard.model.note import INCOMPLETE, Note
from ratecard.model.price import When
from ratecard.model.rates import RATES, UNIT_RATES
from ratecard.model.row import Day

# Wide enough that no product or sum of counts and rates is ever rounded.
EXACT = Context(prec=120)
_PLACES = Decimal("1e-24")
_ZERO, _TEN = Decimal(0), Decimal(10)
_fma, _normalize = EXACT.fma, EXACT.normalize


class Agreed(dict[str, object]):
    """The seller's own `source`, and the last day `on` which it gave a price."""

    def __hash__(self) -> int:  # type: ignore[override]  # so that a Provenance can be a key
        return hash(tuple(sorted(self.items())))


class Provenance(NamedTuple):
    """Where a price came from."""

    row_id: str
    seller: str
    source: str
    status: str  # the row's; or `registered`, `past` or `announced`
    as_of: Day | None
    feed_date: Day
    snapshot: str | None
    as_of_basis: str | None = None  # effective, published, observed or entry
    cites: str | None = None  # the seller's page that an aggregator names for this price
    seller_agreed: Agreed | None = None  # on a row that is not `confirmed`


def exact_sum(amounts: Iterable[Decimal]) -> Decimal:
    return Decimal(plain(reduce(EXACT.add, amounts, _ZERO)))


class Quote:
    """Rates in USD per million tokens (fees and units: as named), by the feed's names."""

    def __init__(
        self,
        provenance: Provenance,
        when: When,
        deriver: Deriver,
        remarks: tuple[Note, ...],
        assumptions: tuple[Note, ...],
        unsettled: dict[str, UnknownRate],
    ) -> None:
        self.provenance = provenance
        self.row_id = provenance.row_id
        self.tier = when.tier or "standard"
        self.region = when.region or None
        self.above_tokens = when.above_tokens
        self.off_peak = bool(when.windows)
        self.notes = (*assumptions, *remarks)
        self.rules = deriver.rules
        self._assumptions = assumptions
        self._unsettled = unsettled  # the rates that depend on an option which was not given
        self._when = when
        self._deriver = deriver
        self._found: dict[str, Rate | None] = {}
        self._for_one: dict[str, Decimal] = {}
        self.missing = tuple(note for note in assumptions if note.code in INCOMPLETE)
        searches = self.rules.holds("always_searches")
        self.has_call_fee = bool(self.get("request_per_call")) or searches

    def _find(self, name: str) -> Rate | None:
        if name not in self._found:
            is_open = name in self._unsettled
            self._found[name] = None if is_open else self._deriver.rate(name, self._when)
        return self._found[name]

    def get(self, name: str) -> Decimal | None:
        found = self._find(name)
        return found.amount if found else None

    def rate(self, name: str) -> Decimal:
        """Give one rate, or raise UnknownRate."""
        if found := self._find(name):
            return found.amount
        if name in self._unsettled:
            raise UnknownRate(*self._unsettled[name].args)
        units = [RATES[n].usage_field for n in UNIT_RATES if self.get(n) or n in self._unsettled]
        why = f" ({self._when}); register_model_price can supply one"
        if self._deriver.is_uncached(name, self._when):
            why = ": Bedrock has no caching in batch"
        elif units:
            why = f": it is billed by {' or '.join(units)}"
        raise UnknownRate(f"{self.row_id} has no {name} rate{why}")

    @cached_property
    def rates(self) -> dict[str, Decimal]:
        """Every rate that is stated or can be derived."""
        rates = {name: found.amount for name in RATES if (found := self._find(name))}
        if self._unsettled and not rates:
            self.rate(next(iter(self._unsettled)))
        return rates

    @cached_property
    def derived(self) -> dict[str, str]:
        """For each of `rates` that no source states, how it was worked out."""
        return {name: note for name in self.rates if (note := self._derivation(name))}

    def is_derived(self, name: str) -> bool:
        return bool((found := self._find(name)) and found.how)

    def _derivation(self, name: str) -> Note | None:
        found = self._find(name)
        if not (found and found.how):
            return None
        how = "; ".join(found.how)
        return Note("derived_rate", f"{name} rate {plain(found.amount)} is derived: {how}")

    def assumptions_for(self, names: Iterable[str]) -> tuple[Note, ...]:
        """List what billing these rates takes for granted, which is what `strict` refuses."""
        return (*filter(None, map(self._derivation, names)), *self._assumptions)

    def total(self, split: Mapping[str, int | Decimal]) -> Decimal:
        """Price counts, given by the name of the rate that bills each. Every bill is this sum."""
        total, for_one = _ZERO, self._for_one
        for name, count in split.items():
            if count:
                if (rate := for_one.get(name)) is None:
                    rate = for_one[name] = EXACT.divide(self.rate(name), RATES[name].per)
                total = _fma(rate, count, total)
        if "per_audio_hour" in split:  # Only seconds at an hourly rate may have no exact amount.
            total = EXACT.quantize(total, _PLACES)
        total = _normalize(total)
        return total if total < _TEN else EXACT.add(total, _ZERO)  # 100, and not 1E+2

    def __repr__(self) -> str:
        return f"<Quote {self.row_id}: {self._when}>"
