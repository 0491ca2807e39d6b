"""What a key says: `azure/eu/gpt-4o` names a region, `hd/1024-x-1024/dall-e-3` two options."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

from ratecard.identity import identify, seller_name
from ratecard.identity.bedrock import split_profile
from ratecard.identity.regions import split_region
from ratecard.identity.sellers import traits_of
from ratecard.model.price import BASE, When
from ratecard_sources.common.units import options

_OPTIONS = re.compile(
    r"(?:\b(?P<quality>standard|hd|low|medium|high|xhigh|max)/)?"
    r"(?P<width>\d+|max)-x-(?P<height>\d+|max)/(?:(?P<steps>\d+|max)-steps/)?"
)
_HIGH_RES = "-high-res"  # LiteLLM's own name for Sora at 1792 by 1024
# Second listings of a model that the seller's main one outranks.
_SIDE_PROVIDERS = re.compile("azure_ai|azure_text|bedrock_mantle|.*codestral|palm")


class Place(NamedTuple):
    seller: str
    name: str
    region: str
    rank: int
    when: When  # the options that the key names


def place_of(key: str, provider: str, has_global_price: Container[str] = ()) -> Place:
    """Read a key beside its row's provider, which says who sells it."""
    # Older files give Azure's completion models the provider whose API they share.
    provider = "azure_text" if key.startswith("azure/") and "openai" in provider else provider
    seller = seller_name(provider)
    is_mantle = key.startswith(("bedrock_mantle/", "bedrock/mantle/"))
    key, when = _split_options(key)
    prefix, _, name = key.partition("/")
    prefixed = bool(name) and seller_name(prefix) == seller
    name = name if prefixed else key
    # A bare key may be a copy kept for old callers, as `gemini-exp-1206` is.
    rank = 2 * bool(_SIDE_PROVIDERS.fullmatch(provider)) + (not prefixed and seller != "bedrock")
    # `alibaba` is the international list. Under `dashscope`, videos have Beijing's prices.
    rank -= provider == "qwencloud"
    region = ""
    if "/" in name:
        if traits_of(seller).get("region_in_id"):
            region, name = split_region(name)
        if seller == "bedrock" and "/" in name:
            route, _, name = name.partition("/")
            seller, rank = "aws-claude-platform" if route == "claude_platform" else seller, 3
        elif seller == "perplexity":
            seller = "perplexity-agent"
    # The mantle endpoint serves a call in its own region, at the regional price.
    if is_mantle and identify(seller, name).model in has_global_price:
        region = region or "regional"
    return Place(seller, name, region, rank, when)


def sold_globally(keys: Iterable[str]) -> set[str]:
    """Name the models that Bedrock also sells through a global profile."""
    profiles = (key for key in keys if key.startswith("global.") and split_profile(key)[0])
    return {identify("bedrock", key).model for key in profiles}


def _split_options(key: str) -> tuple[str, When]:
    if key.endswith(_HIGH_RES) and "sora" in key:
        return key.removesuffix(_HIGH_RES), options(resolution="1024p")
    found = _OPTIONS.search(key) if "-x-" in key else None
    if not found:
        return key, BASE
    size = "max" if found["width"] == "max" else f"{found['width']}x{found['height']}"
    when = options(size=size, quality=found["quality"], steps=found["steps"])
    return key.replace(found[0], "", 1), when
