"""What only a person can settle."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import cast

from ratecard.identity.sellers import is_established
from ratecard.model.holds import open_dissent
from ratecard.model.price import price_from_json, price_to_json
from ratecard.model.row import Day, OpenQuestion, Row, Stated
from ratecard.text import without_secrets
from ratecard.wording.prices import brief_price, listed
from ratecard_pipeline.compare import agree, differing, headline
from ratecard_pipeline.log import UNIT, Watch
from ratecard_pipeline.reconcile.rows import named
from ratecard_pipeline.reconcile.source import SourceState
from ratecard_pipeline.reconcile.standing import Standing


def is_watched(standing: Standing, watch: Watch) -> bool:
    id_ = standing.key.removeprefix(UNIT)
    if any(fnmatchcase(id_, glob.lower()) for glob in watch.ignore):
        return False
    is_named = any(fnmatchcase(id_, glob.lower()) for glob in watch.rows)
    row = cast(Row, named(standing.key, standing.seller))
    return is_named or (watch.established and is_established(row))


def row_question(standing: Standing, row: Row | None, pages: dict[str, str]) -> OpenQuestion | None:
    """`row` is None if it is withheld. `pages` has the seller's own price page, by seller."""
    hold, offers = row.get("held") if row else standing.hold, standing.offers()
    id_ = standing.key.removeprefix(UNIT)
    if hold:
        question = _question(id_, "hold", hold["reason"], hold["since"])
        if "proposed" in hold:
            main = headline(price_from_json(hold["proposed"]))
            has_moved = not (row and all(offer.gives(main) for offer in standing.backers))
            names = {o.source.name for o in offers if has_moved and o.gives(main)} | {
                hold["source"]
            }
            question["proposed"] = {
                **hold["proposed"],
                "sources": sorted(names),
                "since": hold["since"],
            }
    elif row and row["status"] == "disputed":
        against = {entry["source"] for entry in open_dissent(row)}
        rivals = [
            o for o in offers if o.source.name in against and not o.gives(headline(standing.price))
        ]
        rivals = rivals or [offer for offer in offers if offer.source.name in against]
        sources = sorted(o.source.name for o in rivals if o.gives(rivals[0].value))
        since = min(offer.since for offer in rivals)
        proposed = cast(
            Stated, {**price_to_json(rivals[0].said.price), "sources": sources, "since": since}
        )
        reason = f"{brief_price(row)} against {brief_price(proposed)} from {listed(sources)}"
        question = _question(id_, "dispute", reason, max(since, row["first_seen"]))
        question["proposed"] = proposed
    else:
        return None
    if row:
        sources = [row["source"], *row.get("agreed_by", ())]
        price = price_to_json(price_from_json(row))
        contested = differing(standing.price, price_from_json(question.get("proposed", row)))
        run = takewhile(lambda one: agree(contested, one.price), reversed(standing.published))
        since = min([row["first_seen"], *(one.day for one in run)])
        question["published"] = {**price, "sources": sources, "since": since}
    cited = (offer.said.claim.cites for offer in offers)
    if page := pages.get(standing.seller) or next(filter(None, cited), ""):
        question["page"] = without_secrets(page)
    return question


def source_questions(sources: dict[str, SourceState]) -> Iterator[OpenQuestion]:
    for name, source in sources.items():
        if source.hold and not source.is_rejected:
            question = _question(name, "source", source.hold["reason"], source.hold["since"])
            yield {**question, "page": without_secrets(source.info.url)}


def _question(id_: str, kind: str, reason: str, since: Day) -> OpenQuestion:
    return {"id": id_, "kind": kind, "reason": reason, "since": since}
