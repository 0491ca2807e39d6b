"""The rows of the home page's table, as `assets/js/shared/index.js` reads them.

The labs' rows are a file of their own, since the first screen needs no others.
"""

from collections import Counter
from collections.abc import Sequence

from pydantic_core import to_json

from ratecard.drift.shutdowns import shutdowns_in
from ratecard.feedfile.feed import Feed
from ratecard.model.money import plain
from ratecard.model.price import Json, price_from_json
from ratecard.model.row import Row
from ratecard.wording.prices import rate_ranges
from ratecard_site.offers import Offer

# A row has bit N set if it has the Nth of these.
CAPABILITIES = {
    "tools": "Tools",
    "reasoning": "Reasoning",
    "structured_output": "Structured output",
    "caching": "Caching",
    "web_search": "Web search",
    "image": "Image input",
    "audio": "Audio input",
    "pdf": "PDF input",
}
_BITS = {name: 1 << place for place, name in enumerate(CAPABILITIES)}


def index_files(feed: Feed, offers: Sequence[Offer]) -> dict[str, bytes]:
    on_sale = {(one.group, one.row["seller"]) for one in offers if one.row["status"] != "retired"}
    sellers = Counter(group for group, _ in on_sale)
    labs: list[object] = []
    resale: list[object] = []
    for group, row_id, row, unit_row, confirmed_on in offers:
        facts, by_unit = feed.fact_rows.get(row_id, {}), _unit_price(unit_row)
        entry = (
            row["seller"],
            row["model"],
            row.get("lab"),
            "video" if by_unit and by_unit[0] == "per_video_second" else row.get("kind"),
            sellers[group],
            row["as_of"],
            *map(row["rates"].get, ("input", "output", "cache_read")),
            row["status"],
            confirmed_on,
            by_unit,
            facts.get("context_tokens"),
            _capabilities(facts),
            facts.get("shutdown_on"),
            *row.get("aliases", ()),
        )
        (resale if row["resale"] else labs).append(entry)
    return {
        "site-data/labs.json": to_json(labs),
        "site-data/resale.json": to_json(resale),
        "site-data/shutdowns.json": to_json(
            shutdowns_in(feed, sorted(offer.id for offer in offers))
        ),
    }


def _unit_price(row: Row | None) -> tuple[str, str, str] | None:
    """Give the first rate's name, with its lowest and highest amount over the options."""
    ranges = rate_ranges(price_from_json(row)) if row else {}
    return next(((name, plain(low), plain(high)) for name, (low, high) in ranges.items()), None)


def _capabilities(facts: Json) -> int:
    has = [name for name, value in facts.get("capabilities", {}).items() if value]
    return sum(_BITS.get(name, 0) for name in (*has, *facts.get("input_modalities", ())))
