"""OpenRouter's activity export."""

from ratecard.billing.quote import exact_sum
from ratecard.logs.dates import when
from ratecard.logs.formats.format import Format, call_id, row_by_row
from ratecard.logs.records import Entry, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import Shape
from ratecard.usage.values import exact_number

_CHARGES = ("cost_total", "byok_usage_inference")
_SHAPE = Shape(
    "openrouter_activity",
    {
        "tokens_prompt": "input",
        "tokens_completion": "output",
        "tokens_reasoning": "reasoning",
        "tokens_cached": "cache_read",
        "cost_web_search": "tool",
        "cost_file_processing": "tool",
        **dict.fromkeys((*_CHARGES, "cost_cache", "user", "*_name"), "free"),
    },
)


def _read(line: int, fields: Json) -> Entry:
    get = fields.get
    usage = read_as(_SHAPE, {name: value for name, value in fields.items() if value != ""})
    if stated := [
        exact_number(get(name), name) for name in _CHARGES if get(name) not in (None, "")
    ]:
        usage = usage._replace(charge=exact_sum(stated))
    variant = str(get("variant") or "").strip()
    model = fields["model_permaslug"].strip() + f":{variant}" * (variant not in ("", "standard"))
    at = when(get("created_at"))
    return Record(line, model, usage, *at, "openrouter", call_id=call_id(get("generation_id"), at))


FORMAT = Format(
    "openrouter", ("model_permaslug",), lambda row: "tokens_prompt" in row, row_by_row(_read)
)
