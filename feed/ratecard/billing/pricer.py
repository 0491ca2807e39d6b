"""A feed with the user's own prices and aliases laid over it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple, cast

from ratecard.billing.notes import row_remarks
from ratecard.billing.offer import Offer
from ratecard.billing.past import InForce, announced, in_force, provenance_of
from ratecard.billing.rules import Rules, rule_sets
from ratecard.billing.tiers import billed_tier, label
from ratecard.errors import UnknownModel
from ratecard.feedfile.feed import Feed
from ratecard.model.note import Note
from ratecard.model.price import price_from_json
from ratecard.model.row import Day, Row
from ratecard.usage.values import shown

_MAX_REMEMBERED = 20_000
# No model is taken to hold less, since the facts may leave out a longer window that is in beta.
LONGEST_USUAL = 1_050_000
_NO_REGION = ("", "not_available")
_IN_REGION = Note(
    "region_assumed",
    "the global price is used, but Bedrock runs an id with no profile in one region, "
    "which costs more: give the region",
)


class Alias(NamedTuple):
    model: str
    seller: str | None
    region: str | None


class Match(NamedTuple):
    row_id: str
    row: Row
    region: str = ""
    tier: str = ""
    by_unit: bool = False  # the row is one of the unit prices


# Model, seller, tier and region as asked; tier and region as reported; the day.
OfferKey = tuple[str, str | None, str | None, str | None, str | None, str | None, Day | None]
Options = tuple[tuple[str, str], ...]


class Pricer:
    """Never changed once made, apart from its caches, so that threads need no lock to read it."""

    def __init__(
        self, feed: Feed, own: Mapping[str, Row], aliases: Mapping[str, Alias], today: Day
    ) -> None:
        self.feed = feed
        self.own = own
        self.aliases = aliases
        self._own: dict[bool, dict[str, Row]] = {False: {}, True: {}}  # by `Match.by_unit`
        for name, row in own.items():
            self._own["input" not in row["rates"]][name] = row
        self._today = max(today, feed.header["date"])  # A clock may be slow.
        self._found = lru_cache(_MAX_REMEMBERED)(self._find)
        self._offer_for = lru_cache(_MAX_REMEMBERED)(self._offer)
        # Days of one period share an offer, so a year's log needs few.
        self._shared: dict[object, Offer] = {}

    def find(self, model: str, seller: str | None, by_unit: bool) -> Match | UnknownModel:
        """Look among the prices by the unit, or among those by the token."""
        if not isinstance(model, str) or not model.strip():
            return UnknownModel(f"the model must be a name, not {shown(model)}")
        return self._found(model, label(seller, "seller"), by_unit)

    def either(self, model: str, seller: str | None) -> Match | None:
        """Give the row by the token, or else the row by the unit."""
        found = (self.find(model, seller, by_unit) for by_unit in (False, True))
        return next((match for match in found if isinstance(match, Match)), None)

    def match(self, model: str, seller: str | None) -> Match:
        if match := self.either(model, seller):
            return match
        raise cast(UnknownModel, self.find(model, seller, False)).fresh()

    def _find(self, model: str, seller: str, by_unit: bool) -> Match | UnknownModel:
        feed, own = self.feed.units if by_unit else self.feed, self._own[by_unit]
        region = ""
        if model not in own and (alias := self.aliases.get(model)):
            model, region = alias.model, label(alias.region, "region")
            seller = label(alias.seller, "seller") or ("" if "/" in model else seller)
        if (row := own.get(model) or feed.rows.get(model)) and seller in ("", row["seller"]):
            return Match(model, row, region, "", by_unit)
        others = self.feed.rows if by_unit else self.feed.unit_rows
        if not seller and "/" not in model and model in others:
            return UnknownModel(f"{model} is billed in another way")
        from ratecard.billing.resolve import resolve

        try:
            row_id, wire = resolve(feed, own, model, seller, others.__contains__)
        except UnknownModel as error:
            return error.with_traceback(None)
        row = own.get(row_id) or feed.rows[row_id]
        return Match(row_id, row, region or wire.region, wire.tier, by_unit)

    def fact_row(self, model: str, match: Match) -> Any:
        """A dated snapshot can end before its row does, and then has facts of its own."""
        facts, line = self.feed.fact_rows, match.row_id
        if model != line and "aliases" in match.row:
            from ratecard.identity.fact_ids import fact_id
            from ratecard.identity.logged_ids import parse_logged_id

            name = alias.model if (alias := self.aliases.get(model)) else model
            line = fact_id(line, match.row, parse_logged_id(name, "").spelled, facts)
        return facts.get(line) or {}

    def is_too_long(self, row_id: str, size: int) -> bool:
        """Tell whether a prompt is longer than the model takes, and so is a sum of prompts."""
        facts = self.feed.fact_rows.get(row_id, {}) if size > LONGEST_USUAL else {}
        return bool(size > max(LONGEST_USUAL, facts.get("context_tokens", 0)))

    def offer(self, key: OfferKey, options: Options | None = None) -> Offer:
        """With `options`, even empty ones, give the unit price of a model that has both kinds."""
        try:
            return self._offer_for(key, options)
        except TypeError:  # What cannot be hashed is refused there, by name.
            return self._offer(key, options)

    def _offer(self, key: OfferKey, options: Options | None) -> Offer:
        model, seller, asked_tier, asked_region, reported_tier, reported_region, day = key
        found = None if options is None else self.find(model, seller, True)
        # Asking a unit price for a token rate gives the error that says how it is billed.
        match = found if isinstance(found, Match) else self.match(model, seller)
        row_id, row, id_region, id_tier, by_unit = match
        tier, remarks = billed_tier(label(asked_tier, "tier") or id_tier, reported_tier)
        regions = (label(reported_region, "region"), label(asked_region, "region"), id_region)
        if row["seller"] != "anthropic":  # A cloud's endpoint decides, whatever inference_geo says.
            regions = (*regions[1:], regions[0])
        region = next((name for name in regions if name not in _NO_REGION), "")
        feed, own = self.feed.units if by_unit else self.feed, self._own[by_unit]
        header, on = feed.header, day or max(self._today, feed.header["date"])
        period, assumptions, near, due = (
            InForce() if row_id in own else in_force(feed, row_id, row, on)
        )
        remarks += near + (self._ended(model, match, day) if day else ())
        rules = Rules(list(rule_sets(feed, row_id, row).values()), on)
        if not region and _is_in_region(model, row):
            assumptions += (_IN_REGION,)
        when = (period and period["from"], not period, *map(id, rules.in_force.values()))
        shared = (row_id, by_unit, tier, region, when, remarks, assumptions)
        if not options and (offer := self._shared.get(shared)):
            return offer
        remarks += row_remarks(row_id, row, header, is_past=bool(period))
        price, moved = announced(row, due) if due else (price_from_json(period or row), frozenset())
        unsettled = None
        if by_unit:
            from ratecard.billing.options import narrowed

            price, unsettled = narrowed(row_id, price, options or ())
        origin = provenance_of(header, row_id, row, period, due)
        offer = Offer(
            origin, row, price, tier, region, rules, remarks, assumptions, unsettled, moved
        )
        # Options, such as a video's length, have no end of values.
        return offer if options else self._shared.setdefault(shared, offer)

    def _ended(self, model: str, match: Match, day: Day) -> tuple[Note, ...]:
        facts = self.fact_row(model, match)
        if facts.get("shutdown_on", "9999") > day:
            return ()
        routed = f"; calls are routed to {facts['routed_to']}" if "routed_to" in facts else ""
        text = f"{model:.200} was shut down on {facts['shutdown_on']}, before this call{routed}"
        return (Note("after_shutdown", text),)


def _is_in_region(model: str, row: Row) -> bool:
    """Tell a Bedrock id such as `anthropic.claude-…` on a row whose regions cost more."""
    is_bedrocks = row["seller"] == "bedrock" and re.search(r"[a-z]\.[a-z]", model) is not None
    regional = (one for one in row.get("variants", ()) if one.get("region") == "regional")
    usual = row["rates"].get("input")
    return is_bedrocks and any(
        one.keys().isdisjoint(("tier", "above_tokens")) and one["rates"].get("input") != usual
        for one in regional
    )
