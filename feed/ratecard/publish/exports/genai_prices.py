"""The provider array of genai-prices: rates per million tokens, as text."""

from collections import defaultdict
from collections.abc import Sequence

from ratecard.feeds.layout import compact
from ratecard.model.money import THOUSAND
from ratecard.model.price import Json
from ratecard.model.row import FeedDocument
from ratecard.publish.exports.genai_providers import any_of, provider
from ratecard.publish.exports.listings import Listing, TextRates, is_whole, off_peak
from ratecard.publish.exports.spelling import credit, ratio, times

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


def export(feed: FeedDocument, listings: Sequence[Listing]) -> bytes:
    models = defaultdict(list)
    own_models: dict[str, list[str]] = defaultdict(list)
    for listing in listings:
        if not listing.scope and is_whole(listing) and (model := _model(listing)):
            models[listing.row["seller"]].append(model)
            if not listing.row["resale"]:
                own_models[listing.row["seller"]] += listing.names
    about = {"price_comments": f"Ratecard feed of {feed['date']}"}
    providers = (
        compact(provider(seller, own_models[seller]) | about | {"models": models[seller]})
        for seller in sorted(models)
    )
    return ("[\n" + ",\n".join(providers) + "\n]\n").encode("ascii")


def _model(listing: Listing) -> Json | None:
    base = _prices(listing.rates, listing.rates)
    model: Json = {
        "id": listing.names[0],
        "match": any_of(listing.names),
        "price_comments": credit(listing.row),
        "prices": base,
    }
    if not listing.variants:
        return model
    if timed := off_peak(listing):
        # A constraint has hours but no weekdays, and price variants have neither.
        windows = timed[0]["windows"]
        if len(listing.variants) > 1 or len(windows) > 1 or len(windows[0]["days"]) < 7:
            return None
        cheap = base | _prices(timed[0]["rates"], listing.rates)
        hours = ({"constraint": _hours(span), "prices": cheap} for span in windows[0]["hours"])
        return model | {"prices": [{"prices": base}, *hours]}
    by_tier: dict[str, dict[int, TextRates]] = {"": {0: base}}
    for variant in listing.variants:
        steps = by_tier.setdefault(variant.get("tier", ""), {})
        steps[variant.get("above_tokens", 0)] = _prices(variant["rates"], listing.rates)
    model["prices"] = _stepped(by_tier.pop(""))
    variants = [
        {"when": {context: tier}, "prices": {k: v for k, v in _stepped(steps).items() if k in base}}
        for tier, steps in by_tier.items()
        if 0 in steps
        for context in ("service_tier", _TIER_CONTEXT.get(tier))
        if context
    ]
    return model | {"price_variants": variants} if variants else model


def _hours(span: str) -> Json:
    start, end = span.replace("24:00", "00:00").split("-")
    return {"start_time": f"{start}:00Z", "end_time": f"{end}:00Z"}


def _stepped(steps: dict[int, TextRates]) -> Json:
    prices: Json = {}
    for key, rate in steps[0].items():
        tiers = [
            {"start": start, "price": steps[start][key]}
            for start in sorted(steps)
            if start and key in steps[start]
        ]
        prices[key] = {"base": rate, "tiers": tiers} if tiers else rate
    return prices


def _prices(rates: TextRates, base: TextRates) -> TextRates:
    prices = {_TEXT[name]: rate for name, rate in rates.items() if name in _TEXT}
    if "cache_write_1h" in rates and "cache_write" not in base and "input" in rates:
        prices.setdefault("cache_write_mtok", rates["input"])
    if rates.keys() <= _TEXT.keys():
        return prices
    for name, rate in rates.items():
        if name in _FEES:
            prices[_FEES[name]] = times(rate, THOUSAND)
        elif name in _NARROW:
            key, whole = _NARROW[name]
            if whole in base and base.get(name, base[whole]) != base[whole]:
                prices[key] = rate
    return prices | _overlaps(prices, rates)


def _overlaps(prices: TextRates, rates: TextRates) -> TextRates:
    """The client wants a rate for tokens that two rates cover. These are `ratecard.cost`'s."""
    found = {}
    for medium in ("audio", "image", "video"):
        if f"input_{medium}_mtok" in prices:
            for lifetime in ("write", "write_1h"):
                if write := prices.get(f"cache_{lifetime}_mtok"):
                    found[f"cache_{medium}_{lifetime}_mtok"] = write
            if read := rates.get("cache_read"):
                if medium == "audio" and rates.get("input", "0") != "0":
                    read = times(rates["input_audio"], ratio(read, rates["input"]))
                found[f"cache_{medium}_read_mtok"] = rates.get(f"cache_read_{medium}", read)
        if f"output_{medium}_mtok" in prices:
            for kind in ("reasoning", "citation"):
                if rate := prices.get(f"output_{kind}_mtok"):
                    found[f"output_{medium}_{kind}_mtok"] = rate
    return found
