"""pydantic's genai-prices (v2): USD per million tokens; the one aggregator with start dates."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, time
from functools import partial
from typing import Any

from pydantic import BaseModel

from ratecard.identity import identify, lab_of, seller_name
from ratecard.model.money import ONE, THOUSANDTH, scaled
from ratecard.model.observation import AsOf, Dated, Finding, Observation, Skipped, SourceInfo
from ratecard.model.price import BASE, Price, When
from ratecard.model.row import Day
from ratecard_sources.common import weekly_hours
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import Amount, at, read_json, text_field
from ratecard_sources.common.kinds import kind_by_name, out_of_scope
from ratecard_sources.common.links import cited_page
from ratecard_sources.common.model_list import Listing
from ratecard_sources.common.source import Capture, Source
from ratecard_sources.common.tables import tables_beside
from ratecard_sources.common.units import options, put, threshold, unit_kind, with_default
from ratecard_sources.genai_prices import comments

_ANNOTATED = "input_annotated_document_kpages"
_RATES: dict[str, str] = tables_beside(__file__, "rates.toml")
_NOT_CARRIED = {"input_text_messages_kcount"}
_TIER_CONDITIONS = ("processing", "service_tier", "speed")


class _Step(BaseModel):
    start: int
    price: Amount


class _Tiered(BaseModel):
    base: Amount
    tiers: list[_Step]


class _Constraint(BaseModel, extra="forbid", frozen=True):
    start_date: date | None = None
    start_time: time | None = None
    end_time: time | None = None


class _Entry(BaseModel):
    prices: dict[str, Amount | _Tiered]
    constraint: _Constraint = _Constraint()

    @property
    def start(self) -> Day:
        """The first day, or the empty text, which sorts before every day."""
        return self.constraint.start_date.isoformat() if self.constraint.start_date else ""


class _Variant(_Entry):
    when: dict[str, str]


class _Model(BaseModel):
    id: str
    price_comments: str = ""
    prices: list[_Entry]
    price_variants: tuple[_Variant, ...] = ()

    def unread(self) -> set[str]:
        fields = {field for entry in self.prices for field in entry.prices}
        conditions = {condition for variant in self.price_variants for condition in variant.when}
        return (fields - _RATES.keys() - _NOT_CARRIED) | conditions.difference(_TIER_CONDITIONS)


class _Provider(BaseModel):
    id: str
    price_comments: str = ""
    pricing_urls: list[Any] | None = None
    models: list[Any]


def parse(capture: Capture) -> Iterator[Finding]:
    for place, entry in enumerate(read_json(capture.body, list[Any])):
        yield from Listing("", "", entry, f"provider {place}").read(_read_provider, capture.day)


def _read_provider(entry: Listing, day: Day) -> Iterator[Finding]:
    provider = _Provider.model_validate(entry.fields)
    names = [text_field(raw, "id") for raw in provider.models]
    taken = {_model_of(provider.id, name) for name in names}
    for name, raw in zip(names, provider.models, strict=True):
        row = Listing(_seller(provider.id, name), name, raw, f"{provider.id}/{name}")
        for found in row.read(_read, provider, day):
            yield found
            if isinstance(found, Observation):
                yield from _priced_alike(found, provider.id, _exact_ids(raw), taken)


def _model_of(provider: str, name: str) -> tuple[str, str]:
    seller = _seller(provider, name)
    return seller, identify(seller, name).model


def _priced_alike(
    found: Observation, provider: str, ids: list[str], taken: set[tuple[str, str]]
) -> Iterator[Observation]:
    """Give an entry's price to the other models that it matches, unless they have their own.

    Many of these ids are guesses, such as every model with `-fast`, so they add no row.
    """
    for name in ids:
        seller, _ = model = _model_of(provider, name)
        if seller == found.seller and model not in taken:
            taken.add(model)
            alike = replace(found, name=name, aliases=(), rows=0, by_title=True)
            if name.endswith("-latest"):  # it stood for another model in the past
                alike = replace(alike, as_of=None, past=(), reason="", reason_url="")
            yield alike


def _seller(provider: str, name: str) -> str:
    """`google` mixes the Gemini API with what only Vertex sells."""
    if provider == "google" and (name.endswith("-maas") or lab_of(name) != "google"):
        return "vertex"
    return "perplexity-agent" if provider == "perplexity" and "/" in name else seller_name(provider)


def _read(row: Listing, provider: _Provider, day: Day) -> Iterator[Finding]:
    seller, name, raw, key = row
    if isinstance(at(raw, "prices"), dict):
        raw = {**raw, "prices": [{"prices": raw["prices"]}]}
    model = _Model.model_validate(raw)
    periods = _with_windows(_periods(model, day), model, day)
    begun = [period for period in periods if (period.start or "") <= day]
    start, price = begun[-1] if begun else (None, {})
    kind, comment = unit_kind(price) or kind_by_name(name), model.price_comments
    if name.endswith("-"):
        yield Skipped(key, "a pattern, not a model")
    elif seller != "openrouter" and comments.is_gateways_price(key, comment):
        yield Skipped(key, "a gateway's price filed under the lab")
    elif comments.CONVERTED.search(provider.price_comments + comment):
        yield Skipped(key, "not priced in USD")
    elif not unit_kind(price) and (no_tokens := out_of_scope(price, kind)):
        yield Skipped(key, no_tokens)
        yield from row.unread(model.unread())
    else:
        found = row.observation(price, kind)
        found.past, found.scheduled = tuple(begun[:-1]), tuple(periods[len(begun) :])
        if start:
            found.reason, link = comments.why_changed(comment, start)
            found.as_of, found.reason_url = AsOf(start, "effective"), cited_page(link)
        own = identify(seller, name).model
        found.aliases = tuple(one for one in _exact_ids(raw) if identify(seller, one).model == own)
        found.rank = int(seller == "openrouter" and "/" not in name)  # an older label, not its id
        pages = filter(None, map(cited_page, provider.pricing_urls or ()))
        found.cites = next((u for u in pages if seller != "vertex" or "cloud.google" in u), "")
        yield found
        routed = _id_of(comments.routed_to(comment, name, day), provider)
        yield from row.facts("genai-prices", routed_to=routed)
        yield from row.unread(model.unread())


def _id_of(title: str, provider: _Provider) -> str:
    """Find the one model that a comment means by `V4.1 Flash`."""
    words = title.lower().replace("-", " ").split()
    named = [
        text_field(model, "id")
        for model in (provider.models if words else ())
        if text_field(model, "name").lower().replace("-", " ").split()[-len(words) :] == words
    ]
    return named[0] if len(named) == 1 else ""


def _periods(model: _Model, day: Day) -> list[Dated]:
    # Of two entries with one start, the source lets the last win.
    entries = {e.start: e for e in model.prices if not e.constraint.start_time}
    starts = sorted(entries)
    periods = []
    for start, end in zip(starts, [*starts[1:], "9999"], strict=False):
        price = _price(entries[start])
        # A variant's date is often just the day it was checked, so it holds for its whole period.
        for variant in sorted(model.price_variants, key=lambda variant: variant.start):
            dated_here = start <= variant.start < end and variant.start <= max(day, start)
            holds = dated_here or (not variant.start and start <= day < end)
            if holds and (tier := _tier(variant)):
                price = {w: r for w, r in price.items() if w.tier != tier} | _price(variant, tier)
        periods.append(Dated(start or None, price))
    return periods


def _tier(variant: _Variant) -> str:
    tiers = [tier for condition, tier in variant.when.items() if condition in _TIER_CONDITIONS]
    return tiers[0] if len(tiers) == len(variant.when) == 1 and tiers[0] != "default" else ""


def _price(entry: _Entry, tier: str = "") -> Price:
    price: Price = {}
    for field, value in entry.prices.items():
        if field in _RATES:
            factor = THOUSANDTH if field.endswith(("_kcount", "_kpages")) else ONE
            chosen = options(annotated=True).options if field == _ANNOTATED else ()
            base, steps = (value.base, value.tiers) if isinstance(value, _Tiered) else (value, [])
            for start, amount in [(0, base), *((step.start, step.price) for step in steps)]:
                when = When(tier=tier, above_tokens=threshold(start), options=chosen)
                put(price, when, {_RATES[field]: scaled(amount, factor)})
    return with_default(price, "annotated", "false") if _ANNOTATED in entry.prices else price


def _with_windows(periods: list[Dated], model: _Model, day: Day) -> list[Dated]:
    """Make the peak price the base and the rest of the day a variant, as other sources do.

    Windows carry no date, and their rates are today's. Other periods list their off-peak rates
    only, so their peak is the same multiple. Without one multiple, they are left out.
    """
    windowed = [entry for entry in model.prices if entry.constraint.start_time]
    begun = [period for period in periods if (period.start or "") <= day]
    if not (windowed and begun):
        return periods
    inside, minutes = _price(windowed[0]), 0
    for entry in windowed:
        start, end = entry.constraint.start_time, entry.constraint.end_time
        if not (start and end) or start.utcoffset() or end.utcoffset() or _price(entry) != inside:
            raise ValueError("daily windows must be in UTC, have both ends and share one price")
        minutes |= weekly_hours.of_spans([f"{start:%H:%M}-{end:%H:%M}"])
    ours, theirs = begun[-1].price.get(BASE, {}), inside.get(BASE, {})
    factors = {theirs.get(name, rate) / rate for name, rate in ours.items() if rate}

    def with_hours(period: Dated) -> Iterator[Dated]:
        price, other, hours = period.price, inside, minutes
        if period is not begun[-1]:
            if not period.start and comments.FLAT_AT_FIRST.search(model.price_comments):
                yield period
                return
            if len(factors) != 1:
                return
            other = {w: {n: scaled(r, *factors) for n, r in price[w].items()} for w in price}
        if theirs.get("input", 0) > ours.get("input", 0):
            price, other, hours = other, price, minutes ^ weekly_hours.WHOLE_WEEK
        windows = weekly_hours.windows(hours)
        timed = {when._replace(windows=windows): rates for when, rates in other.items() if windows}
        yield Dated(period.start, price | timed)

    return [timed for period in periods for timed in with_hours(period)]


def _exact_ids(raw: dict[str, Any]) -> list[str]:
    """List the ids that an entry matches by `equals`. A `:batch` id is a tier, not a name."""
    clauses = at(raw, "match", "or")
    ids = (text_field(one, "equals") for one in (clauses if isinstance(clauses, list) else ()))
    return [name for name in ids if name and not name.endswith(":batch")]


_URL = "https://raw.githubusercontent.com/pydantic/genai-prices/main/prices/new_data/v2/data.json"
_INFO = SourceInfo("genai-prices", "aggregator", _URL, "MIT", precedence=2)
SOURCE = Source(_INFO, parse, entries=partial(json_entries, "*/models/*"))
