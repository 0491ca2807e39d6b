"""From a usage's values to counts: each is billed, known to be free, or refused by name."""

from collections.abc import Sequence
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import UNITS, Usage, meters, plain_usage
from ratecard.usage.shape import FRACTIONAL, QUANTITIES, WHOLE_NUMBERS, Shape, is_no_count
from ratecard.usage.values import (
    MAX_COUNT,
    exact_number,
    fields_of,
    flatten,
    is_nonzero_number,
    is_object,
    shown,
    whole_number,
)

Steps = Sequence[tuple[Any, str, bool]]  # a path, one of its meanings, and whether that is a count
_FIELDS = {key: name for name in Usage._fields for key in (name, name.removesuffix("_tokens"))}
_new, _ONLY_TWO = tuple.__new__, Usage()[2:]
_TOOL_INPUT = Note(
    "tool_input",
    "tool-use prompt tokens are billed as input; the seller does not say when it charges them",
)
_TOTAL_ONLY = Note("total_only", "the usage gives only a total, and output costs more than input")
_NO_OUTPUT = Note("no_output", "the output count is missing, null or empty, which is not 0")
_REASONING_APART = Note(
    "reasoning_apart", "the reasoning count is above the completion count, so both are billed"
)


class UnknownCount(InvalidUsage):
    """The usage has a count under a name that its shape does not know."""


class NullInput(InvalidUsage):
    """The usage has its input field, with nothing in it."""


def steps_for(shape: Shape, names: Sequence[object]) -> Steps:
    """Work out once what to do with each value of a usage that has these paths."""
    steps = []
    for name in names:
        path = str(name)
        meanings = shape.meaning(path)
        if meanings is None:
            meanings = (
                "group" if shape.is_group(path) else "free" if is_no_count(path) else "unknown"
            )
        steps += [(name, one, one in WHOLE_NUMBERS) for one in meanings.split() if one != "free"]
    return steps


def tally(shape: Shape, steps: Steps, leaves: Json, usage: Json, model: str | None) -> Usage:
    found: Json = {}
    for path, meaning, is_count in steps:
        value = leaves[path]
        if is_count and type(value) is int and 0 <= value < MAX_COUNT and meaning not in found:
            found[meaning] = value
        elif value is not None:
            (_take_count if is_count else _take)(shape, found, str(path), meaning, value)
    if shape.adjust:
        shape.adjust(found, usage, model)
    if "input" not in found or "output" not in found:
        _check_absent(shape, found, steps, leaves, usage)
    elif len(found) == 2:
        return _new(Usage, (found["input"], found["output"]) + _ONLY_TWO)  # noqa: RUF005
    return _settled(shape, found)


def _take_count(shape: Shape, found: Json, path: str, meaning: str, value: Any) -> None:
    count = whole_number(value, path)
    if count and found.get(meaning) not in (None, 0, count):
        raise InvalidUsage(
            f"{path} is {count:,}, but another field gives that count as {found[meaning]:,}"
        )
    found[meaning] = found.get(meaning) or count


def _check_absent(shape: Shape, found: Json, steps: Steps, leaves: Json, usage: Json) -> None:
    """A count that is left out is 0, but one that is null is not known."""
    nulls = [meaning for path, meaning, _ in steps if leaves[path] is None]
    total = found.get("total", 0)
    if "input" not in found:
        if QUANTITIES.isdisjoint(found) and not total:
            raise no_counts(usage)
        is_total_only = total and not any(map(found.get, QUANTITIES))
        if "input" in nulls and found.keys().isdisjoint(UNITS) and not is_total_only:
            raise NullInput("the input count is null or empty, which is not the same as 0")
    is_null = "output" in nulls and "output" not in found and not shape.omits_zeros
    if is_null and total <= found.get("input", 0):
        add_note(found, _NO_OUTPUT)


def no_counts(usage: Json) -> InvalidUsage:
    return InvalidUsage(
        f"no token counts among the fields {sorted(map(str, usage))!s:.200}: pass a provider's "
        "usage or response, input_tokens and output_tokens, or a unit such as images"
    )


def add_note(found: Json, note: Note) -> None:
    found["notes"] = (*found.get("notes", ()), note)


def hosted_tool(name: str) -> Note:
    return Note("hosted_tool", f"the call used a hosted tool ({name}), whose fee is left out")


def _take(shape: Shape, found: Json, path: str, meaning: str, value: Any) -> None:
    """Read a value that is no count of tokens."""
    kind, _, name = meaning.partition(":")
    if kind in ("tier", "speed", "region", "seller", "at") and not name:
        if not isinstance(value, str):
            raise InvalidUsage(f"the usage's {kind} must be text, not {shown(value)}")
        found[kind] = found.get(kind) or str.__str__(value)  # not an enum's name
    elif kind == "unknown":
        _refuse_counts(shape, path, value)
    elif kind in UNITS:
        number = exact_number(value, path) if kind in FRACTIONAL else whole_number(value, path)
        if found.get(kind) and number and number != found[kind]:
            raise InvalidUsage(f"{path} is {number}, but another field gives {found[kind]} {kind}")
        found[kind] = found.get(kind) or (int(number) if number == int(number) else number)
    elif kind == "charge":
        found.setdefault(kind, exact_number(value, path))
    elif kind == "option":
        found.setdefault("options", {})[name or path.rpartition(".")[2]] = str(value).lower()
    elif not value:
        return
    elif kind == "tier":
        found[kind] = name
    elif kind == "repeat":
        found.setdefault(kind, {})[path] = whole_number(value, path)
    elif kind == "tool" and exact_number(value, path):
        add_note(found, hosted_tool(path))
    elif kind == "unpriced" and exact_number(value, path):
        add_note(found, Note("unpriced_count", f"{path} has no known price, and is left out"))
    elif kind == "group":
        raise InvalidUsage(f"the usage has an unexpected form: {path} is {shown(value)}")


def _refuse_counts(shape: Shape, path: str, value: Any) -> None:
    """A number under a name that the shape does not have may be billable."""
    parent = path.rpartition(".")[0]
    if shape.fields.get(parent) in WHOLE_NUMBERS:
        whole_number({path.rpartition(".")[2]: value}, parent)
    if isinstance(value, list | tuple):
        for item in value:
            inner = flatten(fields_of(item), f"{path}.") if is_object(item) else {path: item}
            for name, leaf in inner.items():
                if not is_no_count(name):
                    _refuse_counts(shape, name, leaf)
    elif is_nonzero_number(value) or (value is True and path.lower().endswith("tokens")):
        raise _unknown(path)


def _unknown(path: str) -> UnknownCount:
    return UnknownCount(
        f"cannot tell how {path:.100} is billed beside the other fields of this usage: "
        "give one provider's usage as it came, or use only the names of ratecard.Usage"
    )


def _settled(shape: Shape, found: Json) -> Usage:
    """Bring the counts to Usage's meaning, in which the input holds reads and no writes."""
    take = found.pop
    prompt, output = take("input", 0), take("output", 0)
    read, reasoning, written = take("cache_read", 0), take("reasoning", 0), _written(found)
    if "cache_read" in shape.apart:
        prompt += read
    if "cache_write" not in shape.apart:
        prompt -= written
    if "reasoning" in shape.apart:
        output += reasoning
    if tools := take("tool_input", 0):
        prompt += tools
        add_note(found, _TOOL_INPUT)
    total = take("total", 0)
    if (gap := total - prompt - written - output) > 0:
        if gap == total:
            prompt = total
            add_note(found, _TOTAL_ONLY)
        elif gap == reasoning:  # xAI, for one, counts reasoning beside the output.
            output += gap
        elif gap in (read + written, read, written):
            prompt += gap
            add_note(found, _above_parts(gap, "cached tokens that the input count leaves out"))
        else:
            output, reasoning = output + gap, reasoning + gap
            add_note(found, _above_parts(gap, "thinking, and billed as output"))
    if reasoning > output and total and "prompt_tokens" in shape.marks:
        output += reasoning
        add_note(found, _REASONING_APART)
    for path, count in take("repeat", {}).items():
        if count not in (prompt, prompt + written, prompt - read, output):
            raise _unknown(path)
    tier = take("tier", None)
    tier, region = "fast" if take("speed", None) == "fast" else tier, take("region", None)
    usage = plain_usage(prompt, output, read, written, reasoning, tier, region)
    if rest := found and _rest(shape, found, prompt, read):
        usage = usage._replace(**rest)
    if rest or read > prompt or reasoning > output:
        meters(usage)
    return usage


def _above_parts(gap: int, taken_as: str) -> Note:
    return Note(
        "total_above_parts",
        f"the total is {gap:,} tokens above its parts; they are taken as {taken_as}",
    )


def _written(found: Json) -> int:
    written: int = found.pop("cache_write", 0)
    short = found.pop("cache_write_short", 0)
    split: int = short + found.get("cache_write_1h", 0) + found.get("cache_write_12h", 0)
    if written and split > written:
        raise InvalidUsage(
            f"impossible counts: the cache writes by lifetime add up to {split:,}, "
            f"but their total is {written:,}"
        )
    return written or split


def _rest(shape: Shape, found: Json, prompt: int, read: int) -> Json:
    """Give the less common fields of the Usage."""
    video = found.pop("cache_read_video", 0)
    if video:  # Cached video has no rate of its own, so it is an ordinary cache read.
        found["input_video"] = found.get("input_video", 0) - video
    if read and shape.name != "ratecard" and any(found.values()):
        _split_cached_media(found, prompt, read)
    if found.get("requests") == 1:
        del found["requests"]
    rest: Json = {}
    for name, value in found.items():
        if value and name in UNITS:
            rest.setdefault("units", {})[name] = value
        elif name in _FIELDS and (value or name in ("charge", "requests")):
            rest[_FIELDS[name]] = value
    return rest


def _split_cached_media(found: Json, prompt: int, read: int) -> None:
    """Where more was cached than the prompt has text, the rest must have been its media."""
    if found.get("cache_read_audio") or found.get("cache_read_image") or read > prompt:
        return
    media = {name: found.get(f"input_{name}", 0) for name in ("image", "video", "audio")}
    if (left := read - prompt + sum(media.values())) <= 0:
        return
    text = f"the usage does not say what was cached: its text is taken first, then {left:,} tokens"
    add_note(found, Note("cached_media", f"{text} of its images, video and audio"))
    for name, count in media.items():
        cached = min(count, left)
        left -= cached
        if name == "video":
            found["input_video"] = count - cached
        else:
            found[f"cache_read_{name}"] = cached
