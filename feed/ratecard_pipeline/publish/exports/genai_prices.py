"""The provider array of genai-prices: rates per million tokens."""

from collections import defaultdict
from collections.abc import Sequence

from ratecard.feedfile.feed import Feed
from ratecard.model.money import THOUSAND, scaled
from ratecard.model.price import Json, Rates, Window
from ratecard_pipeline.publish.exports.genai_providers import any_of, provider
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
        encode(provider(seller, own_models[seller]) | about | {"models": models[seller]})
        for seller in sorted(models)
    )
    return b"[\n" + b",\n".join(providers) + b"\n]\n"


def _model(listing: Listing) -> Json:
    base = _prices(listing.rates, listing.rates)
    match = any_of(listing.names)
    if listing.names[0].startswith("ft:"):  # A fine-tuned model's id ends in its owner's name.
        match = {"or": [match, *({"starts_with": f"{name}:"} for name in listing.names)]}
    model: Json = {
        "id": listing.names[0],
        "match": match,
        "price_comments": credit(listing.row),
        "prices": base,
    }
    if not listing.variants:
        return model
    by_tier: dict[str, dict[int, Rates]] = {"": {0: base}}
    for line in listing.variants:
        if not line.windows:
            by_tier.setdefault(line.tier, {})[line.above] = _prices(line.rates, listing.rates)
    model["prices"] = _stepped(by_tier.pop(""))
    variants = [
        {"when": {context: tier}, "prices": {k: v for k, v in _stepped(steps).items() if k in base}}
        for tier, steps in by_tier.items()
        if 0 in steps
        for context in ("service_tier", _TIER_CONTEXT.get(tier))
        if context
    ]
    if variants:
        model["price_variants"] = variants
    if timed := listing.off_peak:
        # A constraint has hours but no weekdays, so other off-peak hours are billed as peak.
        model["price_comments"] += "; peak rates, but for hours that are off-peak every day"
        if len(timed) == 1 and (spans := _on_every_day(timed[0].windows)):
            cheap = base | _prices(timed[0].rates, listing.rates)
            hours = ({"constraint": _hours(span), "prices": cheap} for span in spans)
            model["prices"] = [{"prices": model["prices"]}, *hours]
    return model


def _on_every_day(windows: Sequence[Window]) -> list[str]:
    days = [{span for w in windows if day in w.days for span in w.hours} for day in range(1, 8)]
    partly = [spans for spans in days if "00:00-24:00" not in spans]
    return sorted(set.intersection(*partly)) if partly else []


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
