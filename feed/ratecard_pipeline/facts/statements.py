"""What one source has stated of each model, and how a capture renews it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ratecard.identity import identify, row_id
from ratecard.identity.fact_ids import spelled_id
from ratecard.model.observation import ModelFacts
from ratecard.model.row import Day
from ratecard_pipeline.facts.fields import FIELDS, LIFECYCLE, POINTERS, years_ahead

# The facts of one id, where a dated snapshot or an upstream host has its own, under the keys of
# FIELDS, and:
#   of: the id of the plain name, if this is not it
#   shutdown_seen: the first capture that gave this shutdown date
#   dropped: the first capture that no longer listed the model
Statement = dict[str, Any]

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


def restated(
    old: Mapping[str, Statement], findings: Iterable[ModelFacts], day: Day
) -> tuple[dict[str, Statement], dict[str, list[str]]]:
    """Give a source's statements after a capture, and the keys with a refused value, by reason.

    A listed model's facts are replaced, so a source can take one back. A dropped model's stay.
    """
    listings: dict[str, list[ModelFacts]] = defaultdict(list)
    for found in findings:
        listings[spelled_id(found.seller, found.name)].append(found)
    statements = {
        id_: was | {"dropped": was.get("dropped", day)}
        for id_, was in old.items()
        if id_ not in listings
    }
    refused: dict[str, list[str]] = defaultdict(list)
    for id_, listed in listings.items():
        if len(listed) > 1:
            listed.sort(key=_plainest_first)
        first, was = listed[0], old.get(id_, {})
        plain = row_id(first.seller, identify(first.seller, first.name).model)
        now = _plausible(listed, was, day, refused)
        if plain != id_:
            now["of"] = plain
        if end := now.get("shutdown_on"):
            if years_ahead(end, day) > _NEVER_YEARS:
                del now["shutdown_on"]
            else:
                now["shutdown_seen"] = (
                    was["shutdown_seen"] if end == was.get("shutdown_on") else day
                )
        statements[id_] = now
    return statements, {reason: sorted(keys) for reason, keys in sorted(refused.items())}


def _plainest_first(found: ModelFacts) -> tuple[bool, bool, int, str, str]:
    name = identify(found.seller, found.name)
    is_regional = name.region not in ("", "global")
    return name.latest, is_regional, found.key.count("/"), found.key, repr(found)


def _plausible(
    listed: list[ModelFacts], was: Statement, day: Day, refused: dict[str, list[str]]
) -> Statement:
    """Take each fact's first plausible value. If all are refused, the last good one stands."""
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
            if key in was:
                now[key] = was[key]
    return now
