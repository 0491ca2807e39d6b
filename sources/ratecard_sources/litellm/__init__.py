"""LiteLLM's cost map: one row for each key that its library can call."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from pydantic import BaseModel

from ratecard.model.observation import Finding, Skipped, SourceInfo
from ratecard.model.price import BASE, Price
from ratecard.model.row import Day
from ratecard_sources.common.entries import json_entries
from ratecard_sources.common.json_rows import read_json, text_field
from ratecard_sources.common.kinds import MODEL_TYPES, kind_by_name, out_of_scope
from ratecard_sources.common.links import cited_page
from ratecard_sources.common.litellm_fields import is_other_price, token_price
from ratecard_sources.common.model_list import Listing
from ratecard_sources.common.source import Capture, Source
from ratecard_sources.common.units import ESTIMATE, put
from ratecard_sources.litellm import variants
from ratecard_sources.litellm.keys import Place, place_of, sold_globally
from ratecard_sources.litellm.units import is_unit_field, unit_price

_CHAT = (None, "chat", "completion", "responses", "realtime")
_NOT_MODELS = re.compile(r"sample_spec|fallback_generalizations|(together|fireworks)-ai-.*")
# Seen, and left out on purpose. Any other price field is named in the build's report.
_NOT_CARRIED = re.compile(
    r".*_dbu?_cost_per_token"  # in Databricks' own unit
    r"|.*_per_(image|character|second)_above_.*|.*_premium_image"
    r"|cost_per_second|fedramp_uplift_multiplier|code_interpreter_cost_per_session"
    r"|.*_cost_per_(video|billable_unit|credit|unit|text_message)"
)


class _Row(BaseModel):
    litellm_provider: str
    mode: str | None = None
    currency: str = "USD"


def parse(capture: Capture) -> Iterator[Finding]:
    document = read_json(capture.body, dict[str, Any])
    has_global_price = sold_globally(document)
    for key, raw in document.items():
        if _NOT_MODELS.fullmatch(key):
            yield Skipped(key, "not a model")
        elif isinstance(raw, dict) and "alias_of" in raw:
            yield Skipped(key, "a moving alias")
        elif "-commitment/" in key:
            yield Skipped(key, "provisioned capacity")
        else:
            provider = text_field(raw, "litellm_provider")
            place = place_of(key, provider, has_global_price)
            row = Listing(place.seller, place.name, raw, key)
            yield from row.read(_read, place, capture.day)
            if provider and place.when == BASE:
                yield from row.facts("litellm", successor=_successor(row, document))


def _successor(row: Listing, document: dict[str, Any]) -> str:
    key = text_field(row.fields, "successor_model")
    other = place_of(key, text_field(document, key, "litellm_provider")) if key else None
    return other.name if other and other.seller == row.seller else ""


def _read(listing: Listing, place: Place, day: Day) -> Iterator[Finding]:
    key, row = listing.key, _Row.model_validate(raw := listing.fields)
    kind = kind_by_name(place.name) if row.mode in _CHAT else MODEL_TYPES.get(row.mode, "other")
    tokens, units = token_price(raw), unit_price(place, row.mode, raw)
    no_tokens = out_of_scope(tokens, kind)
    # Beside a price by the unit, a zero only fills the token fields.
    by_token = not no_tokens and bool(tokens[BASE].get("input") or not units)
    estimated = bool(units) and _is_estimate(place, row.mode, tokens, by_token=by_token)
    found = listing.observation({}, kind)
    found.region, found.rank, found.cites = place.region, place.rank, cited_page(raw.get("source"))
    if place.region and place.name.startswith("global."):
        yield Skipped(key, "a global profile as billed from one region")
    elif row.currency != "USD":
        yield Skipped(key, "not priced in USD")
    elif not by_token and (estimated or not units):
        yield Skipped(key, no_tokens if no_tokens and not estimated else ESTIMATE)
    else:
        if by_token:
            found.price, reasons = tokens, raw.get("supports_reasoning")
            # For OpenAI's models that do not reason, the search fee is the dearer preview tool's.
            if place.seller == "openai" and not (reasons or "search" in place.name):
                tokens[BASE] = {n: r for n, r in tokens[BASE].items() if "web_search" not in n}
            variants.add_variants(found, raw, day)
        elif kind == "chat":
            found.kind = "audio"  # a live session, billed by the second
        for when, rates in () if estimated else units.items():
            put(found.price, when, rates)
        yield found
    yield from listing.unread(filter(_is_unread, raw))


def _is_estimate(place: Place, mode: str | None, tokens: Price, *, by_token: bool) -> bool:
    """Tell a unit price that only restates what some number of tokens would cost."""
    rates = tokens.get(BASE, {})
    if mode == "embedding":
        return False
    if mode == "video_generation":
        return bool(rates.get("output_video"))
    gpt_image = place.seller in ("openai", "azure") and "gpt-image" in place.name
    return gpt_image or bool(rates.get("input_audio") or by_token)


@lru_cache(maxsize=4096)
def _is_unread(field: str) -> bool:
    known = field in variants.FIELDS or is_unit_field(field) or _NOT_CARRIED.fullmatch(field)
    return is_other_price(field) and not known


_URL = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json"
_INFO = SourceInfo("litellm", "aggregator", _URL, "MIT", precedence=1, kept_whole=True)
SOURCE = Source(_INFO, parse, entries=partial(json_entries, "*"))
