"""One model's dated meters as its present, past and scheduled prices."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ratecard.model.observation import Dated, Finding, ModelKind, Skipped
from ratecard.model.row import Day
from ratecard_sources.azure.grammar import WORDS, kind_of
from ratecard_sources.common.meters import Meter, MeterSet
from ratecard_sources.common.units import UNIT_KINDS

SELLER = "azure"


def findings(model: str, listings: Sequence[Meter], today: Day) -> Iterator[Finding]:
    kind = UNIT_KINDS.get(listings[0].rate) or kind_of(model)
    names = WORDS.tables["deployments"].get(model, [model])
    present = _meters_on(today, listings, kind)
    yield from present.problems()
    unreported = Counter(listings)
    unreported -= Counter(meter for meter, _ in present.refused)
    if present.used:
        observation = present.observation(SELLER, names[0], "effective")
        starts = sorted({meter.day for meter in listings})
        # On other days the headline variant is absent: a region came first, or its meters ended.
        by_day = {
            day: meters
            for day in starts
            if present.headline in (meters := _meters_on(day, listings, kind)).price
        }
        assert observation.as_of
        past = [day for day in by_day if day < observation.as_of.day]
        observation.past = _changes([Dated(day, by_day[day].price) for day in past])
        coming = [Dated(day, meters.price) for day, meters in by_day.items() if day > today]
        observation.scheduled = _changes([Dated(today, observation.price), *coming])[1:]
        used = Counter(present.used)
        for period in (*observation.past, *observation.scheduled):
            used |= Counter(by_day[period.start or today].used)
        observation.rows = (used & unreported).total()
        unreported -= used
        yield observation
        yield from (replace(observation, name=name, rows=0) for name in names[1:])
    yield from (Skipped(meter.key, "not in force") for meter in unreported.elements())


def _meters_on(day: Day, listings: Sequence[Meter], kind: ModelKind) -> MeterSet:
    begun = sorted((meter for meter in listings if meter.day <= day), key=lambda meter: meter.day)
    latest = {meter.id: meter.day for meter in begun}
    live = (m for m in begun if m.day == latest[m.id] and day <= (m.last_day or day))
    return MeterSet(live, kind)


def _changes(periods: Sequence[Dated]) -> tuple[Dated, ...]:
    return tuple(next(run) for _, run in groupby(periods, key=lambda period: period.price))
