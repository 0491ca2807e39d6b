"""Hugging Face's router: USD per million tokens at each host, which is a seller of its own."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from ratecard.identity import seller_name
from ratecard.model.observation import Finding, Skipped
from ratecard.model.price import BASE
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import checked, text_field
from ratecard_sources.common.listed_facts import facts_in
from ratecard_sources.common.model_list import Listing, catalog, other_prices, others_in, rates_in

_RATES = {"input": "input", "output": "output"}


class _Host(BaseModel):
    provider: str = Field(min_length=1)
    status: str | None = None
    is_free: bool | None = None


def _read(row: Listing) -> Iterator[Finding]:
    hosts = checked(row.fields.get("providers") or [], list[Any])
    if not hosts:
        yield Skipped(row.key, "no host serves it")
    for fields in hosts:
        host = text_field(fields, "provider")
        key = f"{row.model}:{host}"
        offer = Listing(seller_name(f"huggingface-{host}"), row.model, fields, key)
        yield from offer.read(_read_price)
        if host:
            yield from offer.facts("huggingface-host", **facts_in("huggingface-model", row.fields))


def _read_price(row: Listing) -> Iterator[Finding]:
    host, pricing = _Host.model_validate(row.fields), row.object("pricing")
    rates = rates_in(pricing, _RATES)
    if host.status not in ("live", None):
        yield Skipped(row.key, "the host is not live")
    elif host.is_free and any(rates.values()):
        yield Skipped(row.key, "marked free beside a price")
    else:
        unread = others_in(pricing, *_RATES) + other_prices(row.fields)
        yield from row.priced({BASE: rates}, unread, free=bool(host.is_free))


_LIST = catalog("huggingface", "https://router.huggingface.co/v1/models", _read)
SOURCE = replace(
    _LIST,
    info=replace(_LIST.info, sellers=("huggingface-*",)),
    entries=partial(json_entries, "data/*/providers/*", joiner=":"),
)
