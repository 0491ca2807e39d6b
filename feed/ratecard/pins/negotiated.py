"""Rows at negotiated prices. Their rates are written out, so that every reader bills them."""

from collections.abc import Collection, Sequence
from pathlib import Path

import msgspec

from ratecard import PriceTable
from ratecard.billing.effective import EffectivePrice, EffectivePrices
from ratecard.billing.quote import Quote
from ratecard.feedfile.feed import Feed
from ratecard.logs.discounts import Discount, Discounts
from ratecard.model.price import BASE, Json, When, price_to_json
from ratecard.model.rates import FEES, RATES
from ratecard.model.row import Day, Row

Slots = set[tuple[When, str]]  # rates by their condition and name


def read_discounts(path: Path, table: PriceTable) -> Sequence[Json]:
    """Give a file's discounts as a pin stores them."""
    entries: list[Json] = msgspec.to_builtins(Discounts(path, table).entries)
    return [{name: value for name, value in entry.items() if value} for entry in entries]


def negotiated(table: PriceTable, ids: Collection[str], entries: Sequence[Json]) -> Feed:
    """Give the table's feed with the rows of `ids`, or else all, at their net prices."""
    discounts, feed = Discounts(list(entries), table), table.feed
    rows, history = _net_table(table, feed, ids, discounts)
    unit_rows, unit_history = _net_table(table, feed.units, ids, discounts)
    own = {"history": history, "unit_prices": unit_rows, "unit_history": unit_history}
    return Feed(feed.header, rows, lambda k: {"models": own[k]} if k in own else feed.companion(k))


def _net_table(
    table: PriceTable, feed: Feed, ids: Collection[str], discounts: Discounts
) -> tuple[Json, Json]:
    prices, today = EffectivePrices(feed), feed.header["date"]
    rows: Json = {name: feed.rows[name] for name in ids or feed.rows if name in feed.rows}
    history: Json = {name: feed.periods(name) for name in rows}
    days = [str(day) for one in discounts.entries for day in (one.start, one.until) if day]
    for name, row in rows.items():
        spans = [
            (start, price, discounts.of(table.quote(name), start))
            for start, _, price in prices.spans(name, *days)
        ]
        if not any(discount for *_, discount in spans):
            continue
        # A rate that one span has to state is stated in all, since an announced price inherits.
        stated = {rate for _, price, discount in spans for rate in _underived(price, discount)}
        steps: dict[Day, Json] = {}
        for start, price, discount in spans:
            net = dict(price_to_json(_net(price, discount, stated).price))
            if not steps or net != steps[max(steps)]:
                steps[start] = net
        past = {day: net for day, net in steps.items() if day <= today}
        due = [{"from": d, "source": row["source"], **steps[d]} for d in steps if d > today]
        listed = {k: v for k, v in row.items() if k not in ("variants", "scheduled")}
        rows[name] = listed | past[max(past)] | {"negotiated": True}
        if due:
            rows[name]["scheduled"] = due
        if history[name] or len(past) > 1:
            history[name] = _periods(row, history[name], past)
    return rows, history


def _periods(row: Row, listed: list[Json], past: dict[Day, Json]) -> list[Json]:
    """A period that begins with the list's keeps its evidence. Any other begins by agreement."""
    by_start = {period["from"]: period for period in listed[1:]}
    periods = []
    for (start, net), until in zip(past.items(), [*list(past)[1:], None], strict=True):
        agreed = {"cause": "seller", "evidence": "effective-date", "sources": [], "on": start}
        period: Json = {"from": start or None, "basis": "undated", "source": row["source"]}
        if start:
            period = by_start.get(start) or period | {"basis": "effective", "changed": agreed}
        elif listed and (listed[0]["from"] or "") < (until or "9999"):
            period = listed[0]
        period = {k: v for k, v in period.items() if k not in ("until", "variants")}
        periods.append(period | net | ({"until": until} if until else {}))
    return periods


def _net(price: EffectivePrice, discount: Discount | None, more: Slots) -> EffectivePrice:
    """Discount each stated rate, and state the `more` that the list price only derives."""
    base, quotes = price.lines()[0].quote, _quotes(price)
    listed = {when: dict(rates) for when, rates in price.price.items()}
    for when, name in more:
        if when in quotes and (rate := quotes[when].get(name)) is not None:
            listed.setdefault(when, {}).setdefault(name, rate)
    net = {
        when: {
            name: discount.net(name, rate, base) if discount else rate
            for name, rate in rates.items()
            if name in RATES
        }
        for when, rates in listed.items()
    }
    return EffectivePrice(price.row, net, price.rules)


def _underived(price: EffectivePrice, discount: Discount | None) -> Slots:
    """Give the rates that would be derived at another amount than was agreed, such as fees."""
    every = {(when, name) for when in _quotes(price) for name in RATES}
    agreed, derived = (_quotes(_net(price, discount, more)) for more in (every, set()))
    slots = {(when, n) for when, n in every if agreed[when].get(n) != derived[when].get(n)}
    # A fee is the same under every condition.
    slots -= {(when, name) for when, name in slots if name in FEES and when != BASE}
    # A tier that states one rate no longer gets the others from a rule.
    return slots | {(when, side) for when, _ in slots for side in ("input", "output")}


def _quotes(price: EffectivePrice) -> dict[When, Quote]:
    lines = (line for line in price.lines() if (line.tier or "standard") == line.quote.tier)
    return {
        When("", line.tier, line.above, line.windows): line.quote
        for line in lines
        if line.above == line.quote.above_tokens
    }
