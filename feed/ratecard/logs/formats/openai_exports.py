"""OpenAI's usage and cost exports, from its API or its dashboard."""

from ratecard.logs.dates import when
from ratecard.logs.formats.buckets import by_result, dollars, results_of
from ratecard.logs.formats.format import Format, is_true, shape, words
from ratecard.logs.records import Charge, Entry, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """Its audio and image counts leave out what was cached."""
    for medium in ("audio", "image"):
        cached = found.get(f"cache_read_{medium}", 0)
        found[f"input_{medium}"] = found.get(f"input_{medium}", 0) + cached


_SHAPE = shape("openai", _adjust)


def _usage(line: int, fields: Json) -> Entry:
    filled = {name: value for name, value in fields.items() if value not in (None, "")}
    if filled.keys() <= {*words("openai", "labels", "others")}:
        return "no call"  # a day with no use
    usage, day = read_as(_SHAPE, filled), when(fields["start_time"])[0]
    tier = "batch" if is_true(fields.get("batch"), "batch") else fields.get("service_tier")
    size = None if filled.get("num_model_requests") else 0
    return Record(line, fields.get("model"), usage, day, None, "openai", tier, prompt_size=size)


def _cost(line: int, fields: Json) -> Entry:
    amount = fields.get("amount") or {
        "value": fields["amount_value"],
        "currency": fields.get("amount_currency"),
    }
    if amount["value"] in (None, "") and not fields.get("line_item"):
        return "no call"
    # An item is like `gpt-5, cached input`, or names a tool.
    item = str(fields.get("line_item") or "").strip()
    model, comma, _ = item.rpartition("|")[2].partition(",")
    value = dollars(amount["value"], amount.get("currency"), "the amount")
    day = when(fields["start_time"] or "?")[0] or ""
    return Charge(line, model.strip() if comma else None, item, value, day, "openai")


def _is_usage(row: Json) -> bool:
    return row.get("results") == [] or any(
        "num_model_requests" in result or str(result.get("object")).startswith("organization.usage")
        for result in results_of(row)
    )


def _is_cost(row: Json) -> bool:
    return any("amount_value" in one or type(one.get("amount")) is dict for one in results_of(row))


FORMATS = (
    Format("openai-costs", ("start_time",), _is_cost, lambda: by_result(_cost, "openai")),
    Format("openai-usage", ("start_time",), _is_usage, lambda: by_result(_usage, "openai")),
)
