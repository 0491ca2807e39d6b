"""A seller's own list of models, as `/v1/models` gives it: the steps that all such lists share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Context, Decimal
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter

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
from ratecard_sources.common.json_rows import (
    Amount,
    kind_by_name,
    one_row,
    out_of_scope,
    rates_of,
    read_json,
    says_free,
    text_field,
    unread_fields,
)
from ratecard_sources.common.source import NO_LICENSE, Capture, Entry, Source

Fields = dict[str, Any]
RowReader = Callable[[str, Fields], Iterable[Finding]]  # takes a model's id and its row

_AMOUNTS = TypeAdapter(dict[str, Amount | None])
_SIX_DIGITS = Context(prec=6)
_PRICE_WORDS = re.compile("pric|cost|discount|multiplier|surcharge", re.IGNORECASE)
_ZERO = re.compile(r"0\.?0*")


class _Links(BaseModel):
    next: str | None = None


class _Page(BaseModel):
    data: list[Any]
    links: _Links | None = None
    has_more: bool | None = None


class _Priced(BaseModel):
    pricing: Fields | None = None


class _Discounted(BaseModel):
    discount: Annotated[Decimal, Field(ge=0, lt=1)] | None = None


_PAGE = TypeAdapter(_Page)
_ROWS_BY_ID = partial(json_entries, "data/*")
_BARE_LIST = TypeAdapter(list[Any])


def catalog(
    name: str,
    url: str,
    *readers: RowReader,
    known: Iterable[str] = (),
    group: str = "sellers",
    entries: Callable[[Capture], Iterable[Entry]] = _ROWS_BY_ID,
    **traits: Any,
) -> Source:
    """Describe a list that states no licence. Each reader sees each row, and fails by itself.

    `known` names a row's fields, beside `pricing`, that look like a price and need no remark.
    """

    def parse(capture: Capture) -> Iterator[Finding]:
        for place, row in enumerate(_rows(capture.body), 1):
            if model := text_field(row, "id"):
                for read in readers:
                    yield from one_row(read(model, row), model, name, model)
                yield from unread_fields(model, other_prices(row, *known))
            else:
                yield Problem(f"row {place}", "malformed: no id")

    traits.setdefault("sellers", (name,))
    info = SourceInfo(name, "catalog", url, NO_LICENSE, **traits)
    return Source(info, parse, entries=entries, group=group)


def _rows(body: bytes) -> list[Any]:
    if body.lstrip()[:1] == b"[":
        return read_json(body, _BARE_LIST)
    page = read_json(body, _PAGE)
    if page.has_more or (page.links and page.links.next):
        raise SourceError("cut short: the list has a next page, and only the first is read")
    return page.data


def pricing_of(row: Fields) -> Fields:
    return _Priced.model_validate(row).pricing or {}


def discount_of(fields: Fields) -> Decimal:
    """Read `discount`, a fraction of the list price."""
    return _Discounted.model_validate(fields).discount or Decimal(0)


def rates_in(fields: Mapping[str, Any], names: Mapping[str, str], factor: Decimal = ONE) -> Rates:
    """Read the fields that `names` knows. Any other may hold anything."""
    amounts = _AMOUNTS.validate_python({name: fields.get(name) for name in names})
    return rates_of(amounts, names, factor)


def without_noise(rates: Rates) -> Rates:
    """Round what a seller worked out in floats from a short multiplier: 0.199999998 is 0.2."""
    return {name: _SIX_DIGITS.plus(rate) for name, rate in rates.items()}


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


def listed(
    seller: str,
    model: str,
    price: Price,
    unread: Iterable[str] = (),
    *,
    kind: ModelKind | None = None,
    free: bool = False,
    key: str = "",
    discounted: bool = False,
) -> Iterator[Finding]:
    """Give a row's price, which is after any discount. A zero is a rate that is not offered."""
    kind, key = kind or kind_by_name(model), key or model
    stated = {when: {n: r for n, r in rates.items() if r} for when, rates in price.items()}
    by_the_unit = any(name in UNIT_RATES for rates in stated.values() for name in rates)
    if not by_the_unit and (reason := out_of_scope(price, kind)):
        yield Skipped(key, reason)
    else:
        free = free or says_free(model)
        # The gates decide whether a zero in the pair is free, a placeholder or half a price.
        pair = PAIR if free or kind == "chat" else ("input",)
        stated[BASE] |= {name: rate for name, rate in price[BASE].items() if name in pair}
        stated = {when: rates for when, rates in stated.items() if rates}
        why = "a discount off the list price" if discounted else ""
        yield Observation(
            seller, model, key, stated, kind, free=free, reason=why, discounted=discounted
        )
    yield from unread_fields(key, set(unread))
