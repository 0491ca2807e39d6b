"""A claim together with who makes it, which is what the rules weigh."""

from dataclasses import dataclass
from decimal import Decimal

from ratecard.model.compare import close
from ratecard.model.price import Rates
from ratecard.model.row import Day
from ratecard.pipeline.compare import printed_as, same_pair
from ratecard.pipeline.ingest.claims import Claim
from ratecard.pipeline.thresholds import FIXED_ORDER

_KIND_ORDER = ("correction", "catalog", "aggregator", "witness")


@dataclass(slots=True, eq=False)
class Voice:
    source: str
    kind: str
    checked: Day
    claim: Claim

    @property
    def since(self) -> Day:
        """A catalog or page vouches for its price on the day it was read; hearsay only ages."""
        if self.kind == "aggregator":
            return self.claim.effective or self.claim.seen
        return self.checked

    def gives(self, rates: Rates) -> bool:
        return same_pair(rates, self.claim.rates, other_is_page=self.kind == "witness")

    def reads_as(self, rate: Decimal, stated: Decimal) -> bool:
        return printed_as(rate, stated) if self.kind == "witness" else close(rate, stated)


def fixed_order(source: str, kind: str) -> tuple[int, int, str]:
    """Order sources by what they are, so that no result depends on how they were listed."""
    place = FIXED_ORDER.index(source) if source in FIXED_ORDER else len(FIXED_ORDER)
    return _KIND_ORDER.index(kind), place, source
