"""A table of prices that a program holds."""

import os
from _thread import allocate_lock  # `threading` would slow the import for the same lock.
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from time import time
from typing import Any

from ratecard.billing.cost import Cost, lines_of
from ratecard.billing.explain import Explanation
from ratecard.billing.offer import Offer
from ratecard.billing.pricer import Alias, Pricer
from ratecard.billing.quote import EXACT, Quote, exact_sum
from ratecard.errors import FeedError, UnknownModel, UnknownRate
from ratecard.feeds.bundled import bundled_feed
from ratecard.feeds.feed import Feed, History, Rows
from ratecard.feeds.staleness import is_stale, stale_from, warn_once
from ratecard.model.price import Json
from ratecard.model.row import Day, Header, Period
from ratecard.model.times import Moment, read_moment
from ratecard.usage.counts import Counts, Usage, meters, to_usage
from ratecard.usage.normalize import read_counts

Location = str | os.PathLike[str]
Amount = str | int | float | Decimal

TIMEOUT = 30.0
MAX_BYTES = 64 * 1024 * 1024
# A refresh must keep this many rows in a hundred. Rows retire but are never removed.
_KEPT_PERCENT = 80
_divide = EXACT.divide


class PriceTable:
    """Prices from one feed: the bundled snapshot, unless made by `PriceTable.load`.

    Safe to share between threads: each call sees one whole feed.
    """

    def __init__(self) -> None:
        self._loaded: Pricer | None = None
        self._stale_from = 0.0
        self._lock = allocate_lock()

    @classmethod
    def load(
        cls, source: Location, *, timeout: float = TIMEOUT, max_bytes: int = MAX_BYTES
    ) -> "PriceTable":
        """Read a feed from a file or an HTTP(S) URL, or raise FeedError."""
        table = cls()
        table._load(source, timeout, max_bytes)
        return table

    def _load(self, source: Location, timeout: float, max_bytes: int) -> None:
        from ratecard.feeds.files import read_feed

        feed = read_feed(source, timeout, max_bytes)
        with self._lock:
            self._use(feed)

    def _use(self, feed: Feed) -> Pricer:
        old = self._loaded
        self._stale_from = stale_from(feed.header["date"])
        self._loaded = Pricer(feed, old.own if old else {}, old.aliases if old else {})
        return self._loaded

    @property
    def _pricer(self) -> Pricer:
        if self._loaded:
            return self._loaded
        with self._lock:
            return self._loaded or self._use(bundled_feed())

    @property
    def header(self) -> Header:
        """The feed's top-level fields, without `models` and `history`."""
        return self._pricer.feed.header

    @property
    def rows(self) -> Rows:
        """The feed's rows by id, as published. Do not change them."""
        return self._pricer.feed.rows

    @property
    def history(self) -> History:
        """The periods by row id, as published; empty if the feed has none."""
        return self._pricer.feed.history

    @property
    def unit_rows(self) -> Rows:
        """The rows priced by the image, second, character, page or query; empty if it has none."""
        return self._pricer.feed.unit_rows

    @property
    def unit_history(self) -> History:
        return self._pricer.feed.unit_history

    @property
    def fact_rows(self) -> Mapping[str, Json]:
        """The facts by row id, as published; empty if the feed has none."""
        return self._pricer.feed.fact_rows

    @property
    def feed(self) -> Feed:
        """The whole feed, for Ratecard's own commands. It is no stable interface."""
        return self._pricer.feed

    def periods(self, row_id: str) -> list[Period]:
        """Give one row's periods, oldest first; none if the feed has no history for it."""
        return self._pricer.feed.periods(row_id)

    @property
    def date(self) -> Day:
        return str(self.header["date"])

    @property
    def is_stale(self) -> bool:
        return is_stale(self.date)

    def resolve(self, model: str, *, seller: str | None = None) -> str:
        """Give the id of the row that prices `model`, or raise UnknownModel."""
        return self._pricer.match(model, seller).row_id

    def quote(
        self,
        model: str,
        *,
        seller: str | None = None,
        tier: str | None = None,
        region: str | None = None,
        prompt_tokens: int = 0,
        at: Moment | None = None,
    ) -> Quote:
        """Give the rates that a call under these conditions would pay."""
        day, moment = (None, None) if at is None else read_moment(at)
        offer = self._offer(model, seller, tier, region, None, None, day)
        return offer.quote(prompt_tokens, moment)

    def _offer(self, *key: Any) -> Offer:
        pricer = self._pricer
        if time() >= self._stale_from:
            self._stale_from = float("inf")
            warn_once(pricer.feed.header["date"])
        return pricer.offer(key)

    def cost(
        self,
        model: str,
        usage: object,
        *,
        seller: str | None = None,
        tier: str | None = None,
        region: str | None = None,
        at: Moment | None = None,
        strict: bool = False,
    ) -> Cost:
        """Price one call. `usage` is a provider's usage or whole response, or a `Usage`."""
        counts = read_counts(usage)
        prompt, output, read, written, reasoning, its_tier, its_region, rare = counts
        day, moment = (None, None) if at is None else read_moment(at)
        key = (model, seller, tier, region, its_tier, its_region, day)
        try:
            offer = self._loaded.offers[key]  # type: ignore[union-attr]
        except (KeyError, TypeError, AttributeError):
            offer = None
        if offer is None or time() >= self._stale_from:
            offer = self._offer(*key)
        size = prompt + written
        quote = offer.usual if size <= offer.usual_up_to else offer.quote(size, moment)
        if rare is None and (whole := quote._whole):
            per_input, per_output, per_read, per_write, per_reasoning, divisor = whole
            units = (prompt - read) * per_input + (output - reasoning) * per_output
            units += read * per_read + written * per_write + reasoning * per_reasoning
            cost = Cost(_divide(units, divisor), quote, counts)
        elif rare and "passes" in rare:
            cost = self._cost_of_passes(key, counts, moment)
        else:
            cost = _itemized(quote, counts)
        if strict and cost.assumptions:
            raise UnknownRate(f"strict pricing of {cost.row_id}: {'. '.join(cost.assumptions)}")
        return cost

    def _cost_of_passes(self, key: tuple[Any, ...], counts: Counts, at: datetime | None) -> Cost:
        """Each pass is a request of its own, with its own prompt size and perhaps its own model."""
        usage = to_usage(counts)
        main = self._offer(*key)
        parts = []
        for model, step in (*usage.passes, (None, Usage(web_searches=usage.web_searches))):
            seller = main.usual.provenance.seller
            offer = self._offer(model, seller, *key[2:]) if model and model != key[0] else main
            parts.append(_itemized(offer.quote(step.prompt_tokens, at), read_counts(step)))
        total = exact_sum(part.total for part in parts)
        return Cost(total, parts[-1].quote, counts, tuple(parts))

    def explain(self, model: str, *, seller: str | None = None) -> Explanation:
        """Say where a model's price came from."""
        pricer = self._pricer
        row_id, row, _, _ = pricer.match(model, seller)
        return Explanation(model, row_id, row, pricer.feed.header)

    def refresh(
        self, url: Location | None = None, *, timeout: float = TIMEOUT, max_bytes: int = MAX_BYTES
    ) -> None:
        """Move to a newer feed, in memory. On FeedError the table stays as it was."""
        from ratecard.feeds.files import read_feed

        kept = f"The table of {self.date} is kept"
        if not (url := url or self.header.get("url")):
            raise FeedError(f"this table names no URL of its own, so pass one to refresh. {kept}")
        try:
            feed = read_feed(url, timeout, max_bytes)
        except FeedError as error:
            raise FeedError(f"{error}. {kept}") from error
        with self._lock:
            if feed.header["date"] < self.date:
                raise FeedError(f"{url} is older, from {feed.header['date']}. {kept}")
            had = self.header.get("rows") or len(self.rows)
            if len(feed.rows) * 100 < had * _KEPT_PERCENT:
                raise FeedError(f"{url} has shrunk from {had:,} rows to {len(feed.rows):,}. {kept}")
            self._use(feed)

    def save(self, path: Location) -> None:
        """Write the feed and its history as one file, without registered prices and aliases."""
        from ratecard.feeds.files import write_feed

        write_feed(self._pricer.feed, path)

    def register_model_price(
        self,
        model: str,
        *,
        input: Amount,
        output: Amount | None = None,
        variants: Sequence[Json] = (),
        **rates: Amount,
    ) -> None:
        """Set a price, in USD per million tokens, that outranks every feed on every date."""
        from ratecard.billing.custom_prices import own_row

        given = {"input": input, **({} if output is None else {"output": output}), **rates}
        try:
            listed = self._pricer.match(model, None).row
        except UnknownModel:
            listed = None
        row = own_row(model, given, variants, listed)
        with self._lock:
            old = self._pricer
            self._loaded = Pricer(old.feed, {**old.own, model: row}, old.aliases)

    def register_alias(
        self, name: str, model: str, *, seller: str | None = None, region: str | None = None
    ) -> None:
        """Price `name`, such as a deployment's, as `model`."""
        target = self._pricer.aliases.get(model)
        alias = Alias(model, seller, region)
        if target:
            alias = Alias(target.model, seller or target.seller, region or target.region)
        self.resolve(alias.model, seller=alias.seller)
        with self._lock:
            old = self._pricer
            self._loaded = Pricer(old.feed, old.own, {**old.aliases, name: alias})


def _itemized(quote: Quote, counts: Counts) -> Cost:
    return Cost(exact_sum(line.amount for line in lines_of(quote, meters(counts))), quote, counts)
