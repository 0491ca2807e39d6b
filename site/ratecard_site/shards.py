"""Every offer with its history, facts and rules, in files small enough for one page to fetch.

All offers of a model share a file. `assets/js/shared/offers.js` finds it the same way.
"""

from collections.abc import Sequence

from pydantic_core import to_json

from ratecard.feedfile.feed import Feed
from ratecard.model.price import Json
from ratecard.model.row import Period
from ratecard.wording import changes
from ratecard_site.offers import Offer, group_of

SHARDS = 128


def _shard_of(group: str) -> int:
    return sum(map(ord, group)) % SHARDS


def _periods(periods: list[Period]) -> list[Json]:
    """Word each change as `explain` does, and leave out the last price, which is the row's."""
    worded: list[Json] = []
    for period in periods:
        worded.append(dict(period))
        if len(worded) > 1:
            worded[-1]["why"] = changes.change_text(period.get("changed"))
        if repairs := period.get("repairs"):
            worded[-1]["repairs"] = [{**one, "why": changes.repair_cause(one)} for one in repairs]
    for name in ("rates", "variants") if worded else ():
        worded[-1].pop(name, None)
    return worded


def shard_files(feed: Feed, offers: Sequence[Offer]) -> dict[str, bytes]:
    shards: list[Json] = [{"offers": [], "withheld": []} for _ in range(SHARDS)]
    rules = dict(feed.companion("billing_rules"))
    sets_of = rules.pop("models", {})
    for group, row_id, row, unit_row, confirmed_on in offers:
        table = feed.units if row is unit_row else feed
        offer: Json = {
            "id": row_id,
            "row": row,
            "periods": _periods(table.history.get(row_id, [])),
            "confirmedOn": confirmed_on,
            "facts": feed.fact_rows.get(row_id, {}),
            "ruleSets": sets_of.get(row_id, ()),
        }
        if unit_row and row is not unit_row:
            periods = _periods(feed.unit_history.get(row_id, []))
            offer["byUnit"] = {"row": unit_row, "periods": periods}
        shards[_shard_of(group)]["offers"].append(offer)
    withheld = feed.units.header.get("withheld", {}) | feed.header.get("withheld", {})
    for row_id, hold in sorted(withheld.items()):
        shards[_shard_of(group_of(row_id))]["withheld"].append({"id": row_id, **hold})
    files = {
        f"site-data/models/{number}.json": to_json(shard) for number, shard in enumerate(shards)
    }
    return files | {"site-data/rules.json": to_json(rules or None)}
