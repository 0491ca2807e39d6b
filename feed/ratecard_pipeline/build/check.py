"""Trying a source's reading against a store, without changing it."""

from dataclasses import replace
from typing import NamedTuple

from ratecard_pipeline.build.readings import Reading, take
from ratecard_pipeline.gates.source import agreement
from ratecard_pipeline.store.state import State
from ratecard_sources.common.source import Source


class Check(NamedTuple):
    source: str
    error: str = ""
    read: int = 0  # token prices
    joined: int = 0  # of them, those that land on a row of the store
    agreeing: int = 0  # of those, with its input and output rates
    unit_prices: int = 0
    facts: int = 0
    unread: int = 0  # rows that could not be read
    reasons: tuple[str, ...] = ()  # why not, and what was left unread in other rows
    decisions: tuple[str, ...] = ()  # what a build would ask


def check(state: State, source: Source, reading: Reading) -> Check:
    name = source.info.name
    trial = replace(state, sources=dict(state.sources))
    if not take(trial, source, reading):
        del trial.sources[name]  # A capture older than the store's is checked on its own.
        take(trial, source, reading)
    found = trial.sources[name]
    if found.error:
        return Check(name, found.error)
    reasons = (found.reported | found.remarks).items()
    return Check(
        name,
        "",
        found.size,
        *agreement(found, state.rows),
        sum(not claim.dropped for claim in found.unit_claims.values()),
        len(found.facts),
        sum(map(len, found.reported.values())),
        tuple(f"{len(keys):,} × {reason}, such as {keys[0]}" for reason, keys in reasons),
        tuple(hold["reason"] for hold in found.held),
    )
