"""The client's vendor rules, settled for one row, so that the calculator types in none itself."""

from decimal import Decimal
from typing import NamedTuple

from ratecard.billing.vendor_rules import Vendor
from ratecard.model.money import plain
from ratecard.model.price import Json
from ratecard.model.rates import CACHE_RATES
from ratecard.model.row import Row

Multiple = tuple[Decimal, str] | None  # a factor, and the rule in words


class Terms(NamedTuple):
    """Thousands of rows share a few dozen of these."""

    batch: Multiple
    cache: tuple[Multiple, ...]
    no_cache_in_batch: bool
    batch_has_no_cache_discount: bool
    batch_keeps_read_price: bool

    def to_json(self) -> Json:
        multiples = zip(("batch", *CACHE_RATES), (self.batch, *self.cache), strict=True)
        return {
            "multiples": {name: (plain(rule[0]), rule[1]) for name, rule in multiples if rule},
            "noCacheInBatch": self.no_cache_in_batch,
            "batchHasNoCacheDiscount": self.batch_has_no_cache_discount,
            "batchKeepsReadPrice": self.batch_keeps_read_price,
        }


def vendor_terms(row: Row) -> Terms:
    vendor = Vendor(row["seller"], row["model"])
    stated = row["rates"]
    return Terms(
        vendor.multiple("batch"),
        tuple([None if name in stated else vendor.cache_multiple(name) for name in CACHE_RATES]),
        vendor.no_cache_in_batch,
        vendor.batch_has_no_cache_discount(),
        vendor.tiers_keep_read_price(),
    )
