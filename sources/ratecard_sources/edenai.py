"""Eden AI's own catalog: a gateway's prices at each host, under LiteLLM's field names."""

from collections.abc import Iterator

from ratecard.model.observation import Finding
from ratecard_sources.common.litellm_fields import is_other_price, token_price
from ratecard_sources.common.model_list import Listing, catalog


def _read(row: Listing) -> Iterator[Finding]:
    pricing = row.object("pricing")  # after the discount; `list_pricing` is before it
    unread = [name for name in pricing if pricing[name] and is_other_price(name)]
    discounted = bool(row.discount()) or row.fields.get("list_pricing") not in (None, {}, pricing)
    yield from row.priced(token_price(pricing), unread, discounted=discounted)


SOURCE = catalog("edenai", "https://api.edenai.run/v3/models", _read, "list_pricing", "discount")
