"""LiteLLM's own cost map, with our prices laid over it and our other rows added.

The map is also LiteLLM's table of routes and capabilities, so a key is taken out of it only
if it would republish a price that we hold back.
"""

import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ratecard.errors import UnknownModel
from ratecard.feedfile.feed import Feed
from ratecard.identity import identify, row_id, seller_name
from ratecard.identity.logged_ids import parse_logged_id
from ratecard.model.price import Json
from ratecard_pipeline.publish.exports.listings import Listing, bedrock_ids
from ratecard_pipeline.publish.exports.litellm_fields import (
    can_carry,
    price_fields,
    unstated_fields,
)
from ratecard_pipeline.publish.exports.spelling import credit, in_lines

_SAME_NAME = ("ai21", "anthropic", "bedrock", "inception", "mistral", "openai", "openrouter")
# Sellers that LiteLLM lists under bare keys or several prefixes. Its own keys name the others.
_PROVIDERS = {seller: (seller,) for seller in _SAME_NAME} | {
    "amazon-nova": ("amazon_nova",),
    "azure": ("azure", "azure_ai"),
    "cohere": ("cohere", "cohere_chat"),
    "google": ("gemini",),
    "jina": ("jina_ai",),
    "vercel": ("vercel_ai_gateway",),
    "vertex": ("vertex_ai",),
}
_CAPABILITIES = {
    "tools": "supports_function_calling",
    "reasoning": "supports_reasoning",
    "structured_output": "supports_response_schema",
    "caching": "supports_prompt_caching",
}
_PRICE_FIELD = re.compile("cost|pric|multiplier|provider_specific_entry|^aliases$")
_SURROGATE = re.compile(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")
_CREDIT = "LiteLLM's model_prices_and_context_window.json, MIT, Copyright (c) 2023 Berri AI"


def export(feed: Feed, listings: Sequence[Listing], own_map: bytes) -> bytes:
    theirs = _read(own_map)
    spelled: dict[str, list[str]] = {}
    for key, entry in theirs.items():
        if isinstance(entry, dict):
            spelled.setdefault(key.lower(), []).append(key)
    about = {"feed": "ratecard", "date": feed.header["date"], "laid_over": _CREDIT}
    models = {**theirs, "sample_spec": theirs.get("sample_spec", {}) | about}
    providers, held = _providers_in(listings) | _PROVIDERS, set(_held_back(feed, theirs))
    for listing in listings:
        if not ((known_as := providers.get(listing.row["seller"])) and can_carry(listing)):
            continue
        prices = price_fields(listing) | {"source": f"ratecard: {credit(listing.row)}"}
        unstated, settings = unstated_fields(listing), _settings(feed, listing, theirs)
        for provider, key in _keys(listing, known_as):
            if key not in spelled:
                models[key] = {**settings, **_route(provider, settings), **unstated, **prices}
            for name in spelled.get(key, ()):
                if _is_priced_alike(theirs[name], listing):
                    kept = _unpriced(theirs[name]) if name in held else theirs[name]
                    models[name] = {**kept, **unstated, **prices}
    # LiteLLM would bill a key without a price at $0, and raises for one that it lacks.
    gone = {key for key in held if models[key] is theirs[key]}
    gone |= {k for keys in spelled.values() for k in keys if theirs[k].get("alias_of") in gone}
    return in_lines({key: entry for key, entry in models.items() if key not in gone})


def _held_back(feed: Feed, theirs: Json) -> Iterator[str]:
    """Give the map's keys whose row is withheld, or has a price that waits."""
    rows = [*feed.unit_rows.items(), *feed.rows.items()]
    held = {name for name, row in rows if "held" in row}
    held |= {*feed.header.get("withheld", ()), *feed.units.header["withheld"]}
    known = held | feed.all_rows.keys()
    by_key = {row.get("keys", {}).get("litellm"): name for name, row in rows}
    for key, entry in theirs.items():
        if isinstance(entry, dict) and "litellm_provider" in entry:
            ids = (by_key.get(key), *_ids_for(key, str(entry["litellm_provider"])))
            if next((name for name in ids if name in known), None) in held:
                yield key


def _ids_for(key: str, provider: str) -> list[str]:
    try:
        wire = parse_logged_id(key, "" if key.startswith(f"{provider}/") else provider)
    except UnknownModel:
        return []
    name = identify(wire.seller, wire.spelled)
    return [row_id(wire.seller, name.spelling), row_id(wire.seller, name.model)]


def _unpriced(entry: Json) -> Json:
    return {k: v for k, v in entry.items() if k == "aliases" or not _PRICE_FIELD.search(k)}


def _read(own_map: bytes) -> Json:
    """NaN and half a surrogate pair pass Python's reader, and cannot be written as JSON."""
    text = _SURROGATE.sub(lambda found: found[1] or "\ufffd", own_map.decode("utf-8-sig"))
    entries: Json = json.loads(text, parse_float=Decimal, parse_constant=lambda _: None)
    return entries


def _is_priced_alike(entry: Json, listing: Listing) -> bool:
    """Ranges would outrank our rates, and a bare key may be another seller's."""
    return (
        seller_name(str(entry.get("litellm_provider"))) == listing.row["seller"]
        and entry.keys().isdisjoint(("tiered_pricing", "alias_of"))
        and "input_cost_per_token" in entry
    )


def _settings(feed: Feed, listing: Listing, theirs: Json) -> Json:
    """A new key gets the mode and capabilities of the row's key in the map, or else our facts."""
    if sibling := theirs.get(listing.row.get("keys", {}).get("litellm", "")):
        return {name: value for name, value in sibling.items() if not _PRICE_FIELD.search(name)}
    facts = feed.fact_rows.get(listing.row_id, {})
    known = {
        "mode": {None: "chat", "embedding": "embedding"}.get(listing.row.get("kind")),
        "max_input_tokens": facts.get("max_input_tokens") or facts.get("context_tokens"),
        "max_output_tokens": facts.get("max_output_tokens"),
        "supports_vision": "image" in facts.get("input_modalities", ()),
        **{field: facts.get("capabilities", {}).get(name) for name, field in _CAPABILITIES.items()},
    }
    return {name: value for name, value in known.items() if value}


def _route(provider: str, settings: Json) -> Json:
    """A family such as `bedrock_converse` also says which API a request goes to."""
    family = str(settings.get("litellm_provider"))
    in_family = family == "bedrock_converse" or family.startswith(f"{provider}-")
    return {} if in_family else {"litellm_provider": provider}


def _providers_in(listings: Sequence[Listing]) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for listing in listings:
        prefix, slash, _ = listing.row.get("keys", {}).get("litellm", "").partition("/")
        if slash and seller_name(prefix) == listing.row["seller"]:
            found.setdefault(listing.row["seller"], (prefix,))
    return found


def _keys(listing: Listing, providers: Sequence[str]) -> Iterator[tuple[str, str]]:
    names = listing.names
    for provider in providers:
        if listing.scope:
            keys = [f"{provider}/{listing.scope}/{name}" for name in names]
        elif provider in ("anthropic", "openai"):
            keys = [name for name in names if "/" not in name]
        elif provider == "bedrock":
            keys = bedrock_ids(names)
        else:
            keys = [f"{provider}/{name}" for name in names]
        if provider == "vertex_ai":  # To LiteLLM, a bare Gemini id means Vertex.
            keys += [name for name in names if name.startswith("gemini-")]
        yield from ((provider, key) for key in keys)
