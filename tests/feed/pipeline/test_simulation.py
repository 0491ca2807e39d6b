"""True prices that change, and aggregators that lag, slip, copy, fail and serve old files."""

import random
from decimal import Decimal

import pytest

from ratecard.model.times import days_after
from ratecard_pipeline.log import SourceLog, Store
from ratecard_pipeline.reconcile.feed import Outcome
from support.claims import World, says

SOURCES = ("litellm", "genai-prices", "modelsdev")
START, DAYS, ROWS = "2026-01-01", 150, [f"gpt-{number}" for number in range(100, 104)]


class Simulation:
    """A slip has a digit that no true price has, so it can be told wherever it turns up."""

    def __init__(self, seed):
        pick = random.Random(seed)
        self.truth = {row: self._true_prices(pick) for row in ROWS}
        self.changes = [
            (row, day)
            for row in ROWS
            for day in range(1, DAYS)
            if self.truth[row][day] != self.truth[row][day - 1]
        ]
        lag = {
            (source, *change): pick.choice([0, 0, 2, 10, 25])
            for source in SOURCES
            for change in self.changes
        }
        said = {
            source: {row: [prices[0]] * DAYS for row, prices in self.truth.items()}
            for source in SOURCES
        }
        for (source, row, day), late in lag.items():
            said[source][row][day + late :] = [self.truth[row][day]] * (DAYS - day - late)
        self.slipping = {row: set() for row in ROWS}
        for row in ROWS:
            for day in range(pick.randint(3, 9), DAYS - 3, 9):
                self._slip(pick, said, row, day)
        down = {source: pick.randrange(5, DAYS) for source in SOURCES}
        self.readings = [
            (day, source, {row: said[source][row][day] for row in ROWS})
            for day in range(DAYS)
            for source in SOURCES
            if not down[source] <= day < down[source] + 2
            or any(day in s for s in self.slipping.values())
        ]

    @staticmethod
    def _true_prices(pick):
        prices = []
        while len(prices) < DAYS:
            last = prices[-1] if prices else 0
            prices += [pick.choice([p for p in (1, 2, 4, 6) if p != last])] * pick.randint(45, 90)
        return prices[:DAYS]

    def _slip(self, pick, said, row, day):
        source, kind = pick.choice(SOURCES), pick.choice(["small", "small", "large", "old", None])
        is_settled = all(
            set(said[s][row][max(day - 9, 0) : day + 9]) <= {self.truth[row][day]} for s in SOURCES
        )
        days = range(day, day + pick.randint(1, 2))
        if kind == "large" and is_settled:
            days, wrong = (
                range(day, min(day + 8, DAYS)),
                Decimal(self.truth[row][day]) * pick.choice([Decimal("10.1"), Decimal("0.0101")]),
            )
        elif kind == "small":
            wrong = Decimal(said[source][row][day]) * Decimal(
                pick.choice(["0.51", "1.31", "2.91", "5.11"])
            )
        elif kind == "old" and is_settled:
            wrong = self.truth[row][0]
        else:
            return
        for copier in SOURCES if kind == "large" else [source]:
            for one in days[copier != source :]:
                said[copier][row][one] = wrong
        self.slipping[row].update([*days, days[-1] + 1])

    def world(self, order=lambda readings: readings):
        world = World()
        for day, source, prices in order(list(self.readings)):
            found = (says(f"{rate}/{rate * 4}", row) for row, rate in prices.items())
            world.hear(days_after(START, day), source, *found)
        return world.build()


def published_on(world, row, day):
    past = [
        one for one in world.outcome.replay.rows[row].published if one.day <= days_after(START, day)
    ]
    return next(iter(past[-1].price.values()))["input"]


@pytest.fixture(scope="module", params=range(15))
def run(request):
    simulation = Simulation(request.param)
    return simulation, simulation.world()


def test_no_slip_is_ever_published_or_left_in_history(run):
    simulation, world = run
    for row, truth in simulation.truth.items():
        assert all(published_on(world, row, day) in truth[: day + 1] for day in range(DAYS))
        kept = [Decimal(period["rates"]["input"]) for period in world.history(row)]
        steps = [truth[0], *(truth[day] for name, day in simulation.changes if name == row)]
        assert kept == steps[: len(kept)]


def test_a_true_change_is_out_within_eight_days_of_a_sources_showing_it(run):
    simulation, world = run
    for row, start in simulation.changes:
        new = simulation.truth[row][start]
        shown = [
            (day, source)
            for day, source, prices in simulation.readings
            if day >= start and prices[row] == new
        ]
        for first, source in shown[:1]:
            # A source that fails or slips meanwhile has not repeated it.
            if all((day, source) in shown for day in range(first, first + 9)):
                assert {
                    published_on(world, row, day) for day in range(first + 8, min(start + 45, DAYS))
                } <= {new}


@pytest.mark.parametrize("seed", range(3))
def test_the_order_and_frequency_of_builds_change_nothing(seed):
    simulation = Simulation(seed)
    once = simulation.world()
    shuffled = simulation.world(
        lambda readings: random.Random(seed).sample(readings, len(readings))
    )
    assert shuffled.documents == once.documents
    for day in range(5, DAYS, 15):
        date = days_after(START, day)
        logs = {
            n: SourceLog([r for r in log.readings if r.day <= date])
            for n, log in once.store.logs.items()
        }
        then = Outcome(Store(logs), once.infos).rows
        assert all(
            Decimal(then[row]["rates"]["input"]) == published_on(once, row, day) for row in ROWS
        )
