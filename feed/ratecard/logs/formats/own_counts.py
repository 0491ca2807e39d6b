"""Reading the counts of a log of one's own. Any that may change the bill is read or refused."""

import re
from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.logs.formats.flat_names import Layout
from ratecard.logs.formats.format import counts_in
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import Usage, with_note
from ratecard.usage.normalize import normalize_usage
from ratecard.usage.responses import MEDIA_KEYS, RESPONSE_KEYS, read, with_response
from ratecard.usage.shapes import top_level_fields
from ratecard.usage.values import exact_number, is_nonzero_number, part, whole_number

Layers = list[tuple[Json, Layout]]  # a line and the envelopes in it, outermost first

_NO_OUTPUT = Note("no_output", "there is no column for output tokens, such as output_tokens")
_SHARE = Note("rounded_count", "the cached tokens are worked out from a percentage")
_PROVIDERS = frozenset(("object", "choices", "candidates"))
_APART = ("web_searches", "file_searches", "maps_searches", "requests")
_SETTINGS = {"requests", "speed", "inference_geo"}
_TOKEN_WORDS = re.compile(r"tok|cach|search", re.IGNORECASE)


def usage_in(layers: Layers, model: str) -> Usage | None:
    """The innermost usage object counts, with any counts that stand beside it or around it."""
    holders = [pair for pair in layers if any(map(pair[0].get, pair[1].usage))]
    inner, layout = holders[-1] if holders else layers[-1]
    # A provider's own response has no counts but those that its reader knows.
    own = [pair for pair in layers if not pair[1].usage or _PROVIDERS.isdisjoint(pair[0])]
    counts = _counts(own)
    may_be_media = not layout.usage and counts.keys() <= {*_SETTINGS, *MEDIA_KEYS}
    if holders:
        given = next(filter(None, map(inner.get, layout.usage)))
        usage = normalize_usage({**inner, "usage": given}, model)
        usage = _with_those_beside(usage, inner, given, counts, model) if counts else usage
    elif may_be_media and (media := read(inner, model)):
        usage, own = media, [pair for pair in own if pair[0] is not inner]
    elif counts.keys() - _SETTINGS:
        usage, inner = normalize_usage(counts, model), {}
        if usage.input_tokens and top_level_fields("output", "total").isdisjoint(counts):
            usage = with_note(usage, _NO_OUTPUT)
    else:
        return None
    for layer, layout in own:
        usage = _with_doubtful(usage, layer, layout, has_object=bool(holders))
    for layer, layout in reversed(layers):
        if layout.is_response and layer is not inner:
            usage = with_response(usage, layer, model)
    names, get = ("size", "quality", "resolution", "audio") if usage.units else (), layers[0][0].get
    options = {
        name: str(get(name)).lower() for name in names if get(name) not in (None, "", "auto")
    }
    options = part(layers[0][0], "options") | options
    return usage._replace(options={**usage.options, **options}) if options else usage


def _counts(layers: Layers) -> Json:
    """A response's `output` or a row's `input` may be a list or an object, and is then no count."""
    counts: Json = {}
    for layer, layout in layers:
        for name, usual in layout.counts.items():
            value = layer[name]
            if name == usual or not (value is False or isinstance(value, list | dict)):
                if counts.get(usual) not in (None, value) and value is not None:
                    raise _refusal(name)
                counts[usual] = counts.get(usual) if value is None else value
    return counts


def _with_those_beside(usage: Usage, response: Json, given: Any, beside: Json, model: str) -> Usage:
    more = {
        name: value
        for name, value in beside.items()
        if (is_nonzero_number(value) or (value and name in _SETTINGS))
        and not _is_repeat(name, value, usage)
    }
    apart = {name: whole_number(more.pop(name), name) for name in _APART if name in more}
    more = {name: more[name] for name in more if _TOKEN_WORDS.search(name) or name in _SETTINGS}
    for name, value in (more | apart).items():
        if (given.get(name) if name in more else getattr(usage, name)) not in (None, 0, value):
            raise _refusal(name)
    if more:
        usage = normalize_usage({**response, "usage": given | more}, model)
    return usage._replace(**apart) if apart else usage  # type: ignore[arg-type]


def _known(usage: Usage) -> dict[str, tuple[int, ...]]:
    """List the ways in which a wrapper may give each of a usage's counts again."""
    prompt, output, cached, written, reasoning = usage[:5]
    inputs = (prompt, prompt + written, prompt - cached)
    return {
        "input": inputs,
        "output": (output, output - reasoning),
        "cache_read": (cached,),
        "cache_write": (written,),
        "reasoning": (reasoning,),
        "total": tuple(count + output for count in inputs),
    }


def _is_repeat(name: str, value: Any, usage: Usage) -> bool:
    return any(name in top_level_fields(k) and value in ways for k, ways in _known(usage).items())


def _with_doubtful(usage: Usage, layer: Json, layout: Layout, *, has_object: bool) -> Usage:
    for name in layout.doubtful:
        value, folded = layer[name], re.sub(r"[^a-z%]", "", name.lower())
        number = value.rstrip("% ").replace(",", ".") if type(value) is str else value
        is_flag = folded in ("cachehit", "cached") and str(value).lower() == "true"
        may_bill = not has_object or _TOKEN_WORDS.search(name)
        if not (may_bill and (is_flag or is_nonzero_number(number))):
            continue
        is_share = re.search(r"%|percent|pct|rate|ratio", folded) is not None
        if "cach" in folded and usage.cache_read_tokens and (is_share or "hit" in folded):
            continue  # It describes the cached tokens, which have a field of their own.
        if is_flag or (amount := exact_number(number, name)) <= 1:
            raise _refusal(name)
        if re.fullmatch(r"cached?(hit)?(%|percent|pct)", folded):
            cached = int(usage.input_tokens * amount / 100)
            usage = with_note(usage._replace(cache_read_tokens=cached), _SHARE)
        elif folded == "cachehit":
            usage = usage._replace(cache_read_tokens=whole_number(value, name))
        elif not (has_object and "tok" in folded and _is_known(amount, usage)):
            raise _refusal(name)
    for name in layout.others:
        if type(layer[name]) is dict and name not in RESPONSE_KEYS:
            for path, count in counts_in(layer[name], name):
                if not _is_known(count, usage):
                    raise _refusal(path)
    return usage


def _is_known(count: Any, usage: Usage) -> bool:
    return count in usage or any(count in ways for ways in _known(usage).values())


def _refusal(name: str) -> InvalidUsage:
    return InvalidUsage(
        f"cannot tell how {name:.100} is billed: give it a name of ratecard.Usage, "
        "such as output_tokens or cache_read_tokens, or leave it out"
    )
