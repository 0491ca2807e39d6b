"""A seller's own list of models, as `/v1/models` gives it: the steps that all such lists share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Annotated, Any, NamedTuple

from pydantic import AliasPath, BaseModel, Field, TypeAdapter

from ratecard.model.compare import PAIR
from ratecard.model.money import ONE
from ratecard.model.observation import (
    Finding,
    ModelKind,
    Observation,
    Problem,
    Skipped,
    SourceError,
    SourceInfo,
)
from ratecard.model.price import BASE, Price, Rates
from ratecard.model.rates import UNIT_RATES
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import Amount, one_row, read_json, text_field, unread_fields
from ratecard_sources.common.kinds import kind_by_name, out_of_scope, says_free
from ratecard_sources.common.listed_facts import stated, values_at
from ratecard_sources.common.source import NO_LICENSE, Capture, Source
from ratecard_sources.common.units import rates_of

Fields = dict[str, Any]

# OpenRouter's names, which several lists have taken over.
USUAL_RATES = {
    "prompt": "input",
    "completion": "output",
    "input_cache_read": "cache_read",
    "input_cache_write": "cache_write",
}
_AMOUNTS = TypeAdapter(dict[str, Amount | None])
_PRICE_WORDS = re.compile("pric|cost|discount|multiplier|surcharge", re.IGNORECASE)
_ZERO = re.compile(r"0\.?0*")


class _Page(BaseModel):
    data: list[Any]
    next_page: str | None = Field(None, validation_alias=AliasPath("links", "next"))
    has_more: bool | None = None


_OBJECT = TypeAdapter(Fields)
_DISCOUNT: TypeAdapter[Decimal] = TypeAdapter(Annotated[Decimal, Field(ge=0, lt=1)])
_PAGE = TypeAdapter(_Page)
_BARE_LIST = TypeAdapter(list[Any])


class Listing(NamedTuple):
    """One row of a list."""

    seller: str
    model: str
    fields: Fields
    key: str

    def object(self, *path: str) -> Fields:
        """Give a nested object, empty if it is absent. Any other value raises ValueError."""
        found = self.fields
        for name in path:
            found = _OBJECT.validate_python(found.get(name) or {})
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
        kind, free = kind or kind_by_name(self.model), free or says_free(self.model)
        offered = {when: {n: r for n, r in rates.items() if r} for when, rates in price.items()}
        by_the_unit = any(name in UNIT_RATES for rates in offered.values() for name in rates)
        if not by_the_unit and (reason := out_of_scope(price, kind)):
            yield Skipped(self.key, reason)
        else:
            # The gates decide whether a zero in the pair is free, a placeholder or half a price.
            pair = PAIR if free or kind == "chat" else ("input",)
            offered[BASE] |= {name: rate for name, rate in price[BASE].items() if name in pair}
            offered = {when: rates for when, rates in offered.items() if rates}
            found = Observation(self.seller, self.model, self.key, offered, kind, free=free)
            found.discounted = discounted
            found.reason = "a discount off the list price" if discounted else ""
            yield found
        yield from unread_fields(self.key, set(unread))


def catalog(
    name: str,
    url: str,
    read: Callable[[Listing], Iterable[Finding]],
    facts: Mapping[str, str],
    known: Iterable[str] = (),
    *,
    gateway: bool = False,
) -> Source:
    """Describe a list that states no licence. `facts` has the path of each fact in a row.

    `known` names a row's fields, beside `pricing`, that look like a price and need no remark.
    """

    def parse(capture: Capture) -> Iterator[Finding]:
        for place, row in enumerate(_rows(capture.body), 1):
            if not (model := text_field(row, "id")):
                yield Problem(f"row {place}", "malformed: no id")
                continue
            yield from one_row(read(Listing(name, model, row, model)), model, name, model)
            if not model.endswith(":batch"):  # a tier of another row
                yield from stated(name, model, **values_at(row, facts))
            yield from unread_fields(model, other_prices(row, *known))

    info = SourceInfo(name, "catalog", url, NO_LICENSE, gateway, sellers=(name,))
    entries = partial(json_entries, "data/*")
    return Source(info, parse, entries=entries, group="" if gateway else "sellers")


def _rows(body: bytes) -> list[Any]:
    if body.lstrip()[:1] == b"[":
        return read_json(body, _BARE_LIST)
    page = read_json(body, _PAGE)
    if page.has_more or page.next_page:
        raise SourceError("cut short: the list has a next page, and only the first is read")
    return page.data


def rates_in(fields: Mapping[str, Any], names: Mapping[str, str], factor: Decimal = ONE) -> Rates:
    """Read the fields that `names` knows. Any other may hold anything."""
    amounts = _AMOUNTS.validate_python({name: fields.get(name) for name in names})
    return rates_of(amounts, names, factor)


def others_in(fields: Mapping[str, Any], *known: str) -> list[str]:
    """Name the fields that are not known and state something."""
    return [
        name
        for name, value in fields.items()
        if name not in known and value and not (isinstance(value, str) and _ZERO.fullmatch(value))
    ]


def other_prices(fields: Mapping[str, Any], *known: str) -> list[str]:
    """Name those that look like a price, where most fields are about something else."""
    return list(filter(_PRICE_WORDS.search, others_in(fields, "pricing", *known)))
