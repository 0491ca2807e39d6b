"""Every rate that a price can hold. A new one needs a line here, and an adapter that reads it."""

from typing import Any, NamedTuple

_MILLION = 10**6


class RateType(NamedTuple):
    name: str  # its key in a price's `rates`
    label: str
    unit: str = "tokens"  # what is counted
    per: int = _MILLION  # how many of them the rate pays for
    usage_field: str = ""  # the count that it bills, where the count has a field of its own
    part_of: tuple[str, ...] = ()  # the rates whose counts include that count
    side: str = "input"  # which of input and output it moves with, by tier or region
    same_as: str = ""  # what these tokens cost unless the seller prices them apart
    text_rate: str = ""  # the same tokens' rate as text, which a vendor's rule may allow
    plausible: tuple[str, str] | None = None  # USD, for a rate that input says nothing about


def _tokens(name: str, label: str, *part_of: str, **more: Any) -> RateType:
    """Describe a rate that bills the `<name>_tokens` of a usage."""
    return RateType(name, label, usage_field=f"{name}_tokens", part_of=part_of, **more)


# In published order. `cache_write` is the seller's default lifetime.
_TOKENS = (
    _tokens("input", "Input"),
    _tokens("output", "Output", side="output"),
    _tokens("cache_read", "Cache read", "input"),
    _tokens("cache_write", "Cache write"),
    _tokens("cache_write_1h", "Cache write, 1 hour", "cache_write"),
    _tokens("cache_write_12h", "Cache write, 12 hours", "cache_write"),
    _tokens("reasoning", "Reasoning", "output", side="output", same_as="output"),
    _tokens("citation", "Citations"),
    _tokens("input_audio", "Audio input", "input", text_rate="input"),
    _tokens("output_audio", "Audio output", "output", side="output", text_rate="output"),
    _tokens(
        "cache_read_audio", "Audio cache read", "cache_read", "input_audio", text_rate="cache_read"
    ),
    RateType("cache_write_audio", "Audio cache write"),
    _tokens("input_image", "Image input", "input", same_as="input"),
    _tokens("output_image", "Image output", "output", side="output", text_rate="output"),
    _tokens(
        "cache_read_image", "Image cache read", "cache_read", "input_image", same_as="cache_read"
    ),
    _tokens("input_video", "Video input", "input", same_as="input"),
    _tokens("output_video", "Video output", "output", side="output"),
)


def _fee(name: str, label: str, usage_field: str = "") -> RateType:
    return RateType(name, label, "calls", 1, usage_field, plausible=("0.0002", "1"))


def _unit(name: str, label: str, counted: str, per: int, least: str, most: str) -> RateType:
    return RateType(name, label, counted.rpartition("_")[2], per, counted, plausible=(least, most))


_FEES = (
    RateType(
        "cache_storage_per_mtok_hour",
        "Cache storage",
        "token-hours",
        usage_field="cache_storage_token_hours",
        plausible=("0.01", "100"),
    ),
    _fee("web_search_per_call", "Web search", "web_searches"),
    _fee("web_search_low_per_call", "Web search, low context"),
    _fee("web_search_high_per_call", "Web search, high context"),
    _fee("file_search_per_call", "File search", "file_searches"),
    _fee("maps_search_per_call", "Maps search", "maps_searches"),
    _fee("request_per_call", "Request"),
    _fee("web_search_preview_per_call", "Web search, preview tool"),
)
# These stand in unit-prices.json, and bill the counts in `Usage.units`.
_UNITS = (
    _unit("per_image", "Image", "images", 1, "0.00005", "10"),
    _unit("per_megapixel", "Megapixel", "megapixels", 1, "0.0003", "10"),
    _unit("per_video_second", "Video", "video_seconds", 1, "0.0001", "10"),
    # By the hour, since a price such as 0.111 an hour has no exact decimal per second.
    _unit("per_audio_hour", "Audio", "audio_seconds", 3600, "0.005", "200"),
    _unit("per_million_characters", "Characters", "characters", _MILLION, "0.25", "2000"),
    _unit("per_page", "Page", "pages", 1, "0.0001", "0.4"),
    _unit("per_query", "Query", "queries", 1, "0.00005", "0.5"),
)

RATES = {rate.name: rate for rate in (*_TOKENS, *_FEES, *_UNITS)}
TOKEN_RATES = tuple(rate.name for rate in _TOKENS)
FEES = tuple(rate.name for rate in _FEES)
UNIT_RATES = tuple(rate.name for rate in _UNITS)
CACHE_RATES = ("cache_read", "cache_write", "cache_write_1h", "cache_write_12h")
