"""OpenRouter's activity export."""

from ratecard.billing.quote import exact_sum
from ratecard.logs.formats.format import Format, row_by_row, with_charge
from ratecard.logs.records import Entry, Record, when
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
    counts = read_as(_SHAPE, {name: value for name, value in fields.items() if value != ""})
    if stated := [
        exact_number(fields[name], name) for name in _CHARGES if get(name) not in (None, "")
    ]:
        counts = with_charge(counts, exact_sum(stated), "cost_total")
    variant = str(get("variant") or "").strip()
    model = fields["model_permaslug"].strip() + (
        "" if variant in ("", "standard") else f":{variant}"
    )
    return Record(
        line,
        model,
        counts,
        *when(get("created_at")),
        "openrouter",
        None,
        None,
        fields,
        get("generation_id") or None,
    )


def _claims(row: Json) -> bool:
    return "model_permaslug" in row and "tokens_prompt" in row


FORMAT = Format("openrouter", _claims, row_by_row(_read))
