"""Each row's periods: extended by what we observe, and re-dated by what sources date."""

from dataclasses import dataclass, replace
from itertools import pairwise

from ratecard.model.observation import Dated
from ratecard.model.price import BASE, Json, Price, price_from_json, price_to_json
from ratecard.model.row import Day, Period, Row
from ratecard.pipeline.compare import pair_of, same_pair, states_all
from ratecard.pipeline.reconcile.dating import Dating
from ratecard.pipeline.reconcile.secondary_rates import withdrawn_thresholds
from ratecard.pipeline.reconcile.sourced_claim import Voice


@dataclass(slots=True)
class _Period:
    start: Day  # empty before a source's first date
    basis: str
    source: str
    price: Price
    change: str | None = None

    def has_pair_of(self, price: Price) -> bool:
        return same_pair(self.price[BASE], price[BASE])


def updated(
    periods: list[Period], row: Row, price: Price, dating: Dating, vouchers: list[Voice]
) -> list[Json]:
    """Give a row's periods, ending with its present price. `vouchers` agree at first hand."""
    if not dating.chronicler:
        stated: Json = {name: row[name] for name in ("rates", "variants") if name in row}
        if not periods:
            return [{"from": dating.starts, "basis": "observed", "source": row["source"], **stated}]
        if all(periods[-1].get(name) == row.get(name) for name in ("rates", "variants")):
            return periods
    known = [_from_json(period) for period in periods]
    present = _Period(dating.starts, "observed", row["source"], price, dating.change)
    known = _extended(known, present)
    if dating.chronicler:
        known = _redated(known, dating.chronicler)
        known[-1].price = price
    for voucher in vouchers:
        known = _caught_up(known, voucher)
    return _to_json(_merged(_held_back(known)))


def _extended(periods: list[_Period], present: _Period) -> list[_Period]:
    if not periods:
        return [present]
    last = periods[-1]
    if states_all(present.price, last.price):
        return [*periods[:-1], replace(last, price=present.price)]
    if last.has_pair_of(present.price):
        present.change = None
    return [*(period for period in periods if period.start < present.start), present]


def _redated(periods: list[_Period], chronicler: Voice) -> list[_Period]:
    """From a source's first date on, its periods stand; what we saw within them adds detail."""
    claim = chronicler.claim
    timeline = [*claim.past, Dated(claim.effective, claim.price)]
    dated = [(start, price) for start, price in timeline if start]
    result = [period for period in periods if period.start < dated[0][0]]
    if not result and timeline[0].start is None:
        result.append(_Period("", "undated", chronicler.source, timeline[0].price))
    ends = [start for start, _ in dated[1:]]
    for (start, price), end in zip(dated, [*ends, "9999"], strict=True):
        seen = [p for p in periods if start <= p.start < end and p.has_pair_of(price)]
        first, *later = seen or [_Period(start, "effective", chronicler.source, price)]
        moved = bool(result) and not result[-1].has_pair_of(price)
        change = ("correction" if chronicler.kind == "correction" else "seller") if moved else None
        result += [_Period(start, "effective", chronicler.source, first.price, change), *later]
    withdrawn = withdrawn_thresholds(chronicler)
    for period in result:
        if period.start >= dated[-1][0]:
            period.price = {
                w: r for w, r in period.price.items() if w.above_tokens not in withdrawn
            }
    return result


def _caught_up(periods: list[_Period], voucher: Voice) -> list[_Period]:
    """Date a rate from when the seller showed it, if the aggregators only followed later."""
    claim, present = voucher.claim, periods[-1].price
    since = max([claim.seen, *(day for day, _ in claim.moves)])
    vouched = {
        (when, name)
        for when, rates in claim.price.items()
        for name, stated in rates.items()
        if name in present.get(when, ()) and voucher.reads_as(present[when][name], stated)
    }
    result = periods[-1:]
    for place in reversed(range(len(periods) - 1)):
        period = periods[place]
        if result[0].start <= since or not period.has_pair_of(present):
            return periods[: place + 1] + result
        wrong = {
            (w, n)
            for w, n in vouched
            if period.price.get(w, {}).get(n, present[w][n]) != present[w][n]
        }
        # Their regional multiples were wrong with them; `_held_back` fills all in from later.
        kept = {
            when: {
                n: r
                for n, r in rates.items()
                if not wrong & {(when, n), (when._replace(region=""), n)}
            }
            for when, rates in period.price.items()
        }
        price = {when: rates for when, rates in kept.items() if rates or when == BASE}
        price[BASE] = pair_of(period.price[BASE]) | price[BASE]
        if period.start < since:
            result[:0] = [period, _Period(since, "observed", period.source, price)]
        else:
            result.insert(0, replace(period, price=price))
    return result


def _held_back(periods: list[_Period]) -> list[_Period]:
    """Let newly listed rates hold over earlier periods with the same input and output."""
    for earlier, later in reversed(list(pairwise(periods))):
        if earlier.has_pair_of(later.price):
            thresholds = {when.above_tokens for when in earlier.price}
            timed = {when.windows for when in earlier.price}
            # A second scheme of thresholds or hours would contradict the period's own.
            added = {
                when: rates | earlier.price.get(when, {})
                for when, rates in later.price.items()
                if (len(thresholds) == 1 or when.above_tokens in thresholds)
                and (len(timed) == 1 or when.windows in timed)
            }
            earlier.price = earlier.price | added
    return periods


def _merged(periods: list[_Period]) -> list[_Period]:
    merged = periods[:1]
    for period in periods[1:]:
        if period.price != merged[-1].price:
            merged.append(period)
    return merged


def _from_json(period: Period) -> _Period:
    start, price = period["from"] or "", price_from_json(period)
    return _Period(start, period["basis"], period["source"], price, period.get("change"))


def _to_json(periods: list[_Period]) -> list[Json]:
    ends = [{"until": period.start} for period in periods[1:]]
    return [
        {
            "from": period.start or None,
            **end,
            "basis": period.basis,
            "source": period.source,
            **({"change": period.change} if period.change and period is not periods[0] else {}),
            **price_to_json(period.price),
        }
        for period, end in zip(periods, [*ends, {}], strict=True)
    ]
