"""The rates that the client would bill under each condition, for readers that derive none."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from ratecard.billing.cost import Cost, itemized
from ratecard.billing.offer import Offer, Windows
from ratecard.billing.options import narrowed
from ratecard.billing.past import announced, in_force
from ratecard.billing.quote import Provenance, Quote
from ratecard.billing.rules import Rules, rule_sets
from ratecard.errors import UnknownRate
from ratecard.feedfile.feed import Feed
from ratecard.model.price import Price, Rates, price_from_json, price_to_json
from ratecard.model.row import Day, Row
from ratecard.usage.counts import Usage

_NOBODY = Provenance("", "", "", "", None, "", None)
_EMPTY = Usage()


class Line(NamedTuple):
    tier: str  # empty for the standard one
    above: int
    up_to: int | None
    windows: Windows
    quote: Quote
    empty_call: Cost  # what every call pays, such as a search model's search, or would miss

    def rates(self, names: Iterable[str]) -> Rates:
        return {name: rate for name in names if (rate := self.quote.get(name)) is not None}


class EffectivePrice:
    """One price under one day's rules."""

    def __init__(self, row: Row, price: Price, rules: Rules) -> None:
        self.row, self.price, self.rules = row, price, rules
        self._lines: dict[str, list[Line]] = {}

    def _ruled(self, kind: str) -> set[str]:
        return {subject for its_kind, subject in self.rules.in_force if its_kind == kind}

    @cached_property
    def regions(self) -> list[str]:
        named = {when.region for when in self.price if when.region} | self._ruled("region")
        return sorted(named | {"us", "eu"} if "regional" in named else named)

    def lines(self, region: str = "") -> list[Line]:
        """The standard tier's come first. There are none for a region that has no price."""
        if region in self._lines:
            return self._lines[region]
        tiers = {when.tier for when in self.price} | self._ruled("tier")
        if self.rules.holds("fast_is_priority") and tiers & {"fast", "priority"}:
            tiers |= {"fast", "priority"}
        # A unit price that depends on an option has no one rate.
        has_options = any(when.options for when in self.price)
        price = narrowed("", self.price, ())[0] if has_options else self.price
        lines: list[Line] = []
        for tier in sorted(tiers):
            try:
                offer = Offer(
                    _NOBODY, self.row, price, tier or "standard", region, self.rules, (), ()
                )
            except UnknownRate:
                continue
            if all(note.code != "region_unpriced" for note in offer.usual.notes):
                for above, up_to, windows, quote in offer.every_quote():
                    lines.append(Line(tier, above, up_to, windows, quote, itemized(quote, _EMPTY)))
        return self._lines.setdefault(region, lines)


class EffectivePrices:
    """Thousands of rows have the same price and rules as another, and share its lines."""

    def __init__(self, feed: Feed) -> None:
        self.feed = feed
        self._shared: dict[tuple[object, ...], EffectivePrice] = {}
        self.spans = cache(self._spans)

    def _spans(self, row_id: str, *more: Day) -> list[tuple[Day, Day, EffectivePrice]]:
        """Cut time wherever the price or a rule changes, or will. An open end is the empty text."""
        feed, row = self.feed, self.feed.rows[row_id]
        sets = rule_sets(feed, row_id, row)
        rules = (rule for one in sets.values() for rule in one["rules"])
        edges = {day for rule in rules for day in (rule.get("from"), rule.get("until")) if day}
        first = feed.header.get("pin", {}).get("since", {}).get(row_id, "")
        days = {first, *more, *edges}
        days |= {period["from"] or "" for period in feed.periods(row_id)[1:]}
        days |= {max(due["from"], feed.header["date"]) for due in row.get("scheduled", ())}
        traits = (row.get("kind"), row.get("base_region"), *sets)
        found = []
        for start, until in pairwise([*sorted(day for day in days if day >= first), ""]):
            period, *_, due = in_force(feed, row_id, row, start)
            priced = price_to_json(announced(row, due)[0]) if due else period or row
            era = sum(edge <= start for edge in edges)
            key = (*priced["rates"].items(), str(priced.get("variants")), era, *traits)
            if key not in self._shared:
                in_span = Rules(list(sets.values()), start)
                self._shared[key] = EffectivePrice(row, price_from_json(priced), in_span)
            found.append((start, until, self._shared[key]))
        return found
