"""models.dev: providers, each with its models, in USD per million tokens."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache, partial
from typing import Any, Literal

from pydantic import AliasPath, BaseModel, Field

from ratecard.identity import identify, seller_name
from ratecard.model.observation import AsOf, Finding, Problem, Remark, Skipped, SourceInfo
from ratecard.model.price import BASE, Price, Rates, When
from ratecard.model.row import Day
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import Fields, at, checked, read_json
from ratecard_sources.common.kinds import MODEL_TYPES, kind_by_name, out_of_scope
from ratecard_sources.common.links import cited_page
from ratecard_sources.common.meters import Undecoded, long_context_threshold
from ratecard_sources.common.model_list import Listing, rates_in
from ratecard_sources.common.source import Capture, Source
from ratecard_sources.common.units import put, threshold

_DEAREST_TEXT_OUTPUT = 20  # times input; image tokens cost 60 to 120 times
_PLAN = re.compile(r"-plan(-|$)")
_SIDE_PROVIDERS = ("azure-cognitive-services", "google-vertex-anthropic")
# The sellers whose prices its hourly sync takes: `sync.md` and `packages/core/src/sync/` there.
_COPIED = """baseten chutes cloudflare cloudflare-ai-gateway cortecs crossmodel deepinfra
    digitalocean edenai fireworks github-copilot huggingface kilo llmgateway merge-gateway meta
    nano-gpt novita openrouter ovhcloud requesty tinfoil venice vercel wandb xai"""
_NAMES = "input output cache_read cache_write reasoning input_audio output_audio"
_RATES = {name: name for name in _NAMES.split()}  # as the feed names them
_MODES = AliasPath("experimental", "modes")
_LONG = "context_over_200k"  # the first tier, whatever its size
_KNOWN = {*_RATES, _LONG, "tiers", "currency"}


class _Tier(BaseModel, extra="allow"):
    type: Literal["context"] = Field("context", validation_alias=AliasPath("tier", "type"))
    size: int = Field(validation_alias=AliasPath("tier", "size"))


class _Mode(BaseModel):
    cost: Fields | None = None


class _Model(_Mode):
    type: str | None = None
    last_updated: str = ""
    currency: str = Field("USD", validation_alias=AliasPath("cost", "currency"))
    long: Fields | None = Field(None, validation_alias=AliasPath("cost", _LONG))
    outputs: tuple[str, ...] = Field((), validation_alias=AliasPath("modalities", "output"))
    modes: dict[str, _Mode] | None = Field(None, validation_alias=_MODES)


def parse(capture: Capture) -> Iterator[Finding]:
    for provider, entry in read_json(capture.body, dict[str, Any]).items():
        if not isinstance(models := at(entry, "models"), dict):
            yield Problem(provider, "malformed: a provider without a table of models")
            continue
        seller, page = seller_name(provider), cited_page(entry.get("doc"))
        is_plan = _PLAN.search(provider)
        for name, raw in models.items():
            row = Listing(seller, name, raw, f"{provider}/{name}")
            if is_plan:
                yield Skipped(row.key, "a subscription plan")
            else:
                yield from row.read(_read, provider, page, capture.day)
                yield from row.facts("modelsdev")


def _read(row: Listing, provider: str, page: str, day: Day) -> Iterator[Finding]:
    model = _Model.model_validate(row.fields)
    cost, price = model.cost or {}, Price()
    kind, names = MODEL_TYPES.get(model.type) or kind_by_name(row.model), _RATES
    if "image" in model.outputs and _output_is_image_tokens(model.outputs, rates_in(cost, names)):
        kind, names = "image", {**_RATES, "output": "output_image"}
    for tier, mode in [("", model), *(model.modes or {}).items()]:
        _add_cost(price, tier, mode.cost or {}, names)
    if (long := model.long and rates_in(model.long, names)) and not cost.get("tiers"):
        # Files from before May 2026 have no `tiers`.
        try:
            size = long_context_threshold(identify(row.seller, row.model).model)
            put(price, When(above_tokens=size), long)
        except Undecoded:
            yield Remark(row.key, "long-context rates with no known threshold")
    if model.currency != "USD":
        yield Skipped(row.key, "not priced in USD")
    elif reason := out_of_scope(price, kind):
        yield Skipped(row.key, reason)
    else:
        found = row.observation(price, kind)
        found.as_of, found.cites = _entry_date(model.last_updated, day), page
        found.rank = int(provider in _SIDE_PROVIDERS)
        yield found
    yield from row.unread(cost.keys() - _KNOWN)


def _add_cost(price: Price, tier: str, cost: Fields, names: dict[str, str]) -> None:
    put(price, When(tier=tier) if tier else BASE, rates_in(cost, names))
    for step in checked(cost["tiers"], list[_Tier]) if "tiers" in cost else ():
        when = When(tier=tier, above_tokens=threshold(step.size))
        put(price, when, rates_in(step.model_extra or {}, names))


def _output_is_image_tokens(outputs: tuple[str, ...], rates: Rates) -> bool:
    """For a model that both writes and draws, `output` has meant either, with no mark."""
    if not (rates.get("input") and rates.get("output")):
        return False
    return outputs == ("image",) or rates["output"] > _DEAREST_TEXT_OUTPUT * rates["input"]


@lru_cache(maxsize=4096)
def _entry_date(last_updated: str, day: Day) -> AsOf | None:
    try:
        updated = date.fromisoformat(last_updated).isoformat()
    except ValueError:
        return None  # a bare month names no day, and we invent none
    return AsOf(updated, "entry") if updated <= day else None


_URL = "https://models.dev/api.json?type=all"
_INFO = SourceInfo(
    "modelsdev", "aggregator", _URL, "MIT", precedence=3, copies=tuple(_COPIED.split())
)
SOURCE = Source(_INFO, parse, entries=partial(json_entries, "*/models/*"))
