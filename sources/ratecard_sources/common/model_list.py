"""A list of models in JSON: its rows, and the steps that sellers' `/v1/models` lists share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, NamedTuple, cast

from pydantic import AliasPath, BaseModel, Field, TypeAdapter

from ratecard.model.compare import PAIR
from ratecard.model.money import ONE, scaled
from ratecard.model.observation import (
    Finding,
    ModelFacts,
    ModelKind,
    Observation,
    Problem,
    Remark,
    Skipped,
    SourceError,
    SourceInfo,
    StatedFacts,
)
from ratecard.model.price import BASE, Price, Rates
from ratecard.model.rates import UNIT_RATES
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import (
    AMOUNTS,
    Fields,
    checked,
    describe,
    read_json,
    text_field,
)
from ratecard_sources.common.kinds import kind_by_name, out_of_scope
from ratecard_sources.common.listed_facts import facts_in
from ratecard_sources.common.source import NO_LICENSE, Capture, Source

# OpenRouter's names, which several lists have taken over.
USUAL_RATES = {
    "prompt": "input",
    "completion": "output",
    "input_cache_read": "cache_read",
    "input_cache_write": "cache_write",
}
_PRICE_WORDS = re.compile("pric|cost|discount|multiplier|surcharge", re.IGNORECASE)
_DISCOUNT: TypeAdapter[Decimal] = TypeAdapter(Annotated[Decimal, Field(ge=0, lt=1)])
_ZERO = re.compile(r"0\.?0*")


class _Page(BaseModel):
    data: list[Any]
    next_page: str | None = Field(None, validation_alias=AliasPath("links", "next"))
    has_more: bool | None = None


class Listing(NamedTuple):
    """One row of a list."""

    seller: str
    model: str
    fields: Any  # not validated yet
    key: str

    def read(self, reader: Callable[..., Iterable[Finding]], *more: Any) -> list[Finding]:
        """Run a reader on this row and `more`. A ValueError costs this row only."""
        try:
            return list(reader(self, *more))
        except ValueError as error:
            return [Problem(self.key, f"malformed: {describe(error)}")]

    def observation(self, price: Price, kind: ModelKind) -> Observation:
        free = self.model.lower().endswith((":free", "-free"))
        return Observation(self.seller, self.model, self.key, price, kind, free=free)

    def facts(self, source: str, **more: Any) -> Iterator[ModelFacts]:
        """Give the facts that the row states, with those of `more` that are not empty."""
        if known := facts_in(source, self.fields) | {n: more[n] for n in more if more[n]}:
            yield ModelFacts(self.seller, self.model, self.key, cast(StatedFacts, known))

    def unread(self, fields: Iterable[str]) -> Iterator[Remark]:
        if names := sorted(set(fields)):
            yield Remark(self.key, f"unread price fields: {', '.join(names)}")

    def object(self, *path: str) -> Fields:
        """Give a nested object, empty if it is absent. Any other value raises ValueError."""
        found: Fields = self.fields
        for name in path:
            found = checked(found.get(name) or {}, Fields)
        return found

    def discount(self, *path: str) -> Decimal:
        """Read the `discount` of the object at a path: a fraction of the list price."""
        return _DISCOUNT.validate_python(self.object(*path).get("discount") or 0)

    def priced(
        self,
        price: Price,
        unread: Iterable[str] = (),
        kind: ModelKind | None = None,
        *,
        free: bool = False,
        discounted: bool = False,
    ) -> Iterator[Finding]:
        """Give the row's price, after any discount. A zero is a rate that is not offered."""
        found = self.observation({}, kind := kind or kind_by_name(self.model))
        found.free, found.discounted = found.free or free, discounted
        offered = {when: {n: r for n, r in rates.items() if r} for when, rates in price.items()}
        by_the_unit = any(name in UNIT_RATES for rates in offered.values() for name in rates)
        if not by_the_unit and (reason := out_of_scope(price, kind)):
            yield Skipped(self.key, reason)
        else:
            # The gates decide whether a zero in the pair is free, a placeholder or half a price.
            pair = PAIR if found.free or kind == "chat" else ("input",)
            offered[BASE] |= {name: rate for name, rate in price[BASE].items() if name in pair}
            found.price = {when: rates for when, rates in offered.items() if rates}
            found.reason = "a discount off the list price" if discounted else ""
            yield found
        yield from self.unread(unread)


Reader = Callable[[Listing], Iterable[Finding]]


def catalog(
    name: str, url: str, read: Reader, *known: str, facts_as: str = "", gateway: bool = False
) -> Source:
    """Describe a list that states no licence.

    `known` names a row's fields, beside `pricing`, that look like a price and need no remark.
    """

    def parse(capture: Capture) -> Iterator[Finding]:
        for place, fields in enumerate(_rows(capture.body), 1):
            if not (model := text_field(fields, "id")):
                yield Problem(f"row {place}", "malformed: no id")
                continue
            row = Listing(name, model, fields, model)
            yield from row.read(read)
            if not model.endswith(":batch"):  # a tier of another row
                yield from row.facts(facts_as or name)
            yield from row.unread(other_prices(fields, *known))

    info = SourceInfo(name, "catalog", url, NO_LICENSE, gateway, sellers=(name,))
    entries = partial(json_entries, "data/*")
    return Source(info, parse, entries=entries, group="" if gateway else "sellers")


def _rows(body: bytes) -> list[Any]:
    if body.lstrip()[:1] == b"[":
        return read_json(body, list[Any])
    page = read_json(body, _Page)
    if page.has_more or page.next_page:
        raise SourceError("cut short: the list has a next page, and only the first is read")
    return page.data


def rates_in(fields: Fields, names: Mapping[str, str], factor: Decimal = ONE) -> Rates:
    """Rename the amounts that `names` knows, and scale them to the feed's unit."""
    given = {name: fields[name] for name in names if fields.get(name) is not None}
    return {names[n]: scaled(rate, factor) for n, rate in AMOUNTS.validate_python(given).items()}


def others_in(fields: Fields, *known: str) -> list[str]:
    """Name the fields that are not known and state something."""
    return [
        name
        for name, value in fields.items()
        if name not in known and value and not (isinstance(value, str) and _ZERO.fullmatch(value))
    ]


def other_prices(fields: Fields, *known: str) -> list[str]:
    """Name those that look like a price, where most fields are about something else."""
    return list(filter(_PRICE_WORDS.search, others_in(fields, "pricing", *known)))
