"""From every source's statements to facts.json."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Protocol

from ratecard.feedfile.feed import COMPANIONS
from ratecard.identity import lab_of
from ratecard.identity.fact_ids import alias_ids
from ratecard.model.observation import SourceInfo
from ratecard.model.price import Json
from ratecard.model.row import Day, Row
from ratecard.model.times import days_between
from ratecard_pipeline.facts.fields import LIFECYCLE, POINTERS
from ratecard_pipeline.facts.lifecycle import endings
from ratecard_pipeline.facts.statements import Sourced
from ratecard_pipeline.facts.traits import Line, traits_of
from ratecard_pipeline.log import Statement

_NEWS = ("shutdown_seen", "shutdown_was")


class StoredSource(Protocol):
    info: SourceInfo
    facts: dict[str, Statement]

    @property
    def checked(self) -> Day: ...


def merged_facts(sources: Mapping[str, StoredSource], rows: Mapping[str, Row], day: Day) -> Json:
    """`rows` are the token and unit rows of `day`."""
    return {
        "schema": COMPANIONS["facts"].schema,
        "date": day,
        "sources": {
            name: {"url": source.info.url, "license": source.info.license, "checked": checked}
            for name, source in sorted(sources.items())
            if source.facts and (checked := source.checked)
        },
        "models": dict(_Merger(sources, rows, day).lines()),
    }


class _Merger:
    def __init__(
        self, sources: Mapping[str, StoredSource], rows: Mapping[str, Row], day: Day
    ) -> None:
        self._rows, self._day = rows, day
        self._by_row: dict[str, list[Sourced]] = defaultdict(list)
        self._aliases = {id_: alias_ids(row) for id_, row in rows.items() if "aliases" in row}
        self._row_of = {id_: row for row in sorted(self._aliases) for id_ in self._aliases[row]}
        for source in sources.values():
            for one in _sourced(source):
                if one.id in rows:
                    self._by_row[one.id].append(one)
                if (plain := one.statement.get("of", "")) in rows:
                    self._by_row[plain].append(one)

    def lines(self) -> Iterator[tuple[str, Line]]:
        for row, stated in self._by_row.items():
            _sort(stated, row)
            if all(LIFECYCLE.keys().isdisjoint(one.statement) for one in stated):
                if line := _with_sources(*traits_of(stated)):
                    yield row, line
                continue
            aliases = self._aliases.get(row, [])
            ends = endings(row, stated, aliases)
            if line := self._line(row, stated, ends[row]):
                yield row, line
            for id_ in aliases & ends.keys():
                if id_ not in self._rows and _day_of(ends[id_]) != _day_of(ends[row]):
                    # Even an empty line says something: that the row's end is not this name's.
                    own_first = sorted(stated, key=lambda one: one.id != id_)
                    yield id_, self._line(id_, own_first, ends[id_])

    def _line(self, id_: str, stated: list[Sourced], end: Sourced | None) -> Line:
        line, sources = traits_of(stated)
        own = [one for one in stated if one.id == id_]
        if end:
            line["shutdown_on"], sources["shutdown_on"] = _day_of(end), end.source
            if end.statement["shutdown_is_news"]:
                line |= {k: day for k in _NEWS if (day := end.statement.get(k))}
            if line.get("released_on", "") > line["shutdown_on"]:
                del line["released_on"], sources["released_on"]
            own = sorted([*own, end], key=lambda one: one.rank)
        for name in POINTERS:
            for one in own:
                # Routing that is announced with a shutdown begins on that day.
                if name == "routed_to" and one.statement.get("shutdown_on", "") > self._day:
                    break
                target = one.statement.get(name)
                target = target if target in self._rows else self._row_of.get(target or "")
                if target and target != id_:
                    line[name], sources[name] = target, one.source
                    break
        return _with_sources(line, sources)


def _sourced(source: StoredSource) -> Iterator[Sourced]:
    info, checked = source.info, source.checked
    is_own = cache(info.speaks_for)
    for id_, statement in source.facts.items():
        seller, slash, _ = id_.partition("/")
        first_hand = info.kind != "aggregator" and is_own(seller if slash else lab_of(id_) or "")
        dropped = statement.get("dropped")
        age = days_between(dropped, "9999-12-31") if dropped else 0
        goes_on = first_hand and not dropped and "shutdown_on" not in statement
        yield Sourced(
            (not first_hand, age, info.precedence, info.name),
            info.name,
            id_,
            statement,
            checked if goes_on and info.gateway else "",
            checked if goes_on and info.facts_only else "",
        )


def _sort(stated: list[Sourced], row: str) -> None:
    """Put the most trusted first; within a source, the plain name and then the newest snapshot."""
    if len(stated) > 1:
        stated.sort(key=lambda one: (one.id == row, one.id.startswith(row), one.id), reverse=True)
        stated.sort(key=lambda one: one.rank)


def _day_of(end: Sourced | None) -> Day | None:
    return end.statement["shutdown_on"] if end else None


def _with_sources(line: Line, sources: dict[str, str]) -> Line:
    """Name the source of most traits once, which halves the file."""
    if of_traits := [source for name, source in sources.items() if name not in LIFECYCLE]:
        line["source"] = usual = max(of_traits, key=of_traits.count)
        sources = {
            name: source
            for name, source in sources.items()
            if source != usual or name in LIFECYCLE or "." in name
        }
    if sources:
        line["sources"] = sources
    return line
