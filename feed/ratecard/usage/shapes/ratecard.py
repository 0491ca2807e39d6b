"""The names of `ratecard.Usage`, and plain counts of units."""

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage.counts import COUNT_FIELDS, UNITS
from ratecard.usage.normalize import normalize_usage
from ratecard.usage.shape import Shape

_AS_GIVEN = frozenset(("passes", "notes", "remarks", "units_repeat_tokens"))


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    if _AS_GIVEN.isdisjoint(usage):
        return
    found.update((name, usage[name]) for name in _AS_GIVEN if usage.get(name))
    try:
        if "passes" in found:
            found["passes"] = tuple((name, normalize_usage(step)) for name, step in found["passes"])
    except InvalidUsage:
        raise
    except (TypeError, ValueError):
        raise InvalidUsage("passes must be pairs of a model and a usage") from None


SHAPE = Shape(
    "ratecard",
    {
        **{name: name.removesuffix("_tokens") for name in COUNT_FIELDS},
        **{path: unit for unit in UNITS for path in (unit, f"units.{unit}")},
        **dict.fromkeys(("options.*", "size", "quality", "resolution"), "option"),
        **dict.fromkeys(sorted(_AS_GIVEN), "kept"),
        "cached_tokens": "cache_read",
        "total_tokens": "total",
        "tier": "tier",
        "service_tier": "tier",
        "region": "region",
        "seller": "seller",
        "at": "at",
        "requests": "requests",
        "charge": "charge",
        "cost": "charge",
        "tool_calls": "free",
    },
    apart=("cache_write",),
    adjust=_adjust,
)
