"""What one source has stated of each model, in one capture and over all of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ratecard.identity import identify, row_id
from ratecard.identity.fact_ids import spelled_id
from ratecard.model.observation import ModelFacts
from ratecard.model.row import Day
from ratecard_pipeline.facts.fields import FIELDS, LIFECYCLE, POINTERS, years_ahead
from ratecard_pipeline.log import Statement

# A Statement has the facts of one id, where a dated snapshot or an upstream host has its own,
# under the keys of FIELDS, and:
#   of: the id of the plain name, if this is not it
# A value of None was stated and is implausible. `restate` adds:
#   shutdown_seen, shutdown_was: the first capture with this shutdown date, and the date before it
#   shutdown_is_news: an earlier capture of the source did not have this date
#   dropped: the first capture that no longer listed the model

_NEWS = ("shutdown_seen", "shutdown_was", "shutdown_is_news")
_NEVER_YEARS = 5  # A shutdown further off is a filler for "never", such as 2098-12-31.


class Sourced(NamedTuple):
    """A statement with its source."""

    rank: tuple[bool, int, int, str]  # the lowest is believed
    source: str
    id: str
    statement: Statement
    listed_on: Day  # when the seller's list of all that it sells last had the model, if it does
    live_on: Day  # when the seller's deprecation page last had it with no end, if it does

    @property
    def second_hand(self) -> bool:
        return self.rank[0]


def statements_in(
    findings: Iterable[ModelFacts], day: Day, refused: dict[str, list[str]]
) -> dict[str, Statement | None]:
    """Give one capture's statements. The keys with an implausible value go into `refused`."""
    listings: dict[str, list[ModelFacts]] = defaultdict(list)
    for found in findings:
        listings[spelled_id(found.seller, found.name)].append(found)
    statements: dict[str, Statement | None] = {}
    for id_, listed in listings.items():
        if len(listed) > 1:
            listed.sort(key=_plainest_first)
        statements[id_] = now = _plausible(listed, day, refused)
        plain = row_id(listed[0].seller, identify(listed[0].seller, listed[0].name).model)
        if plain != id_:
            now["of"] = plain
        if (end := now.get("shutdown_on")) and years_ahead(end, day) > _NEVER_YEARS:
            del now["shutdown_on"]
    return statements


def restate(known: dict[str, Statement], changes: Mapping[str, Statement | None], day: Day) -> None:
    """A listed model's facts are replaced, so a source can take one back. A dropped one's stay."""
    is_news = bool(known)
    for id_, now in changes.items():
        was = known.get(id_, {})
        if now is None:
            if was:
                known[id_] = {"dropped": day} | was
            continue
        if None in now.values():
            now = {k: value for k in now if (value := now[k] or was.get(k))}
        if end := now.get("shutdown_on"):
            if end == was.get("shutdown_on"):
                now = {key: was[key] for key in _NEWS if key in was} | now
            else:
                now = dict(zip(_NEWS, (day, was.get("shutdown_on"), is_news), strict=True)) | now
        known[id_] = now


def _plainest_first(found: ModelFacts) -> tuple[bool, bool, int, str, str]:
    name = identify(found.seller, found.name)
    is_regional = name.region not in ("", "global")
    return name.latest, is_regional, found.key.count("/"), found.key, repr(found)


def _plausible(listed: list[ModelFacts], day: Day, refused: dict[str, list[str]]) -> Statement:
    """Take each fact's first plausible value."""
    now: Statement = {}
    for name, (key, store) in FIELDS.items():
        # A region or a `-latest` alias may end while the model goes on.
        for found in listed[:1] if name in LIFECYCLE else listed:
            facts: Mapping[str, Any] = found.facts
            if name not in facts:
                continue
            if value := store(facts[name], day):
                now[key] = spelled_id(found.seller, value) if name in POINTERS else value
                break
            refused[f"implausible {name} not taken"].append(found.key)
            now[key] = None
    return now
