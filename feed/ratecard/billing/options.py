"""Narrowing a unit price to the options of one call."""

import re
from collections.abc import Mapping

from ratecard.errors import InvalidUsage, UnknownRate
from ratecard.model.money import plain
from ratecard.model.price import BASE, Price, Rates, When

Options = tuple[tuple[str, str], ...]

# Extras that a call has only if it asks for them.
_DEFAULTS = {"annotated": "false", "voice_control": "false"}
_RESOLUTIONS = {"1440p": "2k", "2160p": "4k"}
_OTHER = "other"  # as a variant's value: any that no variant names


def read_options(given: object) -> Options:
    if not isinstance(given, Mapping):
        raise InvalidUsage(
            f"the options must be a dict such as {{'size': '1024x1024'}}, not {given!r:.40}"
        )
    options = {
        str(name).strip().lower(): re.sub(
            r"(?<=\d)[- ]*[x×*][- ]*(?=\d)", "x", str(value).strip().lower()
        )
        for name, value in given.items()
        if value is not None
    }
    return tuple(sorted(options.items()))


def _resolution_of(size: str) -> str | None:
    """Name a video's resolution by its shorter side."""
    sides = re.fullmatch(r"(\d{1,5})x(\d{1,5})", size)
    name = sides and f"{min(map(int, sides.groups()))}p"
    return _RESOLUTIONS.get(name, name) if name else None


def narrowed(row_id: str, price: Price, options: Options) -> tuple[Price, dict[str, UnknownRate]]:
    """Give the price without options, and why each rate that they do not settle is missing."""
    given = _DEFAULTS | dict(options)
    if "resolution" in given:
        given["resolution"] = _RESOLUTIONS.get(given["resolution"], given["resolution"])
    elif resolution := _resolution_of(given.get("size", "")):
        given["resolution"] = resolution
    groups: dict[tuple[When, str], dict[Options, Rates]] = {}
    for when, rates in price.items():
        for name in rates:
            groups.setdefault((when._replace(options=()), name), {})[when.options] = rates
    result: Price = {BASE: {}}
    unsettled = {}
    for (when, name), variants in groups.items():
        amounts = {variants[one][name] for one in _fitting(list(variants), given)}
        if len(amounts) == 1:
            result.setdefault(when, {})[name] = amounts.pop()
        elif when == BASE:
            unsettled[name] = _choices(row_id, name, variants, given, is_listed=bool(amounts))
    return result, unsettled


def _fitting(variants: list[Options], given: dict[str, str]) -> list[Options]:
    """Keep the variants that the call may be. Naming a given option beats omitting it."""
    for name, value in sorted(given.items()):
        values = {one: dict(one).get(name) for one in variants}
        if any(values.values()):
            named = [one for one in variants if _matches(values[one] or "", value)]
            # A default only rules out the extra; most rows do not name its absence.
            unnamed = (_OTHER, None) if _DEFAULTS.get(name) == value else (_OTHER,)
            variants = named or [one for one in variants if values[one] in unnamed]
    return variants


def _matches(listed: str, value: str) -> bool:
    bounds = re.fullmatch(r"(\d+)-(\d+)", listed)
    if bounds and value.isdecimal():
        return int(bounds[1]) <= int(value) <= int(bounds[2])
    return listed == value


def _choices(
    row_id: str,
    name: str,
    variants: dict[Options, Rates],
    given: dict[str, str],
    *,
    is_listed: bool,
) -> UnknownRate:
    names = sorted({option for one in variants for option, _ in one})
    missing = [option for option in names if option not in given]
    asked = ", ".join(f"{option}={given[option]:.40}" for option in names if option in given)
    problem = f"depends on {' and '.join(missing)}" if is_listed else f"is not listed for {asked}"
    choices = "; ".join(
        f"{', '.join(f'{option}={value}' for option, value in one)} ({plain(rates[name])})"
        for one, rates in variants.items()
        if one
    )
    return UnknownRate(f"the {name} rate of {row_id} {problem}. Pass options, one of: {choices}")
