"""One seller's offer of one model: its price by the token, by the unit, or both."""

from functools import cache
from typing import NamedTuple

from ratecard.feedfile.feed import Feed
from ratecard.identity.tables import TABLES, rewriter
from ratecard.model.row import Day, Row
from ratecard.wording.evidence import confirmed_on

_same_model = cache(rewriter(TABLES["model_names"]["same_model"]))


class Offer(NamedTuple):
    group: str
    id: str
    row: Row  # by the token, if it is sold so
    unit_row: Row | None
    confirmed_on: Day | None


def group_of(row_id: str) -> str:
    """Name a model without its seller, or what a host adds to say how it serves the weights."""
    return _same_model(row_id.rpartition("/")[2])


def offers_of(feed: Feed) -> list[Offer]:
    """Offers of one model are much alike, so side by side they compress far better."""
    units = dict(feed.unit_rows.items())
    rows = units | dict(feed.rows.items())
    offers = (
        Offer(group_of(name), name, row, units.get(name), confirmed_on(row, feed.header))
        for name, row in rows.items()
    )
    return sorted(offers, key=lambda offer: offer[:2])
