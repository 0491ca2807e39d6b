"""The terms on which a record is priced: its own, and the caller's where it names none."""

from functools import cached_property
from typing import NamedTuple

from ratecard.billing.bill import bill
from ratecard.billing.cost import Cost
from ratecard.billing.pricer import OfferKey
from ratecard.errors import UnknownModel
from ratecard.identity import seller_name
from ratecard.logs.discounts import sellers_in
from ratecard.logs.formats.anthropic_exports import WINDOW
from ratecard.logs.records import Hint, Record
from ratecard.model.note import Note
from ratecard.model.times import days_after
from ratecard.table import PriceTable
from ratecard.usage.counts import with_note

_WINDOW = Note("window_unclear", "its price rises within the 0-200k window; the lower one is used")
_MONTH = Note("sum_or_call", "the price changed within this month; its first day's is used")


class Defaults(NamedTuple):
    """What to assume for a record that does not say."""

    model: str | None = None
    seller: str | None = None
    tier: str | None = None
    region: str | None = None


class Biller:
    """Prices a record as `cost` would."""

    def __init__(self, table: PriceTable, defaults: Defaults) -> None:
        self.table, self.pricer, self._defaults = table, table._current(), defaults

    @cached_property
    def _sellers(self) -> set[str]:
        return sellers_in(self.table)

    def key_of(self, record: Record) -> OfferKey:
        seller = record.seller
        if isinstance(seller, Hint):
            seller = next((n for n in seller.split("\n") if seller_name(n) in self._sellers), None)
        given = (record.model, seller, record.tier, record.region)
        model, seller, tier, region = (
            default if value in (None, "") else value
            for value, default in zip(given, self._defaults, strict=True)
        )
        if model is None:
            raise UnknownModel("the record names no model: give --model, or export it by model")
        if type(model) is str and model.strip().count(" ") > 4:  # It may be a prompt.
            raise UnknownModel("the record's model is a sentence, not an id")
        day = record.day and f"{record.day}-01"[:10]
        return model, seller, tier, region, record.counts[5], record.counts[6], day

    def cost(self, record: Record, key: OfferKey | None = None) -> Cost:
        """A sum that may be billed in two ways gets a note that makes it incomplete."""
        key, usage, size = key or self.key_of(record), record.usage, record.prompt_size
        if size == WINDOW:
            size, other, doubt = 0, (key, min(size, usage.prompt_tokens)), _WINDOW
        elif key[6] and key[6] != record.day:
            size = None if usage.requests else 0
            last_day = days_after(f"{days_after(key[6], 31):.7}-01", -1)
            other, doubt = ((*key[:6], last_day), size or 0), _MONTH
        else:
            return bill(self.pricer, key, usage, record.moment, None, size)
        ways = (
            bill(self.pricer, k, usage, None, None, n).total for k, n in ((key, size or 0), other)
        )
        usage = usage if len({*ways}) == 1 else with_note(usage, doubt)
        return bill(self.pricer, key, usage, None, None, size)
