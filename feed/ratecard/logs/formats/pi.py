"""pi's sessions. A fork copies its parent's entries."""

from ratecard.logs.formats.format import Format, Read, by_word, call, seller_of, shape
from ratecard.logs.records import Entry, Problem
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import part

_SHAPE = shape("pi")
_TYPES = ("message", "model_change", "compaction", "branch_summary")


def _start() -> Read:
    model = seller = None  # A summary is written by the session's model, and does not name it.

    def read(line: int, fields: Json) -> Entry:
        nonlocal model, seller
        get = (part(fields, "message") or fields).get
        if named := get("responseModel") or get("model") or get("modelId"):
            provider = by_word("pi", "sellers").get(str(get("provider")), get("provider"))
            model, seller = named, seller_of(provider, named)
        counts = get("usage") or {}
        if not any(count for count in counts.values() if type(count) is not dict):
            return "no call"
        if get("role") == "toolResult" and not named:
            return Problem(line, "unknown model", "a tool called a model that it does not name")
        at, own = fields.get("timestamp") or get("timestamp"), get("responseId") or fields.get("id")
        usage, stated = read_as(_SHAPE, counts), part(counts, "cost").get("total") or None
        return call(line, fields, model, usage, at, seller, own=own, charge=stated)

    return read


def _claims(row: Json) -> bool:
    counts = part(part(row, "message") or row, "usage")
    return row["type"] in _TYPES and ("cacheRead" in counts or (not counts and "parentId" in row))


FORMATS = (Format("pi", ("type",), _claims, _start),)
