"""Score the feed on first-hand captures that it has not seen.

    python benchmarks/accuracy.py [--store DIR] [--verbose]

The store's log is replayed in two rounds. Each leaves out every other capture of a seller's page or
catalog, or every eighth where there are many. `quote` is then scored against each token rate of
the captures left out: from the feed as it stood on that day, and from the final feed with `at=`.
Each aggregator's newest file of that day stands beside it, on the rates that both state.
Off-peak rates are not scored, since a day does not select them.
"""

import argparse
import gc
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from ratecard import PriceTable, RatecardError
from ratecard.model.compare import close
from ratecard.model.observation import SourceInfo
from ratecard.model.price import When
from ratecard_pipeline.compare import printed_as, slots
from ratecard_pipeline.log import UNIT, Claim, SourceLog, Store, decoded
from ratecard_pipeline.reconcile.feed import Outcome, as_feed
from ratecard_pipeline.store import files
from ratecard_sources import all_sources

INFOS = {name: source.info for name, source in all_sources().items()}
AGGREGATORS = [name for name, info in INFOS.items() if info.kind == "aggregator"]
MANY = 12


class Stated(NamedTuple):
    by: SourceInfo
    day: str
    row: str
    when: When
    name: str
    rate: Decimal

    @property
    def group(self) -> str:
        if self.by.kind == "page":
            return "Labs"
        return "OpenRouter" if self.by.name == "openrouter" else "Other sellers"

    def verdict(self, given: Decimal | None) -> str:
        same = printed_as if self.by.kind == "page" else close
        return "missing" if given is None else "right" if same(given, self.rate) else "wrong"


def claims_on(log: SourceLog, day: str) -> dict[str, Claim]:
    claims = log.content(sum(reading.day <= day for reading in log.readings)).claims
    return {key: claim for key, claim in claims.items() if claim and not key.startswith(UNIT)}


def rates_on(log: SourceLog, info: SourceInfo, day: str) -> Iterator[Stated]:
    for row, claim in claims_on(log, day).items():
        for when, name, rate in slots(decoded(claim.price)):
            if not when.windows and not (claim.base_region and not when.region):
                yield Stated(info, day, row, when, name, rate)


def leave_out(store: Store, turn: int) -> list[Stated]:
    rates = []
    for name, log in store.logs.items():
        if INFOS[name].kind != "aggregator":
            days = sorted({reading.day for reading in log.readings if not reading.failure})
            for day in days[turn::2] if len(days) < MANY else days[1 + 4 * turn :: 8]:
                rates += rates_on(log, INFOS[name], day)
                log.forget(day)
    return rates


def table_on(store: Store, day: str) -> PriceTable:
    logs = {
        n: SourceLog([r for r in log.readings if r.day <= day]) for n, log in store.logs.items()
    }
    table = PriceTable()
    table._use(as_feed(Outcome(Store(logs), INFOS).documents()))
    return table


def quoted(table: PriceTable, stated: Stated) -> Decimal | None:
    when = stated.when
    try:
        return table.quote(
            stated.row,
            tier=when.tier or None,
            region=when.region or None,
            prompt_tokens=when.above_tokens + 1,
            at=stated.day,
        ).get(stated.name)
    except RatecardError:
        return None


def score(folder: Path, *, verbose: bool) -> dict[tuple[str, str], Counter[str]]:
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for turn in (0, 1):
        store = files.load(folder)
        by_day = defaultdict(list)
        for stated in leave_out(store, turn):
            by_day[stated.day].append(stated)
        final = table_on(store, "9999")
        for day, rates in sorted(by_day.items()):
            then = table_on(store, day)
            theirs = {name: claims_on(store.logs[name], day) for name in AGGREGATORS}
            for stated in rates:
                ours, later = quoted(then, stated), quoted(final, stated)
                counts[stated.group, "on the day"][stated.verdict(ours)] += 1
                counts[stated.group, "with hindsight"][stated.verdict(later)] += 1
                if verbose and stated.verdict(later) == "wrong":
                    print(day, stated.row, stated.when, stated.name, f"{later}, not {stated.rate}")
                for name, claims in theirs.items():
                    price = decoded(claims[stated.row].price) if stated.row in claims else {}
                    given = price.get(stated.when, {}).get(stated.name)
                    if ours is not None and given is not None:
                        both = counts[stated.group, f"beside {name}"]
                        both["stated by both"] += 1
                        both["wrong in its file"] += stated.verdict(given) == "wrong"
                        both["wrong in the feed of the day"] += stated.verdict(ours) == "wrong"
            gc.collect()
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", type=Path, default=files.BUNDLED)
    parser.add_argument("--verbose", action="store_true", help="list what hindsight gets wrong")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    gc.disable()
    for (group, title), count in sorted(score(options.store, verbose=options.verbose).items()):
        figures = ", ".join(f"{number:,} {word}" for word, number in sorted(count.items()))
        print(f"{group:<15}{title:<21}{figures}")


if __name__ == "__main__":
    main()
