"""pi's sessions. A fork copies its parent's entries."""

from collections.abc import Iterator

from ratecard.logs.dates import when
from ratecard.logs.formats.format import Format, Read, call_id, seller_of, with_charge
from ratecard.logs.records import Entry, Problem, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape
from ratecard.usage.values import part

_SHAPE = Shape(
    "pi",
    {
        **{name: name for name in ("input", "output", "reasoning")},
        "cacheRead": "cache_read",
        "cacheWrite": "cache_write",
        "cacheWrite1h": "cache_write_1h",
        "totalTokens": "total",
        "cost.*": "free",
    },
    apart=("cache_read", "cache_write"),
)
_SELLERS = {
    "openai-codex": "openai",
    "azure-openai-responses": "azure",
    "google-gemini-cli": "google",
}
_TYPES = ("message", "model_change", "compaction", "branch_summary")


def _start() -> Read:
    chosen: Json = {}  # A summary is written by the session's model, and does not name it.

    def read(line: int, fields: Json) -> Iterator[Entry]:
        call = part(fields, "message") or fields
        if model := call.get("responseModel") or call.get("model") or call.get("modelId"):
            chosen.update(model=model, provider=call.get("provider"))
        counts = part(call, "usage")
        if not any(count for count in counts.values() if type(count) is not dict):
            yield "no call"
        elif call.get("role") == "toolResult" and not model:
            yield Problem(
                line, "unknown model", "a tool called a model that the line does not name"
            )
        else:
            stated = part(counts, "cost").get("total") or None
            usage = with_charge(read_as(_SHAPE, counts), stated, "cost.total")
            model, provider = chosen.get("model"), chosen.get("provider")
            seller = seller_of(_SELLERS.get(str(provider), provider), model)
            at = when(fields.get("timestamp") or call.get("timestamp"))
            own = call_id(call.get("responseId") or fields.get("id"), at)
            yield Record(line, model, usage, *at, seller, call_id=own)

    return read


def _claims(row: Json) -> bool:
    counts = part(part(row, "message") or row, "usage")
    return row["type"] in _TYPES and ("cacheRead" in counts or (not counts and "parentId" in row))


FORMAT = Format("pi", ("type",), _claims, _start)
