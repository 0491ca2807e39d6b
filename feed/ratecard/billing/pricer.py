"""A feed with the user's own prices and aliases laid over it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ratecard.billing.notes import resale_remarks, row_remarks
from ratecard.billing.offer import Offer
from ratecard.billing.quote import Provenance
from ratecard.billing.tiers import billed_tier, label
from ratecard.errors import UnknownModel
from ratecard.feeds.feed import Feed
from ratecard.model.price import Json, pair_text, price_from_json, rates_from_json
from ratecard.model.row import Day, Row

_MAX_OFFERS = 20_000
_NO_REGION = ("", "not_available")


class Alias(NamedTuple):
    model: str
    seller: str | None
    region: str | None


class Match(NamedTuple):
    row_id: str
    row: Row
    region: str = ""
    tier: str = ""


# Model, seller, tier and region as asked; tier and region as reported; the day.
OfferKey = tuple[str, str | None, str | None, str | None, str | None, str | None, Day | None]


class Pricer:
    """Never changed once made, apart from its caches, so that threads need no lock to read it."""

    def __init__(self, feed: Feed, own: Mapping[str, Row], aliases: Mapping[str, Alias]) -> None:
        self.feed = feed
        self.own = own
        self.aliases = aliases
        self.offers: dict[OfferKey, Offer] = {}
        self._matches: dict[tuple[str, str], Match | UnknownModel] = {}
        self._by_period: dict[tuple[Any, ...], Offer] = {}

    def match(self, model: str, seller: str | None) -> Match:
        if not isinstance(model, str) or not model.strip():
            raise UnknownModel(f"the model must be a name, not {model!r:.60}")
        key = (model, label(seller, "seller"))
        if not (found := self._matches.get(key)):
            try:
                found = self._match(*key)
            except UnknownModel as error:
                found = error.with_traceback(None)
            _remember(self._matches, key, found)
        if isinstance(found, UnknownModel):
            raise UnknownModel(str(found), found.suggestions)
        return found

    def _match(self, model: str, seller: str) -> Match:
        region = tier = ""
        if model not in self.own and (alias := self.aliases.get(model)):
            model, region = alias.model, label(alias.region, "region")
            seller = label(alias.seller, "seller") or ("" if "/" in model else seller)
        row_id, row = model, self.own.get(model) or self.feed.rows.get(model)
        if not row or seller not in ("", row["seller"]):
            from ratecard.billing.resolve import resolve

            row_id, wire = resolve(self.feed, self.own, model, seller)
            row = self.own.get(row_id) or self.feed.rows[row_id]
            region, tier = region or wire.region, wire.tier
        return Match(row_id, row, region, tier)

    def offer(self, key: OfferKey) -> Offer:
        try:
            return self.offers[key]
        except (KeyError, TypeError):  # What cannot be hashed is refused below, by name.
            pass
        model, seller, asked_tier, asked_region, reported_tier, reported_region, day = key
        row_id, row, id_region, id_tier = self.match(model, seller)
        tier, remarks = billed_tier(label(asked_tier, "tier") or id_tier, reported_tier)
        regions = (label(reported_region, "region"), label(asked_region, "region"), id_region)
        if row["seller"] != "anthropic":  # A cloud's endpoint decides, whatever inference_geo says.
            regions = (*regions[1:], regions[0])
        region = next((name for name in regions if name not in _NO_REGION), "")
        period, assumptions = self._period(row_id, row, day)
        # Days of one period share an offer, so a year's log needs few.
        shared = (row_id, tier, region, period and period["from"], not period, remarks, assumptions)
        if not (offer := self._by_period.get(shared)):
            header = self.feed.header
            provenance = Provenance(
                row_id,
                row["seller"],
                (period or row).get("source") or row["source"],
                "past" if period else row["status"],
                period["from"] if period else row.get("as_of"),
                header["date"],
                header.get("snapshot"),
            )
            remarks += (resale_remarks if period else row_remarks)(row_id, row, header)
            price = price_from_json(period or row)
            offer = Offer(provenance, row, price, tier, region, remarks, assumptions)
            _remember(self._by_period, shared, offer)
        _remember(self.offers, key, offer)
        return offer

    def _period(
        self, row_id: str, row: Row, day: Day | None
    ) -> tuple[Json | None, tuple[str, ...]]:
        """Give the past period in force on `day`, or None for the row's present price."""
        if day is None or row_id in self.own:
            return None, ()
        if day >= self.feed.header["date"]:
            return None, tuple(
                f"{due['source']} announced {pair_text(rates_from_json(due['rates']))} from "
                f"{due['from']}, which no capture has shown in force; the present price is used"
                for due in row.get("scheduled", ())
                if due["from"] <= day
            )
        periods = self.feed.periods(row_id)
        if not periods:
            return None, (f"this feed has no history for {row_id}; its present price is used",)
        begun = [period for period in periods if (period["from"] or "") <= day]
        period = begun[-1] if begun else periods[0]
        early = f"the history of {row_id} begins on {period['from']}; its earliest price is used"
        return None if period is periods[-1] else period, () if begun else (early,)


def _remember(cache: dict[Any, Any], key: object, value: object) -> None:
    if len(cache) >= _MAX_OFFERS:
        cache.clear()
    cache[key] = value
