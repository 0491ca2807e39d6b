"""OpenAI's cost export, from its Costs API or its dashboard. Amounts are dollars."""

from ratecard.logs.formats.buckets import by_result, dollars, results_of
from ratecard.logs.formats.format import Format
from ratecard.logs.records import NO_CALL, Charge, Entry
from ratecard.model.price import Json
from ratecard.model.times import read_moment


def _read(line: int, fields: Json, call_id: str) -> Entry:
    amount = fields.get("amount") or {
        "value": fields["amount_value"],
        "currency": fields.get("amount_currency"),
    }
    if amount["value"] in (None, "") and not fields.get("line_item"):
        return NO_CALL  # a day with no use
    # An item is like `gpt-5, cached input`, or names a tool.
    item = str(fields.get("line_item") or "").strip()
    model, comma, _ = item.rpartition("|")[2].partition(",")
    value = dollars(amount["value"], amount.get("currency"), "the amount")
    day = read_moment(fields["start_time"])[0]
    return Charge(
        line, model.strip() if comma else None, item, value, day, "openai", fields, call_id
    )


def _claims(row: Json) -> bool:
    return "start_time" in row and any(
        "amount_value" in one or "amount" in one for one in results_of(row)
    )


FORMAT = Format(
    "openai-costs",
    _claims,
    by_result(_read, ("start_time", "end_time", "line_item", "project_id", "api_key_id")),
)
