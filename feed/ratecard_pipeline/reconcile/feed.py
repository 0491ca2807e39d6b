"""From the store to the feed's six documents."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple, TypeVar, cast

from ratecard.billing.settle import rules_document
from ratecard.feedfile.checks import SCHEMA
from ratecard.feedfile.feed import COMPANIONS, Feed
from ratecard.model.observation import SourceInfo
from ratecard.model.price import BASE, Json, price_from_json, price_to_json
from ratecard.model.row import FeedDocument, Hold, OpenQuestion, Period, Row, SourceEntry
from ratecard_pipeline.compare import differing, states_all
from ratecard_pipeline.errors import BuildError
from ratecard_pipeline.facts.merge import merged_facts
from ratecard_pipeline.log import FAILURES, UNIT, Correction, Reading, Store
from ratecard_pipeline.reconcile import corrected, questions
from ratecard_pipeline.reconcile.causes import change, change_between
from ratecard_pipeline.reconcile.history import history_of
from ratecard_pipeline.reconcile.replay import Replay, alias_key
from ratecard_pipeline.reconcile.rows import row_of
from ratecard_pipeline.reconcile.source import SourceState
from ratecard_pipeline.reconcile.standing import Standing
from ratecard_pipeline.reconcile.timeline import FOR_EVER, Timeline

T = TypeVar("T")


class Asked(NamedTuple):
    key: str  # a row's key, or a source's name
    question: OpenQuestion
    is_open: bool  # it is on the watch list, and will not settle itself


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
        tokens, units = self._table(self.rows, units=False), self._table(self.rows, units=True)
        self.facts = merged_facts(replay.sources, units | tokens, self.date)
        self.asked = self._asked()

    def _add(self, key: str, standing: Standing | None, corrections: list[Correction]) -> None:
        is_priced = standing and standing.price
        row = row_of(standing, self.date) if standing and is_priced else None
        timeline = history_of(standing) if standing and is_priced else Timeline()
        for correction in corrections:
            came = corrected.came_on(correction, self._store.decisions) or self.date
            is_over = (correction.until or "9999") <= self.date
            if is_over and correction.start and not timeline.spans:
                raise BuildError(f"corrections.toml: {key}: no such row, so it has no past days")
            if is_over or (row and states_all(price_from_json(row), correction.price)):
                self.unneeded += [correction] * (not (is_over and correction.start))
            if not is_over and (correction.start or "") <= self.date:
                row = corrected.corrected_row(row, correction, came)
            if row:
                corrected.lay_correction(timeline, correction, came, self.date)
        if row:
            self.rows[key], self.periods[key] = row, _periods(standing, timeline, row)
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
            seller = row["seller"]
            row["aliases"] = [
                a for a in row["aliases"] if alias_key(key, seller, a) not in self.rows
            ]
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

    def _asked(self) -> list[Asked]:
        sources = self.replay.sources
        asked = [Asked(one["id"], one, True) for one in questions.source_questions(sources)]
        own = sorted((s.info for s in sources.values() if s.first_hand), key=lambda i: i.kind)
        pages = {name: i.url for i in own if not i.facts_only for name in i.sellers or [i.name]}
        for key, standing in sorted(self.replay.rows.items()):
            row = self.rows.get(key)
            if not (row["status"] in ("held", "disputed") if row else key in self.withheld):
                continue
            if question := questions.row_question(standing, row, pages):
                facts = self.facts["models"].get(question["id"], {})
                hold = row.get("held", {}) if row else self.withheld[key]
                is_live = facts.get("shutdown_on", "9999") > self.date
                needs_a_person = "releases" not in hold and "proposed" in question
                is_open = (
                    is_live and needs_a_person and questions.is_watched(standing, self._store.watch)
                )
                asked.append(Asked(key, question, is_open))
        return asked

    @staticmethod
    def _table(table: Mapping[str, T], *, units: bool) -> dict[str, T]:
        return {k.removeprefix(UNIT): v for k, v in table.items() if k.startswith(UNIT) == units}

    def documents(self) -> dict[str, Json]:
        """Give `prices` and the documents beside it, by their keys in COMPANIONS."""
        sources = {name: _entry(source) for name, source in self.replay.sources.items()}
        if any(row["source"] == corrected.INFO.name for row in self.rows.values()):
            sources[corrected.INFO.name] = {
                **_entry(SourceState(corrected.INFO)),
                "checked": self.date,
            }
            del sources[corrected.INFO.name]["unread"]
        found: dict[str, Json] = {}
        for prices, history, unit in (
            ("prices", "history", "per million tokens"),
            ("unit_prices", "unit_history", "as each rate's name says"),
        ):
            units = prices != "prices"
            dated = {"date": self.date, "currency": "USD", "unit": unit}
            rows, withheld = (
                self._table(table, units=units) for table in (self.rows, self.withheld)
            )
            schema = COMPANIONS[prices].schema if units else SCHEMA
            found[prices] = {"schema": schema, **dated, "rows": len(rows), "sources": sources}
            found[prices] |= {"withheld": withheld} if withheld else {}
            found[prices]["models"] = rows
            periods = self._table(self.periods, units=units)
            found[history] = {"schema": COMPANIONS[history].schema, **dated, "models": periods}
        if open_questions := [one.question for one in self.asked if one.is_open]:
            found["prices"]["questions"] = open_questions
        rows = found["unit_prices"]["models"] | found["prices"]["models"]
        return found | {"facts": dict(self.facts), "billing_rules": rules_document(rows, self.date)}

    def captures(self) -> Json:
        """Give captures.json: each source's captures that changed a claim, oldest first."""
        sources = self.replay.sources.items()
        kept = {name: [_kept(r) for r in one.captures if r.sha256] for name, one in sources}
        return {"schema": "ratecard-captures/1", "sources": {n: k for n, k in kept.items() if k}}


def _kept(reading: Reading) -> Json:
    return {"day": reading.day, "sha256": reading.sha256} | (
        {"url": reading.url} if reading.url else {}
    )


def as_feed(documents: Mapping[str, Json]) -> Feed:
    """Give what a reader of the published files would hold."""
    prices = cast(FeedDocument, documents["prices"])
    return Feed(prices, prices["models"], lambda key: documents.get(key, {}))


def _periods(standing: Standing | None, timeline: Timeline, row: Row) -> list[Period]:
    """Write the periods down, and give the row its latest change."""
    periods: list[Period] = []
    before = None
    for span, end in timeline.with_ends():
        if before and before.price == span.price:
            continue
        period: Json = {"from": span.start or None, "until": end, "basis": span.basis}
        period["source"] = span.source
        if span.seen and span.seen != span.start:
            period["seen"] = span.seen
        changed = span.changed
        if before and standing and span.seen and not changed:
            changed = change_between(standing, before, span, end)
        if before and changed:
            period["changed"] = row["changed"] = changed
        if periods:
            periods[-1]["until"] = span.start
        periods.append(cast(Period, period | price_to_json(span.price)))
        before = span
    del periods[-1]["until"]
    for repair in sorted(timeline.repairs, key=lambda one: (one["on"], one["from"] or "")):
        covering = next(
            (p for p in reversed(periods) if (p["from"] or "") < repair["until"]), periods[0]
        )
        covering.setdefault("repairs", []).append(repair)
        # Only a repair up to the day it was made has changed the row itself.
        is_latest = repair["until"] == repair["on"] > row.get("changed", {}).get("on", "")
        if is_latest and covering is periods[-1]:
            row["changed"] = change("repair", [repair["source"]], repair["on"])
    return periods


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
