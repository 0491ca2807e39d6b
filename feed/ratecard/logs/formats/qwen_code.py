"""Qwen Code's transcripts. A call has a telemetry line, its answer's line, or both."""

from collections import Counter
from collections.abc import Iterator

from ratecard.logs.dates import when
from ratecard.logs.formats.format import Format, Read, call_id
from ratecard.logs.records import Entry, Record
from ratecard.model.price import Json
from ratecard.usage.normalize import read_as
from ratecard.usage.values import part

_EVENT_NAMES = {
    "input_token_count": "promptTokenCount",
    "output_token_count": "candidatesTokenCount",
    "cached_content_token_count": "cachedContentTokenCount",
    "thoughts_token_count": "thoughtsTokenCount",
    "tool_token_count": "toolUsePromptTokenCount",
    "total_token_count": "totalTokenCount",
}


def _start() -> Read:
    unpaired = Counter[tuple[object, ...]]()

    def read(line: int, fields: Json) -> Iterator[Entry]:
        event = part(part(fields, "systemPayload"), "uiEvent")
        told = {_EVENT_NAMES.get(k, k): v for k, v in event.items() if k.endswith("_token_count")}
        if not (counts := dict(part(fields, "usageMetadata") or told)):
            yield "no call"
            return
        prompt, output = counts.get("promptTokenCount"), counts.get("candidatesTokenCount")
        # From an OpenAI-style API the output holds the thoughts, as the total then shows.
        if counts.get("totalTokenCount") == (prompt or 0) + (output or 0):
            thoughts = min(counts.get("thoughtsTokenCount") or 0, output or 0)
            counts |= {
                "candidatesTokenCount": (output or 0) - thoughts,
                "thoughtsTokenCount": thoughts,
            }
        if unpaired[not told, prompt, output]:
            unpaired[not told, prompt, output] -= 1
            yield "repeated"
            return
        unpaired[bool(told), prompt, output] += 1
        model, at = event.get("model") or fields.get("model"), when(fields.get("timestamp"))
        own = call_id(fields.get("uuid"), at)
        yield Record(line, model, read_as("gemini", counts), *at, call_id=own)

    return read


def _claims(row: Json) -> bool:
    is_qwens = "usageMetadata" in row or "systemPayload" in row or "parts" in part(row, "message")
    return is_qwens and "uuid" in row


FORMAT = Format("qwen-code", ("parentUuid", "systemPayload"), _claims, _start)
