"""models.dev: providers, each with its models, in USD per million tokens."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from pydantic import AliasPath, BaseModel, Field

from ratecard.identity import identify, seller_name
from ratecard.model.money import scaled
from ratecard.model.observation import AsOf, Finding, Problem, Remark, Skipped, SourceInfo
from ratecard.model.price import Price, Rates, When
from ratecard.model.row import Day
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import Amount, at, read_json
from ratecard_sources.common.kinds import MODEL_TYPES, kind_by_name, out_of_scope
from ratecard_sources.common.links import cited_page
from ratecard_sources.common.meters import Undecoded, long_context_threshold
from ratecard_sources.common.model_list import Listing
from ratecard_sources.common.source import Capture, Source
from ratecard_sources.common.units import put, threshold

_DEAREST_TEXT_OUTPUT = 20  # times input; image tokens cost 60 to 120 times
_PLAN = re.compile(r"-plan(-|$)")
_SIDE_PROVIDERS = ("azure-cognitive-services", "google-vertex-anthropic")
# The sellers whose prices its hourly sync takes: `sync.md` and `packages/core/src/sync/` there.
_COPIED = """baseten chutes cloudflare cloudflare-ai-gateway cortecs crossmodel deepinfra
    digitalocean edenai fireworks github-copilot huggingface kilo llmgateway merge-gateway meta
    nano-gpt novita openrouter ovhcloud requesty tinfoil venice vercel wandb xai"""


class _Rates(BaseModel, extra="allow"):
    input: Amount | None = None
    output: Amount | None = None
    cache_read: Amount | None = None
    cache_write: Amount | None = None
    reasoning: Amount | None = None
    input_audio: Amount | None = None
    output_audio: Amount | None = None

    def rates(self, output: str) -> Rates:
        """Give the rates, with `output` under the name of what it is a price for."""
        stated = ((name, rate) for name, rate in vars(self).items() if type(rate) is Decimal)
        return {output if name == "output" else name: scaled(rate) for name, rate in stated}


class _Tier(_Rates):
    type: Literal["context"] = Field("context", validation_alias=AliasPath("tier", "type"))
    size: int = Field(validation_alias=AliasPath("tier", "size"))


class _Cost(_Rates):
    tiers: tuple[_Tier, ...] = ()
    context_over_200k: _Rates | None = None  # the first tier, whatever its size
    currency: str = "USD"

    def price(self, tier: str, output: str) -> Price:
        price: Price = {}
        for size, step in [(0, self), *((threshold(step.size), step) for step in self.tiers)]:
            put(price, When(tier=tier, above_tokens=size), step.rates(output))
        return price


class _Mode(BaseModel):
    cost: _Cost | None = None


class _Model(BaseModel):
    cost: _Cost | None = None
    type: str | None = None
    last_updated: str = ""
    outputs: tuple[str, ...] = Field((), validation_alias=AliasPath("modalities", "output"))
    modes: dict[str, _Mode] | None = Field(
        None, validation_alias=AliasPath("experimental", "modes")
    )


def parse(capture: Capture) -> Iterator[Finding]:
    for provider, entry in read_json(capture.body, dict[str, Any]).items():
        if not isinstance(models := at(entry, "models"), dict):
            yield Problem(provider, "malformed: a provider without a table of models")
            continue
        seller, page = seller_name(provider), cited_page(entry.get("doc"))
        for name, raw in models.items():
            row = Listing(seller, name, raw, f"{provider}/{name}")
            if _PLAN.search(provider):
                yield Skipped(row.key, "a subscription plan")
            else:
                yield from row.read(_read, provider, page, capture.day)
                yield from row.facts("modelsdev")


def _read(row: Listing, provider: str, page: str, day: Day) -> Iterator[Finding]:
    model = _Model.model_validate(row.fields)
    cost = model.cost or _Cost()
    kind, output = MODEL_TYPES.get(model.type) or kind_by_name(row.model), "output"
    if _output_is_image_tokens(model.outputs, cost):
        kind, output = "image", "output_image"
    price = cost.price("", output)
    for tier, mode in (model.modes or {}).items():
        price |= mode.cost.price(tier, output) if mode.cost else {}
    if (long := cost.context_over_200k) and not cost.tiers:
        # Files from before May 2026 have no `tiers`.
        try:
            size = long_context_threshold(identify(row.seller, row.model).model)
            put(price, When(above_tokens=size), long.rates(output))
        except Undecoded:
            yield Remark(row.key, "long-context rates with no known threshold")
    if cost.currency != "USD":
        yield Skipped(row.key, "not priced in USD")
    elif reason := out_of_scope(price, kind):
        yield Skipped(row.key, reason)
    else:
        found = row.observation(price, kind)
        found.as_of, found.cites = _entry_date(model.last_updated, day), page
        found.rank = int(provider in _SIDE_PROVIDERS)
        yield found
    yield from row.unread(cost.model_extra or ())


def _output_is_image_tokens(outputs: tuple[str, ...], cost: _Cost) -> bool:
    """For a model that both writes and draws, `output` has meant either, with no mark."""
    if "image" not in outputs or not (cost.input and cost.output):
        return False
    return outputs == ("image",) or cost.output > _DEAREST_TEXT_OUTPUT * cost.input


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
