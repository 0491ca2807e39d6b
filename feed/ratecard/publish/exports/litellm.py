"""LiteLLM's cost map: rates per token, with each condition spelled into a field's name."""

from collections.abc import Iterator, Sequence

from ratecard.feeds.layout import compact
from ratecard.identity import seller_name
from ratecard.model.money import plain, scaled
from ratecard.model.row import FeedDocument, Row, Variant
from ratecard.publish.exports.listings import Listing, TextRates, is_whole, off_peak
from ratecard.publish.exports.names import bedrock_ids
from ratecard.publish.exports.spelling import credit, per_token, quoted, ratio, table

_FIELDS = {
    "input": "input_cost_per_token",
    "output": "output_cost_per_token",
    "cache_read": "cache_read_input_token_cost",
    "cache_write": "cache_creation_input_token_cost",
    "cache_write_1h": "cache_creation_input_token_cost_above_1hr",
    "cache_write_12h": "cache_creation_input_token_cost_above_12hr",
    "reasoning": "output_cost_per_reasoning_token",
    "citation": "citation_cost_per_token",
    "input_audio": "input_cost_per_audio_token",
    "output_audio": "output_cost_per_audio_token",
    "cache_read_audio": "cache_read_input_audio_token_cost",
    "cache_write_audio": "cache_creation_input_audio_token_cost",
    "input_image": "input_cost_per_image_token",
    "output_image": "output_cost_per_image_token",
    "cache_read_image": "cache_read_input_image_token_cost",
    "input_video": "input_cost_per_video_token",
    "output_video": "output_cost_per_video_token",
}
_TIERS = {
    "": "",
    "batch": "_batches",
    "flex": "_flex",
    "priority": "_priority",
    "ultrafast": "_ultrafast",
}
# Sellers that LiteLLM lists under bare keys or several prefixes. Its own keys name the others.
_PROVIDERS = {
    "ai21": ("ai21",),
    "amazon-nova": ("amazon_nova",),
    "anthropic": ("anthropic",),
    "azure": ("azure", "azure_ai"),
    "bedrock": ("bedrock",),
    "cohere": ("cohere", "cohere_chat"),
    "google": ("gemini",),
    "inception": ("inception",),
    "jina": ("jina_ai",),
    "mistral": ("mistral",),
    "openai": ("openai",),
    "openrouter": ("openrouter",),
    "vercel": ("vercel_ai_gateway",),
    "vertex": ("vertex_ai",),
}


def export(feed: FeedDocument, listings: Sequence[Listing]) -> bytes:
    providers = _providers_in(listings) | _PROVIDERS
    models = {}
    for listing in listings:
        if (known_as := providers.get(listing.row["seller"])) and _can_carry(listing):
            fields = ",".join(_fields(listing))
            for provider in known_as:
                body = f'{{"litellm_provider":{quoted(provider)},{fields}}}'
                models.update(dict.fromkeys(_keys(listing, provider), body))
    # A top-level value that is not an object would get the file rejected.
    about = ("sample_spec", compact({"feed": "ratecard", "date": feed["date"]}))
    return f"{table([about, *models.items()])}\n".encode("ascii")


def _providers_in(listings: Sequence[Listing]) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for listing in listings:
        prefix, slash, _ = listing.row.get("keys", {}).get("litellm", "").partition("/")
        if slash and seller_name(prefix) == listing.row["seller"]:
            found.setdefault(listing.row["seller"], (prefix,))
    return found


def _can_carry(listing: Listing) -> bool:
    return (
        is_whole(listing)
        and listing.rates.get("request_per_call", "0") == "0"
        and not any(variant.get("above_tokens", 0) % 1000 for variant in listing.variants)
        and len(off_peak(listing)) <= 1
    )


def _keys(listing: Listing, provider: str) -> list[str]:
    names = listing.names
    if listing.scope:
        return [f"{provider}/{listing.scope}/{name}" for name in names]
    if provider in ("anthropic", "openai"):
        return [name for name in names if "/" not in name]
    if provider == "bedrock":
        return bedrock_ids(names)
    keys = [f"{provider}/{name}" for name in names]
    if provider == "vertex_ai":  # To LiteLLM, a bare Gemini id means Vertex.
        keys += [name for name in names if name.startswith("gemini-")]
    return keys


def _fields(listing: Listing) -> Iterator[str]:
    rates = listing.rates
    if listing.row.get("kind") == "embedding":
        yield '"mode":"embedding"'
    # For some providers LiteLLM bills cached tokens at $0 unless they have a rate.
    as_input = [name for name in ("cache_read", "cache_write") if name not in rates]
    yield from _token_fields(
        _filled(rates if "output" in rates else rates | {"output": "0"}, as_input)
    )
    for variant in listing.variants:
        tier = _TIERS.get(variant.get("tier", ""))
        if "windows" in variant:
            yield f'"off_peak_pricing":{_off_peak(variant, as_input)}'
        elif tier is not None:
            size = variant.get("above_tokens")
            above = f"_above_{size // 1000}k_tokens" if size else ""
            yield from _token_fields(_filled(variant["rates"], as_input), above + tier)
    if fee := rates.get("web_search_per_call"):
        sizes = (
            f'"search_context_size_{size}":{rates.get(f"web_search_{size}_per_call", fee)}'
            for size in ("low", "medium", "high")
        )
        yield f'"search_context_cost_per_query":{{{",".join(sizes)}}}'
    if listing.row["seller"] == "anthropic" and (multiples := list(_multiples(listing.row))):
        yield f'"provider_specific_entry":{{{",".join(multiples)}}}'
    yield f'"source":{quoted(f"ratecard: {credit(listing.row)}")}'


def _filled(rates: TextRates, as_input: list[str]) -> TextRates:
    return dict.fromkeys(as_input, rates["input"]) | rates if "input" in rates else rates


def _token_fields(rates: TextRates, suffix: str = "") -> list[str]:
    return [
        f'"{_FIELDS[name]}{suffix}":{per_token(rate)}'
        for name, rate in rates.items()
        if name in _FIELDS
    ]


def _off_peak(variant: Variant, as_input: list[str]) -> str:
    windows = [
        {
            "hours_utc": [span.replace("24:00", "00:00") for span in window["hours"]],
            "weekdays": window["days"],
        }
        for window in variant["windows"]
    ]
    fields = _token_fields(_filled(variant["rates"], as_input))
    return f'{{{",".join(fields)},"windows":{compact(windows)}}}'


def _multiples(row: Row) -> Iterator[str]:
    """LiteLLM holds Anthropic's US-only and fast prices as multiples of every rate."""
    base = row["rates"]["input"]
    for variant in row.get("variants", ()):
        conditions = [
            variant[name] for name in ("tier", "region", "above_tokens") if name in variant
        ]
        if base != "0" and conditions in (["us"], ["fast"]) and "input" in variant["rates"]:
            multiple = scaled(ratio(variant["rates"]["input"], base))
            yield f'"{conditions[0]}":{plain(multiple)}'
