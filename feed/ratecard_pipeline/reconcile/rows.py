"""Write a decision down as a row of the feed."""

from collections.abc import Collection
from typing import Any, cast

from ratecard.identity import lab_of, row_id
from ratecard.model.holds import is_open
from ratecard.model.price import Json, Price, price_to_json, when_from_json
from ratecard.model.row import Change, Day, Dissent, Hold, Period, Row
from ratecard_pipeline.compare import headline, slots
from ratecard_pipeline.ingest.claims import UNSCOPED
from ratecard_pipeline.reconcile.dating import Dating
from ratecard_pipeline.reconcile.headline import Decision
from ratecard_pipeline.reconcile.secondary_rates import Filled
from ratecard_pipeline.reconcile.word import SourcedClaim
from ratecard_pipeline.review.marks import conflict_mark, page_mark


def make_row(
    decision: Decision,
    filled: Filled,
    dating: Dating,
    first_seen: Day,
    periods: list[Period],
    aliases: list[str],
    accepted: Collection[str],
) -> Row:
    credited, claim, agreeing = dating.credited, decision.lead, decision.agreeing
    price = _price_fields(filled, credited)
    dissent = _dissent(decision, filled, price, accepted)
    backers = agreeing
    if decision.rule == "correction":
        backers = [one for one in agreeing if one.gives(headline(filled.price))]
    listed = (*agreeing, *decision.dissenting, *decision.outdated, *decision.excused)
    regions = [one.claim.base_region for one in agreeing]
    fields = {
        "seller": claim.seller,
        "lab": lab_of(claim.model),
        "model": claim.model,
        "resale": row_id(claim.seller, claim.model) != claim.model,
        "kind": next((one.claim.kind for one in agreeing if one.claim.kind != "chat"), None),
        "aliases": aliases or None,
        **price,
        "base_region": regions[0] if all(regions) and UNSCOPED not in regions else None,
        "source": credited.source,
        "as_of": dating.as_of and dating.as_of.day,
        "as_of_basis": dating.as_of and dating.as_of.basis,
        "first_seen": first_seen,
        "status": _status(decision, filled, backers, dissent),
        "agreed_by": sorted(one.source for one in backers if one is not credited) or None,
        "rule": decision.rule,
        **_latest_change(periods),
        "page_only": _page_only(agreeing[-1], filled, accepted),
        "dissent": dissent or None,
        "scheduled": _scheduled(agreeing) or None,
        "keys": dict(sorted((o.source, o.claim.keys[0]) for o in listed if o.claim.keys)) or None,
    }
    return cast(Row, {k: value for k, value in fields.items() if value is not None or k == "as_of"})


def held_row(row: Row, hold: Hold) -> Row:
    return {**_without(row, "retired_on", "held"), "status": "held", "held": hold}


def retired_row(old: Row, day: Day) -> Row:
    if old["status"] == "retired":
        return old
    return {
        **_without(old, "held", "scheduled", "page_only"),
        "status": "retired",
        "retired_on": day,
    }


def _without(row: Row, *names: str) -> Row:
    return cast(Row, {name: value for name, value in row.items() if name not in names})


def _price_fields(filled: Filled, credited: SourcedClaim) -> Json:
    fields: Any = price_to_json(filled.price)
    for holder in (fields, *fields.get("variants", ())) if filled.givers else ():
        when = when_from_json(holder)
        lent: dict[str, list[str]] = {}
        for name in sorted(holder["rates"]):
            if (givers := filled.givers.get((when, name))) and credited not in givers:
                lent.setdefault(givers[0].source, []).append(name)
        if lent:
            holder["filled_from"] = dict(sorted(lent.items()))
    return dict(fields)


def _latest_change(periods: list[Period]) -> Json:
    """Give `changed` for the latest move of any rate, and `change` for that of the headline."""
    fields: Json = {}
    for period in periods if len(periods) > 1 else ():
        if "changed" in period:
            fields["changed"] = period["changed"]
        if "change" in period or period.get("changed", {}).get("evidence") == "one-source":
            fields["change"] = period.get("change")
    for repair in periods[-1].get("repairs", ()):
        # Only a repair up to the day it was made has changed the row itself.
        if repair["until"] == repair["on"] > fields.get("changed", {}).get("on", ""):
            change: Change = {
                "evidence": "repair",
                "sources": [repair["source"]],
                "on": repair["on"],
            }
            fields = {"change": "correction", "changed": change}
    return {name: fields.get(name) for name in ("change", "changed")}


def _page_only(page: SourcedClaim, filled: Filled, accepted: Collection[str]) -> Json | None:
    only: Price = {}
    for when, name, rate in slots(filled.price) if page.is_page else ():
        givers = filled.givers.get((when, name), []) if filled.givers else [page]
        if givers == [page] and page_mark(when, name, rate) not in accepted:
            only.setdefault(when, {})[name] = rate
    return {"source": page.source, **price_to_json(only)} if only else None


def _dissent(
    decision: Decision, filled: Filled, price: Json, accepted: Collection[str]
) -> list[Dissent]:
    differing = dict(filled.differing)
    for one in (*decision.dissenting, *decision.outdated, *decision.excused):
        differing[one.source, one in decision.outdated] = headline(one.claim.price)
    notes = {one.source: note for one, note in decision.excused.items()}
    entries = []
    for (source, outdated), theirs in sorted(differing.items()):
        entry = cast(Dissent, {"source": source, **price_to_json(theirs)})
        if outdated:
            entry["outdated"] = True
        elif source in notes:
            entry["settled"], entry["note"] = True, notes[source]
        elif decision.rule == "correction" or conflict_mark(price["rates"], entry) in accepted:
            entry["settled"] = True
        entries.append(entry)
    return entries


def _status(
    decision: Decision, filled: Filled, backers: list[SourcedClaim], dissent: list[Dissent]
) -> str:
    against = {entry["source"] for entry in dissent if is_open(entry)}
    rivals = [one for one in decision.dissenting if one.source in against]
    if against & filled.disputed or any(one.first_hand for one in rivals):
        return "disputed"
    if any(one.first_hand for one in backers):
        return "confirmed"
    return "disputed" if rivals else "corroborated" if len(backers) > 1 else "single"


def _scheduled(agreeing: list[SourcedClaim]) -> list[Json]:
    announced: dict[Day, Json] = {}
    for one in agreeing:
        for start, price in one.claim.scheduled:
            if start and start not in announced:
                announced[start] = {"from": start, "source": one.source, **price_to_json(price)}
    return [announced[start] for start in sorted(announced)]
