"""Novita's own catalog: per million tokens, as decimal strings or in ten-thousandths of a USD."""

from collections.abc import Iterator
from decimal import Decimal

from pydantic import AliasChoices, BaseModel, Field, NonNegativeInt

from ratecard.model.money import scaled
from ratecard.model.observation import Finding
from ratecard.model.price import BASE, Price, Rates, When
from ratecard_sources.common.json_rows import Amount
from ratecard_sources.common.model_list import USUAL_RATES, Listing, catalog, others_in, rates_in
from ratecard_sources.common.units import put, threshold

_UNIT = Decimal("0.0001")
_PLAIN_RATES = {"input_token_price_per_m": "input", "output_token_price_per_m": "output"}
_MEDIA = ("audio", "image", "video")
_MEDIA_PRICES = [f"{s}put_token_{p}_price" for p in ("discount", "base") for s in ("in", "out")]


class _Rate(BaseModel):
    origin_price_per_m: Amount | None = None  # before any discount
    price_per_m: Amount | None = None
    price_per_m_decimal: Amount | None = None

    def dollars(self) -> Decimal:
        return self.price_per_m_decimal or scaled(self.price_per_m or Decimal(0), _UNIT)


class _MediaRate(BaseModel):
    modals: list[str]
    price: Amount = Field(validation_alias=AliasChoices(*_MEDIA_PRICES))


class _Pricing(BaseModel, extra="allow"):
    prompt: _Rate | None = None
    completion: _Rate | None = None
    input_cache_read: _Rate | None = None
    input_cache_write: _Rate | None = None
    multimodal_input: list[_MediaRate] | None = None
    multimodal_output: list[_MediaRate] | None = None

    def rates(self) -> Rates:
        rates = {USUAL_RATES[n]: rate.dollars() for n, rate in self if n in USUAL_RATES and rate}
        for side, media in (("input", self.multimodal_input), ("output", self.multimodal_output)):
            # An entry for one medium overrides one that it shares with another.
            for entry in sorted(media or (), key=lambda one: -len(one.modals)):
                amount = scaled(entry.price, _UNIT)
                rates |= {f"{side}_{medium}": amount for medium in _MEDIA if medium in entry.modals}
        return rates


class _Tier(BaseModel, extra="allow"):
    min_tokens: NonNegativeInt = 0
    max_tokens: int | None = None
    pricing: _Pricing


class _Row(BaseModel):
    is_tiered_billing: bool | None = None
    tiered_billing_configs: list[_Tier] | None = None


def _read(listing: Listing) -> Iterator[Finding]:
    row = _Row.model_validate(listing.fields)
    pricing = _Pricing.model_validate(listing.object("pricing"))
    unread = others_in(pricing.model_extra or {})
    price: Price = {}
    tiers = None if row.is_tiered_billing is False else row.tiered_billing_configs
    if row.is_tiered_billing and not tiers:
        unread.append("is_tiered_billing")
    for tier in tiers or ():
        when = When(above_tokens=threshold(tier.min_tokens) if tier.min_tokens > 1 else 0)
        if when in price:
            raise ValueError("tiers that depend on more than the prompt's size")
        put(price, when, tier.pricing.rates())
        unread += others_in(tier.model_extra or {}) + others_in(tier.pricing.model_extra or {})
    plain = rates_in(listing.fields, _PLAIN_RATES, _UNIT)
    price[BASE] = plain | pricing.rates() | price.get(BASE, {})
    sets = (pricing, *(tier.pricing for tier in tiers or ()))
    pair = [rate for one in sets for rate in (one.prompt, one.completion) if rate]
    discounted = any(rate.dollars() < (rate.origin_price_per_m or 0) * _UNIT for rate in pair)
    yield from listing.priced(price, unread, discounted=discounted)


SOURCE = catalog("novita", "https://api.novita.ai/v3/openai/models", _read, *_PLAIN_RATES)
