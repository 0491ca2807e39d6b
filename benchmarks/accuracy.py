"""Score `quote(at=)` against every token rate of every first-hand capture, on its own day.

    python benchmarks/accuracy.py CAPTURES [MORE_CAPTURES ...] [--verbose]

The captures are replayed twice: with aggregators only, and with every source. Beside them stands
LiteLLM's newest file of that day. Off-peak rates are not scored, since a day does not select them.
"""

import argparse
import gc
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import NamedTuple

from ratecard import PriceTable, RatecardError
from ratecard.model.holds import Question, new_questions
from ratecard.model.price import When
from ratecard_pipeline.build.backfill import replay
from ratecard_pipeline.build.readings import captured_in_all, from_disk, take
from ratecard_pipeline.compare import slots
from ratecard_pipeline.ingest.claims import SourceState
from ratecard_pipeline.reconcile.word import SourcedClaim
from ratecard_pipeline.store.state import State
from ratecard_sources import all_sources
from ratecard_sources.common.source import Source

LIMIT = 1 << 26
SOURCES = all_sources()


class Stated(NamedTuple):
    by: SourcedClaim
    row_id: str
    when: When
    name: str
    rate: Decimal


Answer = Callable[[Stated], Decimal | None]


def read_alone(name: str, day: str, path: Path) -> SourceState:
    state = State()
    take(state, SOURCES[name], from_disk(path, day, LIMIT), replaying=True)
    return state.sources[name]


def first_hand_rates(captures: Mapping[str, Mapping[str, Path]]) -> Iterator[Stated]:
    for name in (name for name in captures if SOURCES[name].info.kind != "aggregator"):
        for day, path in captures[name].items():
            for row_id, claim in read_alone(name, day, path).claims.items():
                by = SourcedClaim(SOURCES[name].info, day, claim)
                for when, rate_name, rate in slots(claim.price):
                    if not when.windows and not (claim.base_region and not when.region):
                        yield Stated(by, row_id, when, rate_name, rate)


def replayed(folders: list[Path], sources: Mapping[str, Source]) -> tuple[Answer, list[int]]:
    """Give the final feed's answers, and how many new questions each week put to a person."""
    weeks: dict[tuple[int, int], set[Question]] = defaultdict(set)
    state = None
    for outcome in replay(folders, sources, State(), LIMIT):
        before, state = state or outcome.state, outcome.state
        week = date.fromisoformat(state.feed["date"]).isocalendar()[:2]
        weeks[week].update(new_questions(before.feed, state.feed))
        weeks[week].update(new_questions(before.unit_feed, state.unit_feed))
    table = PriceTable()
    table._use(state.as_feed())

    def answer(stated: Stated) -> Decimal | None:
        when = stated.when
        try:
            return table.quote(
                stated.row_id,
                tier=when.tier or None,
                region=when.region or None,
                prompt_tokens=when.above_tokens + 1,
                at=stated.by.checked,
            ).get(stated.name)
        except RatecardError:
            return None

    return answer, [len(new) for new in weeks.values()]


def litellm_of_the_day(files: Mapping[str, Path], days: set[str]) -> Answer:
    newest = {day: max(taken for taken in files if taken <= day) for day in days}
    claims = {day: read_alone("litellm", day, files[day]).claims for day in set(newest.values())}

    def answer(stated: Stated) -> Decimal | None:
        claim = claims[newest[stated.by.checked]].get(stated.row_id)
        return claim.price.get(stated.when, {}).get(stated.name) if claim else None

    return answer


def score(title: str, answer: Answer, rates: list[Stated], *, verbose: bool = False) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for stated in rates:
        given = answer(stated)
        is_right = given is not None and stated.by.reads_as(given, stated.rate)
        verdict = "right" if is_right else "missing" if given is None else "wrong"
        counts["labs' pages" if stated.by.is_page else "catalogs"][verdict] += 1
        if verbose and not is_right:
            place = f"{stated.by.source} {stated.by.checked} {stated.row_id} ({stated.when})"
            print(f"    {place} {stated.name}: {given}, not {stated.rate}")
    for kind, count in sorted(counts.items()):
        figures = ", ".join(f"{count[name]:,} {name}" for name in ("right", "wrong", "missing"))
        print(f"{title:<18}{kind:<13}of {count.total():,}: {figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list what the full replay misses")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    gc.disable()
    captures = captured_in_all(options.folders, SOURCES)
    rates = list(first_hand_rates(captures))
    days = {stated.by.checked for stated in rates}
    score("LiteLLM's file", litellm_of_the_day(captures["litellm"], days), rates)
    aggregators = {name: one for name, one in SOURCES.items() if one.info.kind == "aggregator"}
    score("Aggregators only", replayed(options.folders, aggregators)[0], rates)
    answer, weekly = replayed(options.folders, SOURCES)
    score("Every source", answer, rates, verbose=options.verbose)
    print(f"New questions a week: median {median(weekly)}, most {max(weekly)}, in {len(weekly)}")


if __name__ == "__main__":
    main()
