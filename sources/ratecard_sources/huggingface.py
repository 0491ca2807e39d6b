"""Hugging Face's router: USD per million tokens at each host, which is a seller of its own."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic import BaseModel

from ratecard.identity import seller_name
from ratecard.model.observation import Finding, Skipped
from ratecard.model.price import BASE
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import one_row, text_field
from ratecard_sources.common.listed_facts import flags, stated
from ratecard_sources.common.model_list import (
    Fields,
    catalog,
    listed,
    other_prices,
    others_in,
    rates_in,
)

_RATES = {"input": "input", "output": "output"}


class _Row(BaseModel):
    providers: list[Any] | None = None


class _Host(BaseModel):
    provider: str
    status: str | None = None
    is_free: bool | None = None
    pricing: Fields | None = None


def _read(model: str, row: Fields) -> Iterator[Finding]:
    hosts = _Row.model_validate(row).providers
    if not hosts:
        yield Skipped(model, "no host serves it")
    for fields in hosts or ():
        host = text_field(fields, "provider")
        seller, key = seller_name(f"huggingface-{host}"), f"{model}:{host}"
        yield from one_row(_read_price(seller, model, key, fields), key, seller, model)
        if host:
            yield from stated(
                seller,
                model,
                key=key,
                context=fields.get("context_length"),
                modalities=row.get("architecture"),
                capabilities=flags(
                    fields, tools="supports_tools", structured_output="supports_structured_output"
                ),
            )


def _read_price(seller: str, model: str, key: str, fields: Any) -> Iterator[Finding]:
    host = _Host.model_validate(fields)
    pricing = host.pricing or {}
    rates = rates_in(pricing, _RATES)
    if not host.provider:
        raise ValueError("a host with no name")
    if host.status not in ("live", None):
        yield Skipped(key, "the host is not live")
    elif host.is_free and any(rates.values()):
        yield Skipped(key, "marked free beside a price")
    else:
        unread = others_in(pricing, *_RATES) + other_prices(fields)
        yield from listed(seller, model, {BASE: rates}, unread, free=bool(host.is_free), key=key)


SOURCE = catalog(
    "huggingface",
    "https://router.huggingface.co/v1/models",
    _read,
    entries=partial(json_entries, "data/*/providers/*", joiner=":"),
    sellers=("huggingface-*",),
)
