"""One seller's offer of one model: its price by the token, by the unit, or both."""

from functools import cache
from typing import NamedTuple

from ratecard.feedfile.feed import Feed
from ratecard.identity.fact_ids import alias_ids
from ratecard.identity.tables import TABLES, rewriter
from ratecard.model.price import Json
from ratecard.model.row import Row

_same_model = cache(rewriter(TABLES["model_names"]["same_model"]))


class Offer(NamedTuple):
    group: str  # the model without its seller, or what a host adds to say how it serves it
    id: str
    row_id: str  # another id for a dated snapshot that ends apart from its row
    row: Row  # by the token, if it is sold so
    unit_row: Row | None
    facts: Json


def offers_of(feed: Feed) -> list[Offer]:
    """Offers of one model are much alike, so side by side they compress far better."""
    units, facts = dict(feed.unit_rows.items()), feed.fact_rows
    rows = units | dict(feed.rows.items())
    offers = {}
    for row_id, row in sorted(rows.items()):
        for name in (row_id, *(one for one in alias_ids(row) if one in facts and one not in rows)):
            group = _same_model(name.rpartition("/")[2])
            offers[name] = Offer(group, name, row_id, row, units.get(row_id), facts.get(name, {}))
    return sorted(offers.values(), key=lambda offer: offer[:2])
