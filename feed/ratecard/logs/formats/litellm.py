"""The LiteLLM proxy's spend logs."""

from ratecard.logs.formats.format import Format, row_by_row, with_charge
from ratecard.logs.records import FREE, SUMMED, Entry, Record, is_true, nested, when
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import with_note
from ratecard.usage.normalize import read_as

_COUNTS = ("prompt_tokens", "completion_tokens", "total_tokens")
_NO_SPLIT = Note(
    "cache_missing",
    "a spend log without its metadata does not say what was cached, so none is taken to be",
)


def _read(line: int, fields: Json) -> Entry:
    get, metadata = fields.get, nested(fields, "metadata")
    # The proxy's own cache answered, or no provider did.
    if is_true(get("cache_hit")) or (get("status") == "failure" and not get("completion_tokens")):
        return FREE
    details = nested(metadata, "additional_usage_values") | nested(metadata, "usage_object")
    counts = read_as("litellm", {name: get(name) for name in _COUNTS} | details)
    if metadata.keys().isdisjoint(("usage_object", "additional_usage_values")):
        counts = with_note(counts, _NO_SPLIT)
    counts = with_charge(counts, get("spend"), "spend")
    is_batch = "batch" in str(get("call_type"))
    at = when(get("startTime") or get("starttime") or get("start_time"))
    tier, size = ("batch", SUMMED) if is_batch else (None, None)
    return Record(
        line,
        get("model"),
        counts,
        *at,
        get("custom_llm_provider"),
        tier,
        None,
        fields,
        get("request_id") or None,
        size,
    )


def _claims(row: Json) -> bool:
    return (
        "spend" in row
        and "prompt_tokens" in row
        and not row.keys().isdisjoint(("call_type", "custom_llm_provider", "cache_hit"))
    )


FORMAT = Format("litellm", _claims, row_by_row(_read))
