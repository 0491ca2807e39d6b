"""From the store to the feed's six documents."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar, cast

from ratecard.billing.settle import rules_document
from ratecard.feedfile.checks import SCHEMA
from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.model.observation import SourceInfo
from ratecard.model.price import BASE, Json, price_from_json
from ratecard.model.row import FeedDocument, Hold, Period, Row, SourceEntry
from ratecard_pipeline.compare import differing, states_all
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.facts.merge import merged_facts
from ratecard_pipeline.log import FAILURES, UNIT, Correction, Reading, Store
from ratecard_pipeline.reconcile import corrected, questions
from ratecard_pipeline.reconcile.history import history_of, periods_of
from ratecard_pipeline.reconcile.replay import Replay, alias_key
from ratecard_pipeline.reconcile.rows import row_of
from ratecard_pipeline.reconcile.source import SourceState
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.reconcile.timeline import FOR_EVER, Timeline

T = TypeVar("T")


class Outcome:
    """All that follows from a store. Token and unit prices part only in `documents`."""

    def __init__(self, store: Store, infos: Mapping[str, SourceInfo]) -> None:
        if not (day := store.date):
            raise BuildError("no source could be read, and the store holds no earlier reading")
        self.replay = replay = Replay(store, infos)
        self.date = max((source.checked for source in replay.sources.values()), default="") or day
        self.rows: dict[str, Row] = {}
        self.periods: dict[str, list[Period]] = {}
        self.withheld: dict[str, Hold] = {}
        self.unneeded: list[Correction] = []
        self._store = store
        corrections: dict[str, list[Correction]] = defaultdict(list)
        for correction in store.corrections:
            corrections[correction.id].append(correction)
        for key in sorted(replay.rows.keys() | corrections.keys()):
            self._add(key, replay.rows.get(key), corrections.get(key, []))
        self._settle_aliases()
        tokens, units = _table(self.rows, units=False), _table(self.rows, units=True)
        self.facts = merged_facts(replay.sources, units | tokens, self.date)
        self.asked = questions.asked(replay, self.rows, self.facts, store.watch)

    def _add(self, key: str, standing: Standing | None, corrections: list[Correction]) -> None:
        row, timeline = None, Timeline()
        if standing and standing.price:
            row, timeline = row_of(standing, self.date), history_of(standing)
        for correction in sorted(corrections, key=lambda one: one.start or ""):
            came = corrected.came_on(correction, self._store.decisions) or self.date
            is_over = (correction.until or FOR_EVER) <= self.date
            is_idle = row and states_all(price_from_json(row), correction.price)
            if not correction.start if is_over else is_idle:
                self.unneeded.append(correction)
            if (correction.start or "") > self.date:
                continue
            if not is_over or not row or (not standing and correction.is_whole):
                row = corrected.corrected_row(row, correction, came)
                if is_over and correction.until:  # Only the correction gave the row.
                    row |= {"status": "retired", "retired_on": correction.until}
            corrected.lay_correction(timeline, correction, came, self.date)
        if row and timeline.spans:
            self.rows[key], self.periods[key] = row, periods_of(timeline, standing, row)
        elif standing and standing.hold:
            self.withheld[key] = standing.hold

    def _settle_aliases(self) -> None:
        """A name is a row or an alias, never both. A row that never had its own price is none."""
        named = [(key, row) for key, row in self.rows.items() if "aliases" in row]
        for key, row in named:
            for other in [alias_key(key, row["seller"], alias) for alias in row["aliases"]]:
                if key in self.rows and other in self.rows and self._only_follows(other, key):
                    row["aliases"] = sorted({*row["aliases"], *self.rows[other].get("aliases", ())})
                    del self.rows[other], self.periods[other]
        for key, row in named:
            keys = {alias: alias_key(key, row["seller"], alias) for alias in row["aliases"]}
            row["aliases"] = [alias for alias in keys if keys[alias] not in self.rows]
            if not row["aliases"]:
                del row["aliases"]

    def _only_follows(self, key: str, parent: str) -> bool:
        row, standing = self.rows[key], self.replay.rows.get(key)
        if key == parent or not standing or standing.opening or row.keys() & {"correction", "held"}:
            return False
        own = (source.claims.get(key) for source in self.replay.sources.values())
        if any(claim and not claim.by_title for claim in own):
            return False
        return not differing(price_from_json(row), price_from_json(self.rows[parent])) and all(
            not differing({BASE: price_from_json(ours)[BASE]}, price_from_json(theirs))
            for ours in self.periods[key]
            for theirs in self.periods[parent]
            if max(ours["from"] or "", theirs["from"] or "")
            < min(ours.get("until", FOR_EVER), theirs.get("until", FOR_EVER))
        )

    def documents(self) -> dict[str, Json]:
        """Give `prices` and the documents beside it, by their keys in COMPANIONS."""
        sources = {name: _entry(source) for name, source in self.replay.sources.items()}
        if any(row["source"] == corrected.INFO.name for row in self.rows.values()):
            reviewers = SourceState(corrected.INFO)
            reviewers.checked = self.date
            sources[reviewers.name] = _entry(reviewers)
        found: dict[str, Json] = {}
        for prefix, unit in (("", "per million tokens"), ("unit_", "as each rate's name says")):
            units, prices, history = bool(prefix), f"{prefix}prices", f"{prefix}history"
            dated = {"date": self.date, "currency": "USD", "unit": unit}
            rows, periods = _table(self.rows, units=units), _table(self.periods, units=units)
            schema = COMPANIONS[prices].schema if units else SCHEMA
            found[prices] = {"schema": schema, **dated, "rows": len(rows), "sources": sources}
            if withheld := _table(self.withheld, units=units):
                found[prices]["withheld"] = withheld
            found[prices]["models"] = rows
            found[history] = {"schema": COMPANIONS[history].schema, **dated, "models": periods}
        if open_questions := [one.question for one in self.asked if one.is_open]:
            found["prices"]["questions"] = open_questions
        rows = found["unit_prices"]["models"] | found["prices"]["models"]
        return found | {"facts": self.facts, "billing_rules": rules_document(rows, self.date)}

    def captures(self) -> Json:
        """Give captures.json: each source's captures that changed a claim, oldest first."""
        sources = self.replay.sources.items()
        kept = {name: [_kept(r) for r in one.captures if r.sha256] for name, one in sources}
        return {"schema": "ratecard-captures/1", "sources": {n: k for n, k in kept.items() if k}}


def _table(table: Mapping[str, T], *, units: bool) -> dict[str, T]:
    return {k.removeprefix(UNIT): v for k, v in table.items() if k.startswith(UNIT) == units}


def _kept(reading: Reading) -> Json:
    address = {"url": reading.url} if reading.url else {}
    return {"day": reading.day, "sha256": reading.sha256, **address}


def as_feed(documents: Mapping[str, Json]) -> Feed:
    """Give what a reader of the published files would hold."""
    prices = cast(FeedDocument, documents["prices"])
    return Feed(prices, prices["models"], lambda key: documents.get(key, {}))


def _entry(source: SourceState) -> SourceEntry:
    info, capture = source.info, source.capture
    is_unread = not source.checked and source.failure in ("", "fetch")
    failure = "" if is_unread else source.failure
    entry = {
        "kind": info.kind,
        "url": info.url,
        "license": info.license,
        "gateway": info.gateway,
        "checked": source.checked or None,
        "sha256": source.sha256,
        "capture": capture and capture.sha256 and _kept(capture),
        "status": "failed" if failure else "ok",
        "unread": is_unread and FAILURES.get(source.failure, "no build has tried it yet"),
        "error": FAILURES.get(failure),
        "failure": failure,
        "failing_since": source.failing_since,
        "held": source.hold and [source.hold],
        "rows": source.size,
    }
    return cast(SourceEntry, {k: v for k, v in entry.items() if v or k in ("checked", "rows")})
