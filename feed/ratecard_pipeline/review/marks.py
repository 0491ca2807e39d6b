"""Digests by which a review is remembered, so that it covers these values and no others.

Stores hold them, so their form must not change.
"""

import hashlib
from decimal import Decimal

from ratecard.feedfile.layout import compact
from ratecard.model.compare import PAIR
from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, When, price_to_json
from ratecard.model.row import Amounts, Dissent


def price_mark(price: Price) -> str:
    """Name a proposed price, or the proposed rates of one."""
    rates = price.get(BASE, {})
    if "input" not in rates:
        return _digest(price_to_json(price))
    return _digest([plain(rates[name]) for name in (*PAIR, "cache_read") if name in rates])


def conflict_mark(ours: Amounts, dissent: Dissent) -> str:
    theirs = [dissent.get(name) for name in ("source", "rates", "variants")]
    return _digest([ours.get("input"), ours.get("output"), *theirs])


def page_mark(when: When, name: str, rate: Decimal) -> str:
    return _digest(["page", price_to_json({when: {name: rate}})])


def _digest(values: object) -> str:
    return hashlib.sha256(compact(values).encode()).hexdigest()[:12]
