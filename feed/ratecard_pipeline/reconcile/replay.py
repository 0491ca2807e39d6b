"""Going through the log day by day. Each day's readings are taken together, so order is nothing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, groupby

from ratecard.identity import identify, row_id, seller_name
from ratecard.model.observation import SourceInfo
from ratecard.model.price import price_from_json
from ratecard.model.row import Day
from ratecard_pipeline.compare import differing, headline
from ratecard_pipeline.log import UNIT, Claim, Decision, Opening, Reading, Store
from ratecard_pipeline.plausible import Market
from ratecard_pipeline.reconcile.doubts import doubt
from ratecard_pipeline.reconcile.source import Claims, SourceState
from ratecard_pipeline.reconcile.standing import Published, Standing
from ratecard_pipeline.reconcile.step import step
from ratecard_pipeline.reconcile.track import Track

_SNAPSHOT = re.compile(r"-(00\d|\d{8}|20\d\d-\d\d-\d\d)$")


def model_of(key: str, seller: str) -> str:
    return key.removeprefix(UNIT).removeprefix(f"{seller}/")


def alias_key(key: str, seller: str, alias: str) -> str:
    return UNIT * key.startswith(UNIT) + row_id(seller, alias)


def _without(opening: Opening, sources: set[str]) -> Opening | None:
    """A period of a left-out source would leave a gap, so only the periods after it stay."""
    if not (sources and opening.periods):
        return opening
    theirs = [n for n, period in enumerate(opening.periods) if period["source"] in sources]
    periods = opening.periods[max(theirs, default=-1) + 1 :]
    if not periods or opening.row["source"] in sources:
        return None
    row = {k: v for k, v in opening.row.items() if k not in ("dissent", "agreed_by", "keys")}
    return Opening(opening.day, opening.id, row, periods)


@dataclass
class _Day:
    """Each source's first capture of a day is taken in one round, its second in the next."""

    rounds: list[list[tuple[str, Reading]]] = field(default_factory=lambda: [[]])
    decisions: list[Decision] = field(default_factory=list)
    opened: list[Standing] = field(default_factory=list)

    def add(self, name: str, readings: Iterable[Reading]) -> None:
        captures = 0
        for reading in readings:
            captures += not reading.failure
            if captures > len(self.rounds):
                self.rounds.append([])
            self.rounds[max(captures - 1, 0)].append((name, reading))


class Replay:
    def __init__(self, store: Store, infos: Mapping[str, SourceInfo]) -> None:
        logs = {name: log for name, log in sorted(store.logs.items()) if not log.is_left_out}
        left_out = store.logs.keys() - logs.keys()
        self.sources = {n: SourceState(infos[n]) for n in sorted(infos) if n not in left_out}
        self.rows: dict[str, Standing] = {}
        self._markets: dict[str, Market] = defaultdict(Market)
        self._waiting: dict[str, set[Standing]] = defaultdict(set)
        # By source and key: the rows whose claims name that key as an alias.
        self._lenders: dict[tuple[str, str], set[str]] = defaultdict(set)
        # An id that we now spell otherwise is retired, and goes on following the price.
        self._former_ids: dict[str, set[str]] = defaultdict(set)
        self._decisions = store.decisions
        openings = [kept for one in store.openings if (kept := _without(one, left_out))]
        claims = (r.changes.claims.items() for log in logs.values() for r in log.readings)
        self._keys = {key for key, claim in chain(*claims) if claim and not claim.by_title}
        self._keys.update(one.id for one in openings if one.periods)
        days: dict[Day, _Day] = defaultdict(_Day)
        for name, log in logs.items():
            for day, own in groupby(log.readings, key=lambda reading: reading.day):
                days[day].add(name, own)
        for decision in store.decisions:
            if decision.price and decision.answer != "correct":
                days[decision.read_on].decisions.append(decision)
        for one in openings:
            row = self._row(one.id, one.row["seller"])
            row.aliases.update(one.row.get("aliases", ()))
            if one.periods:
                row.opening = one
                days[one.day].opened.append(row)
                seller = seller_name(row.seller)
                name = identify(seller, model_of(one.id, row.seller)).spelling
                if (today := alias_key(one.id, seller, name)) != one.id:
                    self._former_ids[today].add(one.id)
                    row.is_former_id = True
        for day, todays in sorted(days.items()):
            for readings in todays.rounds:
                self._round(day, readings, todays)
        for key, row in self.rows.items():
            if row.price and (plain := self.rows.get(_SNAPSHOT.sub("", key), row)) is not row:
                plain.snapshots.append(row)

    def _round(self, day: Day, readings: list[tuple[str, Reading]], todays: _Day) -> None:
        changes = self._read(day, readings)
        touched = {row for row in todays.opened if not row.published}
        for name, earlier in changes.items():
            waiting = self._waiting[name]
            due = {row for row in waiting if self.sources[name].first_hand or row.wakes_on <= day}
            waiting -= due
            touched.update(due, self._hear(name, earlier, day))
        for decision in todays.decisions:
            touched.update(self._decide(decision, day))
        rows = sorted(touched, key=lambda row: row.key)
        for row in rows:
            if not row.price and (offers := row.offers()):  # New rows are each other's market.
                row.market.offer(row.seller, offers[0].said.price, offers[0].said.claim.kind)
        repriced = [row for row in rows if self._step(row, day)]
        for row in repriced:
            row.market.offer(row.seller, row.price, row.backers[0].said.claim.kind)
        held = {self.rows[key] for row in repriced for key in row.market.held}
        for row in sorted(held.difference(todays.opened), key=lambda row: row.key):
            self._step(row, day)

    def _read(self, day: Day, readings: list[tuple[str, Reading]]) -> dict[str, Claims]:
        """Give each believed source's changes. All are noted first, so they may back each other."""
        for name, reading in readings:
            if not reading.failure:
                self.sources[name].note(reading)
        changes = {}
        for name, reading in dict(readings).items():
            source = self.sources[name]
            if any(one is source.last for _, one in readings):
                others = [one for one in self.sources.values() if one is not source]
                # An earlier store kept too little of its readings to judge them again.
                found = doubt(source, self.rows, others) if source.last.sha256 else None
                own = [one for one in self._decisions if one.id == name]
                if (earlier := source.judge(found, own)) is not None:
                    changes[name] = earlier
            if reading.failure:
                source.fail(reading.failure, day)
        return changes

    def _row(self, key: str, seller: str) -> Standing:
        if not (row := self.rows.get(key)):
            model = UNIT * key.startswith(UNIT) + identify(seller, model_of(key, seller)).model
            own = self.sources.get(seller)
            gateway = own if own and own.info.gateway else None
            self.rows[key] = row = Standing(key, seller, self._markets[model], gateway)
        return row

    def _hear(self, name: str, earlier: Claims, day: Day) -> Iterable[Standing]:
        """A claim also counts for each of its aliases that is a row in some capture."""
        source, keys = self.sources[name], set(earlier)
        for key, old in earlier.items():
            new = source.claims.get(key)
            if new and new.aliases:
                self._row(key, new.seller).aliases.update(new.aliases)
            elif not ((old and old.aliases) or key in self._former_ids):
                continue
            for claim, change in ((old, set.discard), (new, set.add)):
                for alias in self._alias_keys(key, claim) if claim else ():
                    change(self._lenders[name, alias], key)
                    keys.add(alias)
        for key in keys:
            claim = source.claims.get(key)
            if not claim and (lenders := self._lenders.get((name, key))):
                claim = source.claims[min(lenders)]
            row = self._row(key, claim.seller) if claim else self.rows.get(key)
            if row and (claim or name in row.tracks):
                if name not in row.tracks:
                    row.tracks[name] = Track(source)
                stated_on = source.stated_on[key] if claim and key in earlier else day
                has_changed = row.tracks[name].hear(claim, stated_on, row.price)
                if has_changed or row.hold or key in source.faulty:
                    yield row

    def _alias_keys(self, key: str, claim: Claim) -> set[str]:
        named = {alias_key(key, claim.seller, alias) for alias in claim.aliases}
        return named & self._keys | self._former_ids.get(key, set())

    def _decide(self, decision: Decision, day: Day) -> Iterable[Standing]:
        if row := self.rows.get(decision.id):
            row.decisions += [decision] * (decision not in row.decisions)
            source = self.sources.get(decision.source)
            if decision.answer == "accept" and source and decision.id in source.faulty:
                source.accept_as_free(decision)
                row.tracks[source.name].hear(source.claims[row.key], day, row.price)
            yield row

    def _step(self, row: Standing, day: Day) -> bool:
        """Give True if the row has a new price."""
        was = row.price
        if not row.opening or row.published:
            step(row, day)
        elif day == row.opening.day:
            self._open(row, row.opening)
        if row.hold and "releases" not in row.hold:
            row.market.held.add(row.key)
        else:
            row.market.held.discard(row.key)
        for name in row.waits_for:
            self._waiting[name].add(row)
        return row.price is not was and bool(row.backers)

    def _open(self, row: Standing, opening: Opening) -> None:
        """An earlier store's price stands until a source is next read, or a person decides."""
        row.price = price = price_from_json(opening.periods[-1])
        row.published = [Published(opening.day, price, [], [])]
        row.retired_on = retired_on = opening.row.get("retired_on", "")
        row.backers = backers = [o for o in row.offers() if o.gives(headline(price))]
        step(row, opening.day)
        is_decided = any(one.answer == "accept" for one in row.decisions)
        if not is_decided and (row.price != price or row.retired_on != retired_on):
            row.waits_for, row.wakes_on = row.waits_for | row.tracks.keys(), ""
            row.price, row.retired_on = price, retired_on
            row.backers = backers if differing(row.published[-1].price, price) else row.backers
            del row.published[1:]
