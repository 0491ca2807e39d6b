"""A table of prices that a program holds."""

import os
from _thread import allocate_lock  # `threading` would slow the import for the same lock.
from collections.abc import Mapping, Sequence
from decimal import Decimal
from time import time
from typing import TYPE_CHECKING

from ratecard.billing.bill import bill
from ratecard.billing.cost import Cost
from ratecard.billing.pricer import Alias, Pricer
from ratecard.billing.quote import Quote
from ratecard.errors import FeedError
from ratecard.feedfile.bundled import bundled_feed
from ratecard.feedfile.feed import Feed, History, Rows
from ratecard.feedfile.staleness import is_stale, warn_once
from ratecard.model.price import Json
from ratecard.model.row import Day, Header, Period
from ratecard.model.times import Moment, days_after, read_moment, today
from ratecard.usage.normalize import normalize_usage

if TYPE_CHECKING:
    from ratecard.billing.explain import Explanation
    from ratecard.model.facts import Facts

Location = str | os.PathLike[str]
Amount = str | int | float | Decimal

TIMEOUT = 30.0
MAX_BYTES = 64 * 1024 * 1024
# A refresh must keep this many rows in a hundred. Rows retire but are never removed.
_KEPT_PERCENT = 80
_DAY = 86_400


class PriceTable:
    """Prices from one feed: the bundled snapshot, unless made by `PriceTable.load`.

    Safe to share between threads: each call sees one whole feed.
    """

    def __init__(self) -> None:
        self._loaded: Pricer | None = None
        self._checked_at = self._midnight = 0.0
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
        from ratecard.feedfile.files import read_feed

        feed = read_feed(source, timeout, max_bytes)
        with self._lock:
            self._use(feed)

    def _use(self, feed: Feed) -> Pricer:
        old = self._loaded
        self._midnight = 0.0
        self._loaded = Pricer(feed, old.own if old else {}, old.aliases if old else {}, today())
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
        options: Mapping[str, object] | None = None,
    ) -> Quote:
        """Give the rates that a call under these conditions would pay."""
        day, moment = (None, None) if at is None else read_moment(at)
        pricer, key = self._current(), (model, seller, tier, region, None, None, day)
        if not pricer.match(model, seller).by_unit:
            return pricer.offer(key).quote(prompt_tokens, moment)
        from ratecard.billing.options import read_options

        return pricer.offer(key, read_options(options or {})).usual

    def _current(self) -> Pricer:
        """Give the pricer for today, with a warning the first time that its feed is stale."""
        if self._loaded and self._checked_at <= time() < self._midnight:
            return self._loaded
        feed, now = self._pricer.feed, time()
        with self._lock:
            pricer = self._use(self._loaded.feed if self._loaded else feed)
            self._checked_at, self._midnight = now, now - now % _DAY + _DAY
        if is_stale(pricer.feed.header["date"]):
            warn_once(pricer.feed.header["date"])
        return pricer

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
        estimate: bool = False,
        options: Mapping[str, object] | None = None,
    ) -> Cost:
        """Price one call. `usage` is a provider's usage or whole response, or a `Usage`.

        Raises IncompleteCost if something billable is left out, unless `estimate` is set.
        """
        used = normalize_usage(usage, model)
        day, moment = (None, None) if at is None else read_moment(at)
        key = (model, seller, tier, region, used.tier, used.region, day)
        cost = bill(self._current(), key, used, moment, options)
        return cost.checked(strict, estimate) if strict or cost.missing else cost

    def explain(self, model: str, *, seller: str | None = None) -> "Explanation":
        """Say where a model's price came from."""
        from ratecard.billing.explain import Explanation

        pricer = self._pricer
        match = pricer.match(model, seller)
        return Explanation(model, match.row_id, match.row, pricer.feed)

    def facts(self, model: str, *, seller: str | None = None) -> "Facts":
        """Give a model's limits, capabilities and end of life. Each is None where unknown."""
        from ratecard.model.facts import Facts

        match = self._pricer.match(model, seller)
        return Facts.from_row(match.row_id, self._pricer.fact_row(model, match))

    def refresh(
        self, url: Location | None = None, *, timeout: float = TIMEOUT, max_bytes: int = MAX_BYTES
    ) -> None:
        """Move to a newer feed, in memory. On FeedError the table stays as it was."""
        from ratecard.feedfile.files import read_feed
        from ratecard.feedfile.places import shown

        kept = f"The table of {self.date} is kept"
        if not (url := url or self.header.get("url")):
            raise FeedError(f"this table names no URL of its own, so pass one to refresh. {kept}")
        try:
            feed = read_feed(url, timeout, max_bytes)
        except FeedError as error:
            raise FeedError(f"{error}. {kept}") from error
        name = shown(os.fspath(url))
        # A day's grace allows for a clock that is slow.
        if feed.header["date"] > days_after(today(), 1):
            raise FeedError(f"{name} is dated in the future, {feed.header['date']}. {kept}")
        old = self._pricer.feed
        feed = feed.with_missing_from(old)
        with self._lock:
            if feed.header["date"] < self.date:
                raise FeedError(f"{name} is older, from {feed.header['date']}. {kept}")
            had = self.header.get("rows") or len(self.rows)
            if len(feed.rows) * 100 < had * _KEPT_PERCENT:
                raise FeedError(
                    f"{name} has shrunk from {had:,} rows to {len(feed.rows):,}. {kept}"
                )
            self._use(feed)

    def save(self, path: Location) -> None:
        """Write the feed and its history as one file, without registered prices and aliases."""
        from ratecard.feedfile.files import write_feed

        write_feed(self._pricer.feed, path)

    def register_model_price(
        self,
        model: str,
        *,
        input: Amount | None = None,
        output: Amount | None = None,
        variants: Sequence[Json] = (),
        **rates: Amount,
    ) -> None:
        """Set a price, by the million tokens or by the unit, that outranks any feed on any date."""
        from ratecard.billing.custom_prices import own_row

        named = {"input": input, "output": output, **rates}
        given = {name: rate for name, rate in named.items() if rate is not None}
        listed = self._pricer.either(model, None)
        row = own_row(model, given, variants, listed.row if listed else None)
        with self._lock:
            old = self._pricer
            self._loaded = Pricer(old.feed, {**old.own, model: row}, old.aliases, today())

    def register_alias(
        self, name: str, model: str, *, seller: str | None = None, region: str | None = None
    ) -> None:
        """Price `name`, such as a deployment's, as `model`."""
        target = self._pricer.aliases.get(model) or Alias(model, seller, region)
        alias = Alias(target.model, seller or target.seller, region or target.region)
        self.resolve(alias.model, seller=alias.seller)
        with self._lock:
            old = self._pricer
            self._loaded = Pricer(old.feed, old.own, {**old.aliases, name: alias}, today())
