"""Reading flat records of ordinary calls, which are most of a large log of one's own."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter
from typing import Any

import msgspec
from msgspec.structs import astuple

from ratecard.logs.files.csv_rows import NULLS
from ratecard.logs.formats import possible
from ratecard.logs.formats.calls import Calls
from ratecard.logs.formats.flat_names import layout_of
from ratecard.logs.formats.format import MISREAD, Quick
from ratecard.logs.records import SHORT, Record, shortened
from ratecard.model.times import read_moment
from ratecard.usage.counts import Usage
from ratecard.usage.normalize import normalize_usage
from ratecard.usage.values import MAX_COUNT

# The names that mean what Usage's own do, beside any other of them.
_COUNTS = (
    Usage._fields[:5],
    ("input_tokens", "output_tokens", "cached_tokens", "", "reasoning_tokens"),
    ("prompt_tokens", "completion_tokens", "cached_tokens", "", ""),
)
_LABELS = ("seller", "tier", "region")
_MAY_NEST = frozenset(("request", "meta", "metadata", "options"))
_Scalar = str | int | float | bool | None
_UNSAID = NULLS | {""}
# A row gets two more cells, which stand in for the counts and the labels that it lacks.
_SPARE, _ZERO, _NONE = [0, None], -2, -1


@lru_cache(maxsize=256)
def _plan(names: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[Any, ...] | None:
    """Give getters of a row's figures and labels, and its decoder; None if more may matter."""
    layout = layout_of(*names)
    places = {usual: names.index(name) for name, usual in layout.counts.items()}
    fitting = (one for one in _COUNTS if {*one[:2]} <= places.keys() <= {*one, "total_tokens"})
    counts = None if layout.usage else next(fitting, None)
    nested = names.index("usage") if layout.usage == ("usage",) and not places else None
    more = (*layout.envelopes, *layout.doubtful, *layout.labels.keys() - _LABELS, *possible(*names))
    more += tuple(_MAY_NEST.intersection(names))
    is_plain = len(layout.model) == len(layout.time) == 1 and not (more or layout.is_response)
    if not (is_plain and (counts or nested is not None) and {*wanted} <= {*names}):
        return None
    figures = [*map(names.index, (*layout.model, *layout.time))]
    figures += (places.get(name, _ZERO) for name in (*(counts or _COUNTS[0]), "total_tokens"))
    labels = [names.index(layout.labels[n]) if n in layout.labels else _NONE for n in _LABELS]
    labels += map(names.index, wanted)
    kinds: dict[Any, Any] = dict.fromkeys(places.values(), int) | {nested: dict}
    kinds |= dict.fromkeys((figures[0], *labels), str)
    fields = [(f"_{at}", kinds.get(at, _Scalar)) for at in range(len(names))]
    renamed = {f"_{at}": name for at, name in enumerate(names)}
    try:
        row = msgspec.defstruct("Row", fields, rename=renamed, forbid_unknown_fields=True, gc=False)
    except ValueError:  # A name has a character that a struct's cannot.
        return None
    decoder = msgspec.json.Decoder(row, float_hook=Decimal)
    return itemgetter(*figures), nested, max(labels) >= 0 and itemgetter(*labels), decoder.decode


def quick_reader(
    calls: Calls, names: Iterable[str], wanted: tuple[str, ...], *, is_json: bool
) -> Quick | None:
    if not (plan := _plan(tuple(names), wanted)):
        return None
    figures, nested, labels, decode = plan

    def read(line: int, row: Any) -> Record | None:
        try:
            cells = [*astuple(decode(row)), 0, None] if is_json else row + _SPARE
            model, at, prompt, output, cached, written, thought, total = figures(cells)
            if not is_json:
                prompt, output, cached = int(prompt), int(output), int(cached)
                if written != 0 or thought != 0 or total != 0:
                    written, thought, total = int(written), int(thought), int(total)
            counts: Any = (prompt, output, cached, written, thought, None, None, 0)
            if nested is not None:
                if len(counts := shortened(normalize_usage(cells[nested], model))) > SHORT:
                    return None
                prompt, output, cached, written, thought = counts[:5]
            day, moment = read_moment(at)
        except MISREAD:
            return None
        size, record = prompt + output + written, Record(line, model, counts, day, moment)
        is_sound = 0 <= cached <= prompt and 0 <= thought <= output and written >= 0
        if not (is_sound and total <= size < MAX_COUNT) or model in _UNSAID:
            return None
        if labels:
            if not _UNSAID.isdisjoint(said := labels(cells)):
                return None
            (record.seller, record.tier, record.region), record.labels = said[:3], said[3:]
        calls.tokens += size
        return record

    return read
