"""The LiteLLM proxy's spend logs."""

from ratecard.logs.formats.format import Format, call, is_true
from ratecard.logs.records import Entry, nested
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import with_note
from ratecard.usage.normalize import read_as

_COUNTS = ("prompt_tokens", "completion_tokens", "total_tokens")
_NO_SPLIT = Note("cache_missing", "a spend log without its metadata does not say what was cached")


def _read(line: int, fields: Json) -> Entry:
    get, metadata = fields.get, nested(fields, "metadata")
    # The proxy's own cache answered, or no provider did.
    has_failed = get("status") == "failure" and not get("completion_tokens")
    if has_failed or is_true(get("cache_hit"), "cache_hit"):
        return "free"
    details = nested(metadata, "additional_usage_values") | nested(metadata, "usage_object")
    usage = read_as("litellm", {name: get(name) for name in _COUNTS} | details)
    has_split = not metadata.keys().isdisjoint(("usage_object", "additional_usage_values"))
    if not (has_split or "embedding" in str(get("call_type"))):
        usage = with_note(usage, _NO_SPLIT)
    basis, is_batch = nested(metadata, "cost_breakdown").get, "batch" in str(get("call_type"))
    tier = "batch" if is_batch else basis("service_tier")
    terms = (get("custom_llm_provider"), tier, basis("data_residency") or basis("vertex_location"))
    model, at = get("model"), get("startTime") or get("starttime") or get("start_time")
    record = call(
        line, fields, model, usage, at, *terms, own=get("request_id"), charge=get("spend")
    )
    record.prompt_size = 0 if is_batch else None
    return record


def _claims(row: Json) -> bool:
    marks = ("call_type", "custom_llm_provider", "cache_hit")
    return "prompt_tokens" in row and not row.keys().isdisjoint(marks)


FORMATS = (Format("litellm", ("spend",), _claims, lambda: _read),)
