"""The terms on which a record is priced: its list price, a discount, and another model's price."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from ratecard.billing.offer import Offer
from ratecard.billing.pricer import OfferKey
from ratecard.billing.quote import Quote
from ratecard.errors import UnknownModel, UnknownRate, UnknownTier
from ratecard.logs.discounts import Discount, Discounts
from ratecard.logs.records import Record
from ratecard.model.row import Day
from ratecard.table import PriceTable


class Defaults(NamedTuple):
    """What to assume for a record that does not say."""

    model: str | None = None
    seller: str | None = None
    tier: str | None = None
    region: str | None = None

    def key_of(self, record: Record) -> OfferKey:
        given = (record.model, record.seller, record.tier, record.region)
        model, seller, tier, region = (
            default if value in (None, "") else value
            for value, default in zip(given, self, strict=True)
        )
        if model is None:
            raise UnknownModel(
                "the record names no model; --model gives one, or export it grouped by model"
            )
        return model, seller, tier, region, record.counts[5], record.counts[6], record.day


class Rated(NamedTuple):
    quote: Quote
    discount: Discount | None = None
    base: Quote | None = None  # the standard list price, for which a discount's rates stand in


class Terms(NamedTuple):
    actual: Rated
    standard: Rated  # what it would have paid outside a batch
    instead: Rated | None  # under --what-if


class Contract:
    """What the user has agreed with sellers, and wants to compare."""

    def __init__(
        self, table: PriceTable, discounts: Discounts | None, what_if: Mapping[str, str]
    ) -> None:
        self._table, self._discounts = table, discounts
        self.what_if = {table.resolve(old): table.resolve(new) for old, new in what_if.items()}
        self.compared: set[str] = set()

    def other_offer(self, quote: Quote, day: Day | None) -> Offer | None:
        if not (other := self.what_if.get(quote.row_id)):
            return None
        self.compared.add(quote.row_id)
        try:
            return self._table._current().offer(
                (other, None, quote.tier, quote.region, None, None, day)
            )
        except (UnknownTier, UnknownRate) as error:
            raise type(error)(f"--what-if: {error}") from None

    def terms(self, quote: Quote, size: int, day: Day | None, moment: datetime | None) -> Terms:
        actual = standard = self._rated(quote, day)
        if quote.tier == "batch" and quote.get("input") is not None:
            offer = self._table._current().offer(
                (quote.row_id, None, None, quote.region, None, None, day)
            )
            standard = actual._replace(quote=offer.quote(size, moment))
        other = self.other_offer(quote, day)
        return Terms(
            actual, standard, self._rated(other.quote(size, moment), day) if other else None
        )

    def _rated(self, quote: Quote, day: Day | None) -> Rated:
        if not (discount := self._discounts and self._discounts.of(quote, day)):
            return Rated(quote)
        if quote.get("input") is None:
            return Rated(quote, discount, quote)
        return Rated(quote, discount, self._table.quote(quote.row_id, at=day))
