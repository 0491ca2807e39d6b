"""What a framework's result keeps beside its own counts."""

from ratecard.model.price import Json
from ratecard.usage.counts import FEE_FIELDS, Usage, plain_usage, with_passes
from ratecard.usage.normalize import normalize_usage, read_as
from ratecard.usage.responses import with_original, with_response
from ratecard.usage.values import entries, part


def with_ai_sdk_result(counts: Usage, result: Json, model: str | None) -> Usage:
    """A result's `usage` may be its last step's alone, and once lacked the provider's counts."""
    steps = [step for step in entries(result, "steps") if step.get("usage")]
    if len(steps) > 1:
        passes = [(None, normalize_usage(step, model)) for step in steps]
        notes = tuple(dict.fromkeys(note for _, step in passes for note in step.notes))
        fees: Json = {name: sum(getattr(step, name) for _, step in passes) for name in FEE_FIELDS}
        return with_passes(plain_usage(*counts[:7]), passes)._replace(notes=notes, **fees)
    usage = part(result, "totalUsage") or part(result, "usage")
    if "inputTokens" not in usage and "promptTokens" not in usage:
        return counts
    if "inputTokenDetails" in usage:
        # Only a step's usage has the provider's own beside it.
        return normalize_usage(steps[0] if steps else usage, model)
    return read_as("ai_sdk", {**usage, "providerMetadata": part(result, "providerMetadata")}, model)


def with_langchain_message(counts: Usage, message: Json) -> Usage:
    """A message keeps the provider's own usage, tier and tool calls beside LangChain's counts."""
    metadata = part(message, "response_metadata")
    if original := metadata.get("token_usage") or metadata.get("usage"):
        counts = with_original(counts, original)
    content = message.get("content")
    if type(content) is list:
        metadata = {**metadata, "content": content, "output": content}
    return with_response(counts, metadata)
