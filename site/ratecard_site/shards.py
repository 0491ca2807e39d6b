"""Every row with its history, in files small enough for one model's page to fetch.

All offers of a model share a file. `assets/js/shared/offers.js` finds it the same way.
"""

from pydantic_core import to_json

from ratecard.billing.explain import confirmed_on
from ratecard.model.price import Json
from ratecard.model.row import FeedDocument, HistoryDocument, Period
from ratecard_site.rows import model_name

SHARDS = 64


def _shard_of(row_id: str) -> int:
    return sum(map(ord, model_name(row_id))) % SHARDS


def _periods(periods: list[Period]) -> list[Json]:
    """Leave out the last period's price, which is the row's."""
    if not periods:
        return []
    present = periods[-1].copy()
    del present["rates"]
    present.pop("variants", None)
    return [*periods[:-1], present]


def shard_files(feed: FeedDocument, history: HistoryDocument) -> dict[str, bytes]:
    shards: list[Json] = [{"offers": [], "withheld": []} for _ in range(SHARDS)]
    terms: dict[Terms, int] = {}
    for row_id, row in sorted(feed["models"].items()):
        offer = {
            "id": row_id,
            "row": row,
            "periods": _periods(history["models"].get(row_id, [])),
            "confirmedOn": confirmed_on(row, feed),
            "terms": terms.setdefault(vendor_terms(row), len(terms)),
        }
        shards[_shard_of(row_id)]["offers"].append(offer)
    for row_id, hold in sorted(feed.get("withheld", {}).items()):
        shards[_shard_of(row_id)]["withheld"].append({"id": row_id, **hold})
    files = {
        f"site-data/models/{number}.json": to_json(shard) for number, shard in enumerate(shards)
    }
    return files | {"site-data/terms.json": to_json([one.to_json() for one in terms])}
