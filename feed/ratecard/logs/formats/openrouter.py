"""OpenRouter's activity export."""

from ratecard.billing.quote import exact_sum
from ratecard.logs.formats.format import Format, call, shape
from ratecard.logs.records import Entry
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import exact_number

_CHARGES = ("cost_total", "byok_usage_inference")
_SHAPE = shape("openrouter")


def _read(line: int, fields: Json) -> Entry:
    filled = {name: value for name, value in fields.items() if value not in (None, "")}
    get, usage = filled.get, read_as(_SHAPE, {k: v for k, v in fields.items() if v != ""})
    if stated := [exact_number(filled[name], name) for name in _CHARGES if name in filled]:
        usage = usage._replace(charge=exact_sum(stated))
    variant = str(get("variant", "standard")).strip().lower()
    model = fields["model_permaslug"].strip() + f":{variant}" * (variant != "standard")
    return call(
        line, fields, model, usage, get("created_at"), "openrouter", own=get("generation_id")
    )


FORMATS = (
    Format("openrouter", ("model_permaslug",), lambda row: "tokens_prompt" in row, lambda: _read),
)
