"""What a whole response adds to its usage: the tier it ran on, and the tools it called."""

from collections.abc import Mapping
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage.counts import Counts

USAGE_KEYS = ("usage", "usageMetadata", "usage_metadata")
RESPONSE_KEYS = ("service_tier", "serviceTier", "output", "candidates")
_GROUNDED = "the response used Google Search, whose fee depends on a free quota and is left out"


def fields_of(value: Any) -> Json:
    """View a dict or an SDK's object as a dict, one level deep."""
    if type(value) is dict:
        return value
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    if hasattr(value, "__dict__"):
        return {**vars(value), **(getattr(value, "model_extra", None) or {})}
    raise InvalidUsage(f"expected a usage object or dict, not {value!r:.60}")


def with_response(counts: Counts, response: Json) -> Counts:
    tier = response.get("service_tier") or response.get("serviceTier")
    if tier and not counts[5]:
        name = tier if isinstance(tier, str) else _wrapped_tier(tier)
        counts = (*counts[:5], name, counts[6], counts[7])
    extra: Json = {}
    if type(output := response.get("output")) is list:
        for item in map(fields_of, filter(_is_object, output)):
            kind = item.get("type")
            if kind == "file_search_call":
                extra["file_searches"] = extra.get("file_searches", 0) + 1
            elif kind == "web_search_call" and _is_search(item):
                extra["web_searches"] = extra.get("web_searches", 0) + 1
    if type(candidates := response.get("candidates")) is list:
        for candidate in map(fields_of, filter(_is_object, candidates)):
            if candidate.get("groundingMetadata") or candidate.get("grounding_metadata"):
                extra["notes"] = (*(counts[7] or {}).get("notes", ()), _GROUNDED)
    return (*counts[:7], {**(counts[7] or {}), **extra}) if extra else counts


def _wrapped_tier(tier: Any) -> str | None:
    """Bedrock gives its tier as the `type` of an object."""
    name = tier if isinstance(tier, int | float | list) else fields_of(tier).get("type")
    if name is None or isinstance(name, str):
        return name
    raise InvalidUsage(f"the response's service tier must be text, not {tier!r:.40}")


def _is_object(value: Any) -> bool:
    return type(value) is dict or hasattr(value, "__dict__")


def _is_search(call: Json) -> bool:
    """Opening or reading a page is a web_search_call too, but has no fee."""
    return bool(fields_of(call.get("action") or {}).get("type", "search") == "search")
