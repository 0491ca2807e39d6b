"""opencode's events from `run --format json`, its stored messages, and its exported sessions."""

from collections.abc import Iterator

from ratecard.logs.dates import when
from ratecard.logs.formats.format import Format, call_id, guarded, seller_of, with_charge
from ratecard.logs.records import Entry, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, part


def _read(line: int, row: Json) -> Iterator[Entry]:
    for message in entries(row, "messages"):
        info = part(message, "info")
        # A message of several steps keeps only the last one's counts.
        steps = [step for step in entries(message, "parts") if step.get("tokens")]
        for step in steps or [{}]:
            yield from guarded(_step, line, info | step)
    if "messages" not in row:
        yield from guarded(_step, line, row | part(row, "part"))


def _step(line: int, fields: Json) -> Iterator[Entry]:
    get = fields.get
    if not (tokens := dict(part(fields, "tokens"))):
        yield "no call"
        return
    # Earlier versions left the reasoning in the output, as the total then shows.
    others = sum((tokens["input"], tokens["output"], *part(tokens, "cache").values()))
    if tokens.get("total") == others and (tokens.get("reasoning") or 0) <= tokens["output"]:
        tokens["output"] -= tokens.get("reasoning") or 0
    # It states a cost of 0 for a model that it has no price for.
    usage = with_charge(read_as("opencode", tokens), get("cost") or None, "cost")
    model, at = get("modelID"), when(get("timestamp") or part(fields, "time").get("created"))
    seller = seller_of(get("providerID"), model)
    # A message and its step have one id and the same counts; two steps' prompts differ.
    own = call_id(get("messageID") or get("id"), at)
    own = own and f"{own} {usage.prompt_tokens}"
    yield Record(line, model, usage, *at, seller, call_id=own, fields=fields)


def _claims(row: Json) -> bool:
    messages = (part(message, "info") for message in entries(row, "messages"))
    return any(
        "sessionID" in one and ("part" in one or "role" in one or "messageID" in one)
        for one in (row, *messages)
    )


FORMAT = Format("opencode", ("sessionID", "info"), _claims, lambda: _read)
