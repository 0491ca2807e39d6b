"""What only a person can settle."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import NamedTuple, cast

from ratecard.identity.sellers import is_established
from ratecard.model.price import Json, Price, price_from_json, price_to_json
from ratecard.model.row import Day, Hold, OpenQuestion, Row, Stated, open_dissent
from ratecard.text import without_secrets
from ratecard.wording.prices import brief_price
from ratecard_pipeline.compare import agree, differing, headline
from ratecard_pipeline.log import UNIT, Watch
from ratecard_pipeline.reconcile.replay import Replay
from ratecard_pipeline.reconcile.rows import named
from ratecard_pipeline.reconcile.standing import Standing


class Asked(NamedTuple):
    key: str  # a row's key, or a source's name
    question: OpenQuestion
    is_open: bool  # it is on the watch list, and will not settle itself


def asked(replay: Replay, rows: Mapping[str, Row], facts: Json, watch: Watch) -> list[Asked]:
    found = [
        Asked(name, _question(name, "source", source.hold, source.info.url), True)
        for name, source in replay.sources.items()
        if source.hold and not source.is_rejected
    ]
    # A seller's page is easier to read than its catalog, so it comes last and wins.
    own = sorted((s.info for s in replay.sources.values() if s.first_hand), key=lambda i: i.kind)
    pages = {name: i.url for i in own if not i.facts_only for name in i.sellers or [i.name]}
    for key, standing in sorted(replay.rows.items()):
        row, id_ = rows.get(key), key.removeprefix(UNIT)
        hold = row.get("held") if row else standing.hold
        if not (hold or (row and row["status"] == "disputed")):
            continue
        cited = (offer.said.claim.cites for offer in standing.offers())
        page = pages.get(standing.seller) or next(filter(None, cited), "")
        if row and not hold:
            hold = _dispute(standing, row)
        assert hold
        question = _question(id_, "dispute" if hold["gate"] == "dispute" else "hold", hold, page)
        _add_prices(question, standing, row, hold)
        is_live = facts["models"].get(id_, {}).get("shutdown_on", "9999") > facts["date"]
        needs_a_person = is_live and "proposed" in hold and "releases" not in hold
        found.append(Asked(key, question, needs_a_person and _is_watched(standing, watch)))
    return found


def _question(id_: str, kind: str, hold: Hold, page: str) -> OpenQuestion:
    question: OpenQuestion = {
        "id": id_,
        "kind": kind,
        "reason": hold["reason"],
        "since": hold["since"],
    }
    return {**question, "page": without_secrets(page)} if page else question


def _dispute(standing: Standing, row: Row) -> Hold:
    """Put the price that contests the row as if it were held."""
    against = {entry["source"] for entry in open_dissent(row)}
    rivals = [offer for offer in standing.offers() if offer.source.name in against]
    rival = min(rivals, key=lambda offer: offer.gives(standing.price))
    price = price_to_json(rival.said.price)
    reason = f"{brief_price(row)} against {brief_price(price)} from {rival.source.name}"
    name, since = rival.source.name, rival.since
    return {"gate": "dispute", "reason": reason, "since": since, "source": name, "proposed": price}


def _add_prices(question: OpenQuestion, standing: Standing, row: Row | None, hold: Hold) -> None:
    proposed = price_from_json(hold["proposed"]) if "proposed" in hold else {}
    contested = differing(standing.price, proposed)
    if proposed:
        new = differing(proposed, standing.price) or headline(proposed)
        names = {o.source.name for o in standing.offers() if agree(new, o.said.price)}
        question["proposed"] = _stated(proposed, sorted(names | {hold["source"]}), hold["since"])
    if row:
        run = takewhile(lambda one: agree(contested, one.price), reversed(standing.published))
        since = min([row["first_seen"], *(one.day for one in run)])
        sources = [row["source"], *row.get("agreed_by", ())]
        question["published"] = _stated(price_from_json(row), sources, since)


def _stated(price: Price, sources: list[str], since: Day) -> Stated:
    return {**price_to_json(price), "sources": sources, "since": since}


def _is_watched(standing: Standing, watch: Watch) -> bool:
    def is_among(globs: tuple[str, ...]) -> bool:
        return any(fnmatchcase(standing.key.removeprefix(UNIT), glob.lower()) for glob in globs)

    names = cast(Row, named(standing.key, standing.seller))
    by_default = watch.established and is_established(names)
    return (by_default or is_among(watch.rows)) and not is_among(watch.ignore)
