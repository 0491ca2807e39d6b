"""Anthropic's cost export: in cents from its Admin API, and in dollars from its console."""

from ratecard.billing.quote import EXACT
from ratecard.logs.formats.buckets import by_result, dollars, results_of
from ratecard.logs.formats.format import Format
from ratecard.logs.records import Charge, Entry
from ratecard.model.price import Json
from ratecard.model.times import read_moment

_LABELS = (
    *(
        "starting_at",
        "usage_date_utc",
        "model",
        "workspace",
        "workspace_id",
        "api_key",
        "description",
    ),
    *(
        "usage_type",
        "service_tier",
        "context_window",
        "token_type",
        "cost_type",
        "inference_geo",
        "speed",
    ),
)


def _read(line: int, fields: Json, call_id: str) -> Entry:
    get = {name: value for name, value in fields.items() if value not in ("", "--")}.get
    if "amount" in fields:
        amount = EXACT.scaleb(dollars(fields["amount"], get("currency"), "amount"), -2)
    else:
        amount = dollars(fields["cost_usd"], "usd", "cost_usd")
    item = str(get("cost_type") or get("description") or "").replace("_", " ")
    # The console gives a title, such as Claude Sonnet 4.5.
    model = "-".join(str(get("model") or "").lower().replace(".", " ").split())
    is_tokens = item in ("", "token", "tokens")
    day = read_moment(get("starting_at") or fields["usage_date_utc"])[0]
    return Charge(
        line,
        model if model and is_tokens else None,
        item,
        amount,
        day,
        "anthropic",
        fields,
        call_id,
    )


def _claims(row: Json) -> bool:
    is_api = "starting_at" in row and any("amount" in result for result in results_of(row))
    return is_api or {"usage_date_utc", "cost_usd"} <= row.keys()


FORMAT = Format("anthropic-costs", _claims, by_result(_read, _LABELS))
