"""What in a feed is unsettled: its questions, holds, disputes and ailing sources."""

from collections.abc import Iterable, Iterator

from ratecard.drift.records import AilingSource, Asked, HeldRow
from ratecard.feedfile.feed import Feed
from ratecard.model.price import Json, price_from_json, price_to_json
from ratecard.model.row import Dissent, Header, Hold, OpenQuestion, Row, open_dissent
from ratecard.model.times import days_between
from ratecard.wording.evidence import dissent_text
from ratecard.wording.prices import whole_price

# A day or two of outage is common, and passes unaided.
OUTAGE_DAYS = 3


def questions(old: Header, new: Header) -> list[Asked]:
    """A question is the same one while it proposes the same price, whoever joins it."""

    def gist(question: OpenQuestion) -> tuple[str, str, str]:
        price = whole_price(question["proposed"]) if "proposed" in question else ""
        return question["id"], question["kind"], price

    known = set(map(gist, old.get("questions", ())))
    return [{**one, "new": gist(one) not in known} for one in new.get("questions", ())]


def holds(old: Feed, new: Feed, names: Iterable[str]) -> Iterator[HeldRow]:
    def hold_in(feed: Feed, name: str) -> Hold | None:
        row = feed.rows.get(name)
        return row.get("held") if row else feed.header.get("withheld", {}).get(name)

    for name in names:
        if hold := hold_in(new, name):
            before = hold_in(old, name)
            yield {
                "id": name,
                "new": not before or before.get("proposed") != hold.get("proposed"),
                "published": name in new.rows,
                "acceptable": "proposed" in hold or "proposal" in hold,  # as ca61c18 wrote it
                **hold,
            }


def new_disputes(old: Feed, new: Feed, names: Iterable[str]) -> Iterator[Json]:
    for name in names:
        row = new.rows.get(name)
        known, against = _against(old.rows.get(name)), _against(row)
        if row and any(one not in known for one in against):
            dissent = [{**one, "says": dissent_text(one)} for one in against]
            price = price_to_json(price_from_json(row))
            yield {"id": name, "source": row["source"], **price, "dissent": dissent}


def _against(row: Row | None) -> list[Dissent]:
    return open_dissent(row) if row and row["status"] == "disputed" else []


def ailing_sources(old: Header, new: Header) -> Iterator[AilingSource]:
    failed_before = {name for name, one in old["sources"].items() if one.get("status") == "failed"}
    for name, source in sorted(new["sources"].items()):
        checked = source.get("checked")
        days = days_between(checked, new["date"]) if checked else None
        found: AilingSource = {"name": name, "state": "stale", "checked": checked, "days": days}
        if source.get("status") == "failed":
            error = source.get("error", "")
            yield {**found, "state": "failed", "error": error, "new": name not in failed_before}
        elif days is not None and days >= OUTAGE_DAYS:
            yield found
