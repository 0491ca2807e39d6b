"""Anthropic's usage and cost exports, from its Admin and analytics APIs or its console."""

from ratecard.billing.quote import EXACT
from ratecard.errors import InvalidUsage
from ratecard.logs.dates import when
from ratecard.logs.formats.buckets import by_result, dollars, results_of
from ratecard.logs.formats.format import Format, shape, words
from ratecard.logs.records import Charge, Entry, Record, nested
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as

# The export's two context windows meet here.
WINDOW = 200_000
_INPUTS = ("uncached_input_tokens", "usage_input_tokens_no_cache")
_SHAPE = shape("anthropic")


def _spread(row: Json) -> Json:
    """The analytics API keeps an item's labels and figures in objects of their own."""
    inner = ("group", "usage", "cost")
    fields = {name: value for name, value in row.items() if name not in inner}
    return fields | {name: value for key in inner for name, value in nested(row, key).items()}


def _usage(line: int, row: Json) -> Entry:
    fields = _spread(row)
    filled = {name: value for name, value in fields.items() if value not in (None, "", "--")}
    if filled.keys() <= {*words("anthropic", "labels", "others")}:
        return "no call"
    # Unlike `--`, an empty input count is one that was lost.
    lost = {name: None for name in _INPUTS if fields.get(name, 0) in (None, "")}
    get, usage = filled.get, read_as(_SHAPE, filled | lost)
    day = when(get("starting_at") or get("usage_date_utc"))[0]
    tier = get("service_tier") or get("usage_type")
    tier = None if tier == "message" else tier
    size = _prompt_size(get("context_window"), bool(get("requests")))
    model = get("model") or get("model_version")
    return Record(line, model, usage, day, None, "anthropic", tier, prompt_size=size, fields=fields)


def _prompt_size(window: str | None, has_requests: bool) -> int | None:
    if not window:
        return None if has_requests else 0
    if not window.strip().lower().endswith(("200k", "1m")):
        raise InvalidUsage(f"cannot tell how the context_window {window!r:.40} is billed")
    return WINDOW + (window.strip().lower().endswith("1m") or ">" in window)


def _cost(line: int, row: Json) -> Entry:
    fields = _spread(row)
    get = {name: value for name, value in fields.items() if value not in ("", "--")}.get
    if "amount" in fields:  # The APIs give cents, and the console dollars.
        amount = EXACT.scaleb(dollars(fields["amount"], get("currency"), "amount"), -2)
    else:
        amount = dollars(fields["cost_usd"], "usd", "cost_usd")
    item = str(get("cost_type") or get("description") or "").replace("_", " ")
    # The console gives a title, such as Claude Sonnet 4.5.
    title = str(get("model") or "") if item in ("", "token", "tokens") else ""
    model = "-".join(title.lower().replace(".", " ").split()) or None
    day = when(get("starting_at") or get("usage_date_utc"))[0] or ""
    return Charge(line, model, item, amount, day, "anthropic", fields=fields)


def _is_usage(row: Json) -> bool:
    return any(name in _spread(one) for one in results_of(row) for name in _INPUTS)


def _is_cost(row: Json) -> bool:
    amounts = (_spread(one) for one in results_of(row))
    is_api = any("list_amount" in one or {"amount", "starting_at"} <= one.keys() for one in amounts)
    return is_api or {"usage_date_utc", "cost_usd"} <= row.keys()


_KEYS = ("starting_at", "usage_date_utc", "actor")
FORMATS = (
    Format("anthropic-costs", _KEYS, _is_cost, lambda: by_result(_cost, "anthropic")),
    Format("anthropic-usage", _KEYS, _is_usage, lambda: by_result(_usage, "anthropic")),
)
