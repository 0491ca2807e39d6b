"""Reading flat records of the five common counts, which is most of a large log of one's own."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

import msgspec

from ratecard.logs.files.cells import NULLS
from ratecard.logs.formats import possible
from ratecard.logs.formats.calls import Calls
from ratecard.logs.formats.flat_names import layout_of
from ratecard.logs.formats.format import MISREAD, Quick
from ratecard.logs.records import Record
from ratecard.model.times import read_moment

# The names that mean what Usage's own do, beside any other of them.
_COUNTS = (
    (
        "input_tokens",
        "output_tokens",
        "cache_read_tokens",
        "cache_write_tokens",
        "reasoning_tokens",
    ),
    ("input_tokens", "output_tokens", "cached_tokens", "", "reasoning_tokens"),
    ("prompt_tokens", "completion_tokens", "cached_tokens", "", ""),
)
_LABELS = ("seller", "tier", "region")
_UNSAID = NULLS | {""}
# A row gets two more cells, which stand in for the counts and the labels that it lacks.
_ZERO, _NONE = -2, -1


@lru_cache(maxsize=256)
def _plan(names: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[Any, Any, Any] | None:
    """Give getters of a row's figures and labels, and its decoder; None if more may matter."""
    layout = layout_of(*names)
    places = {usual: names.index(name) for name, usual in layout.counts.items()}
    fitting = (one for one in _COUNTS if {*one[:2]} <= places.keys() <= {*one, "total_tokens"})
    more = (*layout.usage, *layout.envelopes, *layout.doubtful, *layout.labels.keys() - _LABELS)
    if more or layout.is_response or possible(*names) or not (counts := next(fitting, None)):
        return None
    if not (len(layout.model) == len(layout.time) == 1 and {*wanted} <= {*names}):
        return None
    figures = [*map(names.index, (*layout.model, *layout.time))]
    figures += (places.get(name, _ZERO) for name in (*counts, "total_tokens"))
    labels = [names.index(layout.labels[n]) if n in layout.labels else _NONE for n in _LABELS]
    labels += map(names.index, wanted)
    kinds = dict.fromkeys(places.values(), int) | dict.fromkeys((figures[0], *labels), str)
    fields = [(f"_{at}", kinds.get(at, str | int | float | None)) for at in range(len(names))]
    renamed = {f"_{at}": name for at, name in enumerate(names)}
    try:
        row = msgspec.defstruct("Row", fields, rename=renamed, forbid_unknown_fields=True, gc=False)
    except ValueError:  # A name has a character that a struct's cannot.
        return None
    return itemgetter(*figures), itemgetter(*labels), msgspec.json.Decoder(row).decode


def quick_reader(
    calls: Calls, names: Sequence[str], wanted: tuple[str, ...], *, is_json: bool
) -> Quick | None:
    if not (plan := _plan(tuple(names), wanted)):
        return None
    figures, labels, decode = plan
    as_tuple: Callable[[Any], tuple[Any, ...]] = msgspec.structs.astuple

    def read(line: int, row: Any) -> Record | None:
        try:
            cells = [*(as_tuple(decode(row)) if is_json else row), 0, None]
            model, at, prompt, output, cached, written, reasoning, total = figures(cells)
            if not is_json:
                prompt, output, cached, written = (
                    int(prompt),
                    int(output),
                    int(cached),
                    int(written),
                )
                reasoning, total = int(reasoning), int(total)
            day, moment = read_moment(at)
        except MISREAD:
            return None
        size, said = prompt + output + written, labels(cells)
        is_sound = (
            0 <= cached <= prompt and 0 <= reasoning <= output and 0 <= written <= size < 10**15
        )
        if not (is_sound and total <= size and model not in _UNSAID and _UNSAID.isdisjoint(said)):
            return None
        calls.tokens += size
        counts = (prompt, output, cached, written, reasoning, None, None, 0)
        return Record(line, model, counts, day, moment, said[0], said[1], said[2], None, said[3:])

    return read
