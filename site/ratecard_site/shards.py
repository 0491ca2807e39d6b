"""Every offer with its history, facts and rules, in files small enough for one page to fetch.

All offers of a model share a file. `assets/js/shared/offers.js` finds it the same way.
"""

from itertools import pairwise

from pydantic_core import to_json

from ratecard.drift.rate_changes import rate_changes, repriced
from ratecard.feedfile.feed import Feed
from ratecard.model.price import Json, when_from_json
from ratecard.model.row import Period, Priced, Row, open_dissent
from ratecard.wording.changes import change_text, repair_cause
from ratecard_site.offers import Offer

SHARDS = 128


def shard_files(feed: Feed, offers: list[Offer], entries: list[Json]) -> dict[str, bytes]:
    shards: list[list[Json]] = [[] for _ in range(SHARDS)]
    by_id = {entry["id"]: entry for entry in entries}
    rules = dict(feed.companion("billing_rules"))
    sets_of = rules.pop("models", {})
    for group, name, row_id, row, unit_row, facts in offers:
        history = feed.unit_history if row is unit_row else feed.history
        offer = by_id[name] | _priced(row, history.get(row_id, []))
        offer |= {"facts": facts, "ruleSets": sets_of.get(row_id, ())}
        if unit_row and row is not unit_row:
            offer["byUnit"] = _priced(unit_row, feed.unit_history.get(row_id, []))
        shards[sum(map(ord, group)) % SHARDS].append(offer)
    files = {f"site-data/models/{place}.json": to_json(one) for place, one in enumerate(shards)}
    return files | {"site-data/rules.json": to_json(rules or None)}


def _priced(row: Row, periods: list[Period]) -> Json:
    """Give a row with its history, and each rate that a hold or a dispute contests."""
    claims: list[tuple[str, Priced]] = [(one["source"], one) for one in open_dissent(row)]
    if (hold := row.get("held")) and "proposed" in hold:
        claims = [(hold["source"], hold["proposed"])]
    moves = ({**move, "source": by} for by, price in claims for move in rate_changes(row, price))
    contested = [move for move in moves if move["old"] and move["new"]]
    return {"row": row, "periods": _worded(periods), "contested": contested}


def _worded(periods: list[Period]) -> list[Json]:
    """Word each change as `history` does, and leave out the last price, which is the row's."""
    worded: list[Json] = [dict(period) for period in periods]
    for (before, period), words in zip(pairwise(periods), worded[1:], strict=True):
        moves = rate_changes(before, period)
        whats = (when_from_json(one["when"]) if "when" in one else one["rate"] for one in moves)
        words["moved"] = list(dict.fromkeys(map(str, whats)))
        words["says"] = any(map(repriced, moves)) and change_text(period.get("changed"))
    for words in (words for words in worded if "repairs" in words):
        words["repairs"] = [{**one, "says": repair_cause(one)} for one in words["repairs"]]
    for name in ("rates", "variants") if worded else ():
        worded[-1].pop(name, None)
    return worded
