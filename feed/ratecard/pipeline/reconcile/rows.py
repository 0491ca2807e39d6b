"""Write a decision down as a row of the feed."""

import hashlib

from ratecard.feeds.layout import compact
from ratecard.identity import lab_of, row_id
from ratecard.model.compare import PAIR
from ratecard.model.holds import is_open
from ratecard.model.money import plain
from ratecard.model.price import (
    BASE,
    Json,
    Price,
    Rates,
    price_to_json,
    rates_to_json,
    when_from_json,
)
from ratecard.model.row import Day, Dissent, Hold, Row
from ratecard.pipeline.compare import pair_of
from ratecard.pipeline.ingest.claims import UNSCOPED
from ratecard.pipeline.reconcile.dating import Dating
from ratecard.pipeline.reconcile.rules import Decision
from ratecard.pipeline.reconcile.secondary_rates import Filled
from ratecard.pipeline.reconcile.sourced_claim import Voice


def make_row(
    decision: Decision, filled: Filled, dating: Dating, aliases: list[str], accepted: list[str]
) -> Json:
    credited, claim = dating.credited, decision.agreeing[0].claim
    backers = [*decision.agreeing, *(p for p in decision.pages if p.gives(decision.rates))]
    dissent = _dissent(decision, filled, accepted)
    voices = [*decision.agreeing, *decision.pages, *decision.dissenting, *decision.outdated]
    voices += decision.excused
    regions = [voice.claim.base_region for voice in decision.agreeing]
    fields = {
        "seller": claim.seller,
        "lab": lab_of(claim.model),
        "model": claim.model,
        "resale": row_id(claim.seller, claim.model) != claim.model,
        "kind": next((v.claim.kind for v in decision.agreeing if v.claim.kind != "chat"), None),
        "aliases": aliases or None,
        **_price_fields(filled),
        "base_region": regions[0] if all(regions) and UNSCOPED not in regions else None,
        "source": credited.source,
        "as_of": dating.as_of and dating.as_of.day,
        "as_of_basis": dating.as_of and dating.as_of.basis,
        "first_seen": dating.first_seen,
        "status": _status(decision, backers, dissent),
        "agreed_by": sorted(voice.source for voice in backers if voice is not credited) or None,
        "rule": decision.rule,
        "change": dating.change,
        "dissent": dissent or None,
        "scheduled": _scheduled(decision.agreeing) or None,
        "keys": dict(sorted((v.source, v.claim.keys[0]) for v in voices if v.claim.keys)) or None,
    }
    return {name: value for name, value in fields.items() if value is not None or name == "as_of"}


def held_row(old: Row, hold: Hold) -> Json:
    return {**_without(old, "retired_on", "held"), "status": "held", "held": hold}


def retired_row(old: Row, day: Day) -> Json:
    if old["status"] == "retired":
        return old
    return {**_without(old, "held", "scheduled"), "status": "retired", "retired_on": day}


def price_mark(rates: Rates) -> str:
    """Name a proposed price by its values, so that accepting it accepts no other."""
    return _digest([plain(rates[name]) for name in (*PAIR, "cache_read") if name in rates])


def conflict_mark(ours: Json, dissent: Dissent) -> str:
    """Name a conflict by its values, so that it stays settled until either side moves."""
    theirs = [dissent.get(name) for name in ("source", "rates", "variants")]
    return _digest([ours.get("input"), ours.get("output"), *theirs])


def _digest(values: object) -> str:
    return hashlib.sha256(compact(values).encode()).hexdigest()[:12]


def _without(row: Row, *names: str) -> Json:
    return {name: value for name, value in row.items() if name not in names}


def _price_fields(filled: Filled) -> Json:
    fields = price_to_json(filled.price)
    if filled.borrowed:
        for holder in (fields, *fields.get("variants", ())):
            if names := filled.borrowed.get(when_from_json(holder)):
                holder["filled_from"] = {source: sorted(names[source]) for source in sorted(names)}
    return fields


def _dissent(decision: Decision, filled: Filled, accepted: list[str]) -> list[Json]:
    pages = [page for page in decision.pages if not page.gives(decision.rates)]
    differing: dict[tuple[str, bool], Price] = dict(filled.differing)
    for voice in (*decision.dissenting, *pages, *decision.outdated, *decision.excused):
        differing[voice.source, voice in decision.outdated] = {BASE: pair_of(voice.claim.rates)}
    notes = {voice.source: note for voice, note in decision.excused.items()}
    entries = []
    for (source, outdated), price in sorted(differing.items()):
        entry = {"source": source, **price_to_json(price)}
        ours = rates_to_json(filled.price[BASE])
        if outdated:
            entry["outdated"] = True
        elif source in notes:
            entry |= {"settled": True, "note": notes[source]}
        elif decision.rule == "correction" or conflict_mark(ours, entry) in accepted:
            entry["settled"] = True
        entries.append(entry)
    return entries


def _status(decision: Decision, backers: list[Voice], dissent: list[Json]) -> str:
    open_dissent = {e["source"] for e in dissent if is_open(e)}
    if any(page.source in open_dissent for page in decision.pages):
        return "disputed"
    if decision.first_hand:
        return "confirmed"
    if any(voice.source in open_dissent for voice in decision.dissenting):
        return "disputed"
    return "corroborated" if len(backers) > 1 else "single"


def _scheduled(agreeing: list[Voice]) -> list[Json]:
    announced: dict[Day, Json] = {}
    for voice in agreeing:
        for start, price in voice.claim.scheduled:
            if start and start not in announced:
                announced[start] = {"from": start, "source": voice.source, **price_to_json(price)}
    return [announced[start] for start in sorted(announced)]
