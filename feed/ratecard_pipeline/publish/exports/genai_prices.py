"""The provider array of genai-prices: rates per million tokens."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from ratecard.feedfile.feed import Feed
from ratecard.identity.sellers import host_pattern
from ratecard.model.money import THOUSAND, scaled
from ratecard.model.price import Json, Rates
from ratecard_pipeline.publish.exports.listings import Listing
from ratecard_pipeline.publish.exports.spelling import credit, encode, ratio

_TEXT = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cache_read": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "cache_write_1h": "cache_write_1h_mtok",
}
# Each is part of another rate's tokens, and is left out where it costs the same.
_NARROW = {
    "reasoning": ("output_reasoning_mtok", "output"),
    "citation": ("output_citation_mtok", "output"),
    **{
        f"{side}_{medium}": (f"{side}_{medium}_mtok", side)
        for side in ("input", "output")
        for medium in ("audio", "image", "video")
    },
}
_FEES = {
    "web_search_per_call": "web_searches_kcount",
    "file_search_per_call": "storage_searches_kcount",
    "request_per_call": "requests_kcount",
}
# Besides `service_tier`, which selects every tier.
_TIER_CONTEXT = {"batch": "processing", "fast": "speed"}
_IDS = {"bedrock": "aws", "moonshot": "moonshotai", "voyage": "voyageai", "xai": "x-ai"}
_OTHER_IDS = {
    "bedrock": ("amazon-bedrock",),
    "google": ("gemini", "google-gla"),
    "together": ("together-ai", "together_ai"),
    "vertex": ("google-vertex", "google-cloud", "vertex_ai"),
}
_NO_URL = r"[^\s\S]"
# The extractors in the library's own form, and which of them read each seller's API flavors.
# Only the input count is required: a body without it is in some other shape.
_USAGE = json.loads(Path(__file__).with_name("genai_extractors.json").read_bytes())


def export(feed: Feed, listings: Sequence[Listing]) -> bytes:
    models = defaultdict(list)
    own_models: dict[str, list[str]] = defaultdict(list)
    for listing in listings:
        if not listing.scope and listing.is_whole:
            models[listing.row["seller"]].append(_model(listing))
            if not listing.row["resale"]:
                own_models[listing.row["seller"]] += listing.names
    # To this library, Vertex is `google` too.
    gemini_api = {model["id"] for model in models.get("google", ())}
    claude = (m for m in models.get("vertex", ()) if m["id"].startswith("claude-"))
    if on_vertex := [model for model in claude if model["id"] not in gemini_api]:
        models["google"] += on_vertex
    about = {"price_comments": f"Ratecard feed of {feed.header['date']}"}
    providers = (
        encode(_provider(seller, own_models[seller]) | about | {"models": models[seller]})
        for seller in sorted(models)
    )
    return b"[\n" + b",\n".join(providers) + b"\n]\n"


def _model(listing: Listing) -> Json:
    match = _any_of(listing.names)
    if listing.names[0].startswith("ft:"):  # A fine-tuned model's id ends in its owner's name.
        match = {"or": [match, *({"starts_with": f"{name}:"} for name in listing.names)]}
    model: Json = {"id": listing.names[0], "match": match, "price_comments": credit(listing.row)}
    if not (listing.variants or listing.dated):
        return model | {"prices": _prices(listing.rates, listing.rates)}
    eras = [(start, one) for start, one in listing.dated if one.is_whole] or [("", listing)]
    # The first has no start, since the library's earliest price holds for all days before it.
    starts = [{}, *({"constraint": {"start_date": start}} for start, _ in eras[1:])]
    tiers = [_by_tier(one) for _, one in eras]
    # Hours hold on all earlier days too, and on none after a later start.
    prices, has_hours = [], bool(_always_off_peak(listing))
    for start, (_, one), by_tier in zip(starts, eras, tiers, strict=True):
        usual, timed = by_tier[""], []
        if has_hours and (hours := _always_off_peak(one)):
            cheap = _prices(one.rates, one.rates) | _prices(one.off_peak[0].rates, one.rates)
            if len(eras) > 1:  # Naming the few peak hours leaves most of the past as it was.
                usual, cheap, hours = cheap, usual, _other_hours(hours)
            timed = [{"constraint": _hours(span), "prices": cheap} for span in hours]
        prices += [{**start, "prices": usual}, *(timed if one.price is listing.price else ())]
        has_hours &= one.price is not listing.price
    model["prices"] = prices if len(prices) > 1 else prices[0]["prices"]
    if listing.off_peak:
        model["price_comments"] += "; peak rates, but for hours that are off-peak every day"
    if variants := list(_variants(starts, tiers)):
        model["price_variants"] = variants
    return model


def _by_tier(listing: Listing) -> dict[str, Json]:
    steps: dict[str, dict[int, Rates]] = {"": {0: _prices(listing.rates, listing.rates)}}
    for step in listing.variants:
        if not step.windows:
            steps.setdefault(step.tier, {})[step.above] = _prices(step.rates, listing.rates)
    return {tier: _stepped(sizes) for tier, sizes in steps.items() if 0 in sizes}


def _variants(starts: list[Json], eras: list[dict[str, Json]]) -> Iterator[Json]:
    """The first variant that has a rate wins and none ends, so the newest come first, in full."""
    for tier in sorted({tier for by_tier in eras for tier in by_tier} - {""}):
        keys = {key for by_tier in eras for key in by_tier[""]}
        for place, by_tier in reversed(list(enumerate(eras))):
            if not any(tier in earlier for earlier in eras[: place + 1]):
                break
            keys &= by_tier[""].keys()
            rates = {k: v for k, v in (by_tier[""] | by_tier.get(tier, {})).items() if k in keys}
            for context in filter(None, ("service_tier", _TIER_CONTEXT.get(tier))):
                yield {"when": {context: tier}, **starts[place], "prices": rates}


def _always_off_peak(listing: Listing) -> list[str]:
    """A constraint has hours but no weekdays, so other off-peak hours are billed as peak."""
    windows = listing.off_peak[0].windows if len(listing.off_peak) == 1 else ()
    days = [{span for w in windows if day in w.days for span in w.hours} for day in range(1, 8)]
    partly = [spans for spans in days if "00:00-24:00" not in spans]
    return sorted(set.intersection(*partly)) if partly else []


def _other_hours(spans: list[str]) -> list[str]:
    gaps = ((one[6:], later[:5]) for one, later in pairwise([*spans, spans[0]]))
    return [f"{start}-{end}" for start, end in gaps if start.replace("24:", "00:") != end]


def _hours(span: str) -> Json:
    start, end = span.replace("24:00", "00:00").split("-")
    return {"start_time": f"{start}:00Z", "end_time": f"{end}:00Z"}


def _stepped(steps: dict[int, Rates]) -> Json:
    prices: Json = {}
    for key, rate in steps[0].items():
        tiers = [
            {"start": start, "price": steps[start][key]}
            for start in sorted(steps)
            if start and steps[start].get(key, rate) != rate
        ]
        prices[key] = {"base": rate, "tiers": tiers} if tiers else rate
    return prices


def _prices(rates: Rates, base: Rates) -> Rates:
    prices = {_TEXT[name]: rate for name, rate in rates.items() if name in _TEXT}
    if "cache_write_1h" in rates and "cache_write" not in base and "input" in rates:
        prices.setdefault("cache_write_mtok", rates["input"])
    if rates.keys() <= _TEXT.keys():
        return prices
    for name, rate in rates.items():
        if name in _FEES:
            prices[_FEES[name]] = scaled(rate, THOUSAND)
        elif name in _NARROW:
            key, whole = _NARROW[name]
            if whole in base and base.get(name, base[whole]) != base[whole]:
                prices[key] = rate
    return prices | _overlaps(prices, rates)


def _overlaps(prices: Rates, rates: Rates) -> Rates:
    """The client wants a rate for tokens that two rates cover. These are `ratecard.cost`'s."""
    found = {}
    for medium in ("audio", "image", "video"):
        if f"input_{medium}_mtok" in prices:
            for lifetime in ("write", "write_1h"):
                if (write := prices.get(f"cache_{lifetime}_mtok")) is not None:
                    found[f"cache_{medium}_{lifetime}_mtok"] = write
            if (read := rates.get("cache_read")) is not None:
                if medium == "audio" and rates.get("input"):
                    read = scaled(rates["input_audio"], ratio(read, rates["input"]))
                found[f"cache_{medium}_read_mtok"] = rates.get(f"cache_read_{medium}", read)
        if f"output_{medium}_mtok" in prices:
            for kind in ("reasoning", "citation"):
                if (rate := prices.get(f"output_{kind}_mtok")) is not None:
                    found[f"output_{medium}_{kind}_mtok"] = rate
    return found


def _provider(seller: str, own_models: Sequence[str]) -> Json:
    """Say how to find a seller and read its usage, since the library inherits none of this.

    A bare model name selects it only if it made that model.
    """
    hosts = host_pattern(seller)
    flavors = (
        _USAGE["flavors"].get(seller) or _USAGE["flavors"]["(known host)" if hosts else "(other)"]
    )
    fields: Json = {
        "id": _IDS.get(seller, seller.replace("huggingface-", "huggingface_")),
        "name": seller,
        "api_pattern": f"https://{hosts}(?:[:/]|$)" if hosts else _NO_URL,
        "provider_match": _any_of([seller, *_OTHER_IDS.get(seller, ())]),
        "extractors": [{"api_flavor": k, **_USAGE["extractors"][v]} for k, v in flavors.items()],
    }
    return fields | {"model_match": _any_of(own_models)} if own_models else fields


def _any_of(names: Sequence[str]) -> Json:
    return {"equals": names[0]} if len(names) == 1 else {"or": [{"equals": name} for name in names]}
