"""Hugging Face's router: USD per million tokens at each host, which is a seller of its own."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ratecard.identity import seller_name
from ratecard.model.observation import Finding, Skipped
from ratecard.model.price import BASE
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import one_row, text_field
from ratecard_sources.common.listed_facts import stated, values_at
from ratecard_sources.common.model_list import Listing, catalog, other_prices, others_in, rates_in

_RATES = {"input": "input", "output": "output"}
_HOSTS = TypeAdapter(list[Any])
_HOSTS_FACTS = {
    "context_tokens": "context_length",
    "tools": "supports_tools",
    "structured_output": "supports_structured_output",
}
_MODELS_FACTS = {name: f"architecture.{name}" for name in ("input_modalities", "output_modalities")}


class _Host(BaseModel):
    provider: str
    status: str | None = None
    is_free: bool | None = None


def _read(row: Listing) -> Iterator[Finding]:
    hosts = _HOSTS.validate_python(row.fields.get("providers") or [])
    if not hosts:
        yield Skipped(row.key, "no host serves it")
    for fields in hosts:
        host = text_field(fields, "provider")
        offer = Listing(
            seller_name(f"huggingface-{host}"), row.model, fields, f"{row.model}:{host}"
        )
        yield from one_row(_read_price(offer), offer.key, offer.seller, row.model)
        if host:
            facts = values_at(fields, _HOSTS_FACTS) | values_at(row.fields, _MODELS_FACTS)
            yield from stated(offer.seller, row.model, offer.key, **facts)


def _read_price(row: Listing) -> Iterator[Finding]:
    host, pricing = _Host.model_validate(row.fields), row.object("pricing")
    rates = rates_in(pricing, _RATES)
    if not host.provider:
        raise ValueError("a host with no name")
    if host.status not in ("live", None):
        yield Skipped(row.key, "the host is not live")
    elif host.is_free and any(rates.values()):
        yield Skipped(row.key, "marked free beside a price")
    else:
        unread = others_in(pricing, *_RATES) + other_prices(row.fields)
        yield from row.priced({BASE: rates}, unread, free=bool(host.is_free))


_LIST = catalog("huggingface", "https://router.huggingface.co/v1/models", _read, {})
SOURCE = replace(
    _LIST,
    info=replace(_LIST.info, sellers=("huggingface-*",)),
    entries=partial(json_entries, "data/*/providers/*", joiner=":"),
)
