"""opencode's events from `run --format json`, its stored messages, and its exported sessions."""

from collections.abc import Iterator

from ratecard.logs.formats.format import Format, call, guarded, seller_of
from ratecard.logs.records import Entry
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


def _step(line: int, fields: Json) -> Entry:
    if not (tokens := dict(part(fields, "tokens"))):
        return "no call"
    # Earlier versions left the reasoning in the output, as the total then shows.
    others = sum((tokens["input"], tokens["output"], *part(tokens, "cache").values()))
    if tokens.get("total") == others and (tokens.get("reasoning") or 0) <= tokens["output"]:
        tokens["output"] -= tokens.get("reasoning") or 0
    get, usage = fields.get, read_as("opencode", tokens)
    model, at = get("modelID"), get("timestamp") or part(fields, "time").get("created")
    # A message and its step have one id and the same counts; two steps' prompts differ.
    own = get("messageID") or get("id")
    own, seller = own and f"{own} {usage.prompt_tokens}", seller_of(get("providerID"), model)
    # It states a cost of 0 for a model that it has no price for.
    return call(line, fields, model, usage, at, seller, own=own, charge=get("cost") or None)


def _claims(row: Json) -> bool:
    messages = (part(message, "info") for message in entries(row, "messages"))
    return any(
        "sessionID" in one and ("part" in one or "role" in one or "messageID" in one)
        for one in (row, *messages)
    )


FORMATS = (Format("opencode", ("sessionID", "info"), _claims, lambda: _read),)
