"""One model's dated meters as its present, past and scheduled prices."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ratecard.model.observation import Dated, Finding, ModelKind, Skipped
from ratecard.model.row import Day
from ratecard_sources.azure.models import deployments_of, kind_of
from ratecard_sources.common.meters import Meter, MeterSet, assemble
from ratecard_sources.common.units import UNIT_KINDS

SELLER = "azure"
NOT_IN_FORCE = "not in force"


class DatedMeter(NamedTuple):
    """A meter's price from `meter.day`, until its last day or a later listing of that meter."""

    meter: Meter
    meter_id: str
    last_day: Day | None


def findings(model: str, listings: Sequence[DatedMeter], today: Day) -> Iterator[Finding]:
    kind = UNIT_KINDS.get(listings[0].meter.rate) or kind_of(model)
    names = deployments_of(model)
    present = _meters_on(today, listings, kind)
    yield from present.problems(SELLER, names[0])
    unreported = Counter(listing.meter for listing in listings)
    unreported -= Counter(meter for meter, _ in present.refused)
    if present.used:
        observation = present.observation(SELLER, names[0], kind, "effective")
        starts = sorted({listing.meter.day for listing in listings})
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
    yield from (Skipped(meter.key, NOT_IN_FORCE) for meter in unreported.elements())


def _meters_on(day: Day, listings: Sequence[DatedMeter], kind: ModelKind) -> MeterSet:
    begun = sorted(
        (listing for listing in listings if listing.meter.day <= day),
        key=lambda listing: listing.meter.day,
    )
    latest = {listing.meter_id: listing.meter.day for listing in begun}
    return assemble(
        (
            meter
            for meter, meter_id, last_day in begun
            if meter.day == latest[meter_id] and day <= (last_day or day)
        ),
        kind,
    )


def _changes(periods: Sequence[Dated]) -> tuple[Dated, ...]:
    return tuple(next(run) for _, run in groupby(periods, key=lambda period: period.price))
