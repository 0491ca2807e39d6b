"""Trying the sources' answers against a store, without changing it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ratecard_pipeline.compare import agree, headline, same_for
from ratecard_pipeline.log import UNIT, Store, decoded
from ratecard_pipeline.run import Answer, Report, reconciled, take
from ratecard_sources import all_sources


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


def checks(store: Store, answers: Mapping[str, Answer]) -> Iterator[Check]:
    rows, report = reconciled(store).replay.rows, Report()
    for name, answer in answers.items():
        take(store, all_sources()[name], answer, report)
    sources = reconciled(store).replay.sources
    for name in answers:
        if error := report.errors.get(name):
            yield Check(name, error)
            continue
        parsed, hold = report.parsed[name], sources[name].hold
        claims = {key: claim for key, claim in parsed.content.claims.items() if claim}
        tokens = [key for key in claims if not key.startswith(UNIT)]
        ours = {key: headline(rows[key].price) for key in tokens if key in rows and rows[key].price}
        same = same_for(sources[name].info)
        joined = [agree(price, decoded(claims[key].price), same) for key, price in ours.items()]
        reasons = (parsed.reported | parsed.remarks).items()
        yield Check(
            name,
            "",
            len(tokens),
            len(joined),
            sum(joined),
            len(claims) - len(tokens),
            len(parsed.content.facts),
            sum(map(len, parsed.reported.values())),
            tuple(f"{len(keys):,} × {reason}, such as {keys[0]}" for reason, keys in reasons),
            (hold["reason"],) if hold else (),
        )
