"""A seller's own list of models, as `/v1/models` gives it: the steps that all such lists share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Context, Decimal
from typing import Any

from pydantic import BaseModel, TypeAdapter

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
from ratecard_sources.common.source import NO_LICENSE, Capture, Source

Fields = dict[str, Any]
RowReader = Callable[[str, Fields], Iterable[Finding]]  # takes a model's id and its row

_AMOUNTS = TypeAdapter(dict[str, Amount | None])
_SIX_DIGITS = Context(prec=6)


class _Links(BaseModel):
    next: str | None = None


class _Page(BaseModel):
    data: list[Any]
    links: _Links | None = None
    has_more: bool | None = None


class _Priced(BaseModel):
    pricing: Fields | None = None


_DOCUMENT: TypeAdapter[_Page | list[Any]] = TypeAdapter(_Page | list[Any])


def catalog(name: str, url: str, *readers: RowReader, **traits: Any) -> Source:
    """Describe a list that states no licence. Each reader sees each row, and fails by itself."""

    def parse(capture: Capture) -> Iterator[Finding]:
        for place, row in enumerate(_rows(capture.body), 1):
            if model := text_field(row, "id"):
                for read in readers:
                    yield from one_row(read(model, row), model, name, model)
            else:
                yield Problem(f"row {place}", "malformed: no id")

    traits.setdefault("sellers", (name,))
    return Source(SourceInfo(name, "catalog", url, NO_LICENSE, **traits), parse)


def _rows(body: bytes) -> list[Any]:
    page = read_json(body, _DOCUMENT)
    if isinstance(page, list):
        return page
    if page.has_more or (page.links and page.links.next):
        raise SourceError("cut short: the list has a next page, and only the first is read")
    return page.data


def pricing_of(row: Fields) -> Fields:
    return _Priced.model_validate(row).pricing or {}


def rates_in(fields: Mapping[str, Any], names: Mapping[str, str], factor: Decimal = ONE) -> Rates:
    """Read the fields that `names` knows. Any other may hold anything."""
    amounts = _AMOUNTS.validate_python({name: fields.get(name) for name in names})
    return rates_of(amounts, names, factor)


def without_noise(rates: Rates) -> Rates:
    """Round what a seller worked out in floats from a short multiplier: 0.199999998 is 0.2."""
    return {name: _SIX_DIGITS.plus(rate) for name, rate in rates.items()}


def others_in(fields: Mapping[str, Any], *known: str) -> list[str]:
    """Name the fields that are not known and state something."""
    return [name for name, value in fields.items() if name not in known and value and value != "0"]


def listed(
    seller: str,
    model: str,
    price: Price,
    unread: Iterable[str] = (),
    *,
    kind: ModelKind | None = None,
    free: bool = False,
    key: str = "",
) -> Iterator[Finding]:
    """Give a row's price. These lists write 0 for a rate that they do not offer or know."""
    kind, key = kind or kind_by_name(model), key or model
    if reason := out_of_scope(price, kind):
        yield Skipped(key, reason)
    else:
        free = free or says_free(model)
        stated = {when: {n: r for n, r in rates.items() if r} for when, rates in price.items()}
        # The gates decide whether a zero in the pair is free, a placeholder or half a price.
        pair = PAIR if free or kind == "chat" else ("input",)
        stated[BASE] |= {name: price[BASE][name] for name in pair if name in price[BASE]}
        stated = {when: rates for when, rates in stated.items() if rates}
        yield Observation(seller, model, key, stated, kind, free=free)
    yield from unread_fields(key, set(unread))
