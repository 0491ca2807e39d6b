"""Reading an ordinary call in a fraction of a microsecond, once its field names are known.

A quick reader gives what `tally` would, or None for anything out of the ordinary.
"""

from collections.abc import Callable, Iterable
from typing import Any

from ratecard.model.price import Json
from ratecard.usage.counts import Counts, Usage
from ratecard.usage.shape import Shape, is_no_count
from ratecard.usage.values import MAX_COUNT, fields_of

Quick = Callable[[Json], Counts | None]
_COUNTS = ("input", "output", "cache_read", "cache_write", "reasoning", "total")
_LABELS = ("region", "speed", "requests")
_NOTHING_RARE = Usage()[7:]


def quick_reader(shape: Shape, names: Iterable[str], paths: Iterable[str]) -> Quick | None:
    """Make the reader for usages of this shape with these top-level names."""
    keys: dict[str, str] = {}
    tiers, unusual = [], []
    groups: list[tuple[str, dict[str, str | None]]] = []
    for name in names:
        if not isinstance(name, str):
            return None
        meaning = shape.meaning(name)
        if meaning in _COUNTS + _LABELS and meaning not in keys:
            keys[meaning] = name
        elif meaning == "tier":
            tiers.append(name)
        elif meaning != "charge" and shape.is_group(name):
            inside = (path for path in (*shape.fields, *paths) if path.startswith(f"{name}."))
            groups.append((name, {path[len(name) + 1 :]: shape.meaning(path) for path in inside}))
        elif meaning != "free" and (meaning or not is_no_count(name)):
            unusual.append(name)
    if shape.always_adjusts or "input" not in keys or "output" not in keys:
        return None
    if len(keys) == 2 and not (tiers or groups or unusual):
        return _pair_reader(keys["input"], keys["output"])
    return _reader(shape, keys, tiers, groups, unusual)


def read_plain(usage: Usage) -> Counts | None:
    prompt, output, read, written, reasoning, tier, region = usage[:7]
    if (
        usage[7:] == _NOTHING_RARE
        and type(prompt) is type(output) is type(read) is type(written) is type(reasoning) is int
        and 0 <= read <= prompt < MAX_COUNT
        and 0 <= reasoning <= output < MAX_COUNT
        and 0 <= written < MAX_COUNT
        and (tier is None or type(tier) is str)
        and (region is None or type(region) is str)
    ):
        return prompt, output, read, written, reasoning, tier, region, None
    return None


def _pair_reader(input_key: str, output_key: str) -> Quick:
    def read(usage: Json) -> Counts | None:
        prompt, output = usage[input_key], usage[output_key]
        if (
            type(prompt) is type(output) is int
            and 0 <= prompt < MAX_COUNT
            and 0 <= output < MAX_COUNT
        ):
            return prompt, output, 0, 0, 0, None, None, None
        return None

    return read


def _reader(
    shape: Shape,
    keys: dict[str, str],
    tiers: list[str],
    groups: list[tuple[str, dict[str, str | None]]],
    unusual: list[str],
) -> Quick:
    input_key, output_key, read_key, write_key, reasoning_key, total_key = (
        keys.get(meaning, "") for meaning in _COUNTS
    )
    region_key, speed_key, requests_key = (keys.get(meaning, "") for meaning in _LABELS)
    reads_apart, writes_apart = "cache_read" in shape.apart, "cache_write" in shape.apart
    reasoning_apart = "reasoning" in shape.apart
    # A charge of zero says something, unlike a count of zero.
    charges = {name for name in unusual if shape.meaning(name) == "charge" or "cost" in name}
    has_labels = bool(tiers or region_key or speed_key or requests_key)

    # One long function, since each call of another would add a tenth to its time.
    def read_usage(usage: Json) -> Counts | None:
        prompt, output = usage[input_key], usage[output_key]
        if not read_key or (read := usage[read_key]) is None:
            read = 0
        if not write_key or (written := usage[write_key]) is None:
            written = 0
        if not reasoning_key or (reasoning := usage[reasoning_key]) is None:
            reasoning = 0
        tier = region = rare = None
        if unusual:
            for name in unusual:
                if (value := usage[name]) is not None and (value or name in charges):
                    return None
        if groups:
            hour = short = 0
            for name, meanings in groups:
                if not (group := usage[name]):
                    continue
                if type(group) is not dict:
                    if type(group) is list:
                        if len(group) == 1 and _is_text(group[0]):
                            continue
                        return None
                    group = fields_of(group)
                for inner in group:
                    if not (value := group[inner]):
                        continue
                    meaning = meanings[inner]
                    if meaning == "cache_read" and not read:
                        read = value
                    elif meaning == "reasoning" and not reasoning:
                        reasoning = value
                    elif meaning == "cache_write" and not written:
                        written = value
                    elif meaning == "cache_write_short" and not short:
                        short = value
                    elif meaning == "cache_write_1h" and not hour:
                        hour = value
                        rare = {"cache_write_1h_tokens": hour}
                    elif meaning != "free":
                        return None
            if (hour or short) and not (
                type(hour) is type(short) is int and 0 <= hour <= hour + short <= written
            ):
                return None
        if not (
            type(prompt) is type(output) is type(read) is type(written) is type(reasoning) is int
            and 0 < prompt < MAX_COUNT
            and 0 <= output < MAX_COUNT
            and 0 <= written < MAX_COUNT
        ):
            return None
        if reads_apart:
            prompt += read
        if written and not writes_apart:
            prompt -= written
        if reasoning_apart:
            output += reasoning
        if not (0 <= read <= prompt < MAX_COUNT and 0 <= reasoning <= output < MAX_COUNT):
            return None
        if total_key and not 0 <= (usage[total_key] or 0) <= prompt + written + output:
            return None
        if has_labels:
            for name in tiers:
                if value := usage[name]:
                    if not isinstance(value, str):
                        return None
                    # An enum's own text would be its name.
                    tier = tier or (value if type(value) is str else str.__str__(value))
            if speed_key and usage[speed_key] == "fast":
                tier = "fast"
            if region_key and (region := usage[region_key]) is not None and type(region) is not str:
                return None
            if requests_key and (requests := usage[requests_key]) not in (None, 0, 1):
                if type(requests) is not int or not 0 < requests < MAX_COUNT:
                    return None
                rare = {**(rare or {}), "requests": requests}
        return prompt, output, read, written, reasoning, tier, region, rare

    return read_usage


def _is_text(entry: Any) -> bool:
    """Gemini lists its counts by modality, even where all is text."""
    fields = fields_of(entry)
    return (
        len(fields) == 2
        and fields.get("modality") in ("TEXT", "text")
        and ("token_count" in fields or "tokenCount" in fields or "tokens" in fields)
    )
