"""Anthropic's refusals, which report their tokens whether or not they are billed."""

from itertools import groupby

from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.adjustments import DECLINED
from ratecard.usage.counts import Usage, tokens_of, with_note, with_passes
from ratecard.usage.values import entries, part

ATTEMPTS = ("message", "fallback_message")
# Of a refusal before any output. One that comes later is always billed.
# https://platform.claude.com/docs/en/build-with-claude/refusals-and-fallback/pricing
BILLED_CATEGORIES = ("bio", "frontier_llm", "reasoning_extraction")
FREE_CATEGORIES = ("cyber", "cryptanalysis", "general_harms", None)


def without_free_refusals(usage: Usage, response: Json) -> Usage:
    passes = usage.passes or ((None, tokens_of(usage)),)
    steps = entries(part(response, "usage"), "iterations") or [{"type": "message"}]
    if len(steps) != len(passes):
        return usage
    # Each model that declined is followed by a fallback block, or ends the response.
    blocks = [block for block in entries(response, "content") if block.get("type") == "fallback"]
    sampled = (index for index, step in enumerate(steps) if step.get("type") in ATTEMPTS)
    attempts = [list(run) for _, run in groupby(sampled, lambda index: passes[index][0])]
    categories = {}
    if len(blocks) == len(attempts) - 1 and all(part(block, "trigger") for block in blocks):
        categories = {n: part(block, "trigger").get("category") for n, block in enumerate(blocks)}
        usage = usage._replace(notes=tuple(n for n in usage.notes if n != DECLINED))
    if response.get("stop_reason") == "refusal" and attempts:
        categories[len(attempts) - 1] = part(response, "stop_details").get("category")
    free: set[int] = set()
    for number, category in categories.items():
        used = [passes[index][1] for index in attempts[number]]
        tokens = sum(step.prompt_tokens for step in used)
        if category in BILLED_CATEGORIES or not tokens or any(step.output_tokens for step in used):
            continue
        what = f"a refusal before any output ({category or 'no category'!s:.40})"
        if category in FREE_CATEGORIES:
            free.update(attempts[number])
            text = f"{what} is free, so its {tokens:,} input tokens are not billed"
            usage = usage._replace(remarks=(*usage.remarks, Note("free_refusal", text)))
        else:
            usage = with_note(usage, Note("refusal_unknown", f"{what} may be billed or free"))
    if not free:
        return usage
    return with_passes(usage, [step for index, step in enumerate(passes) if index not in free])
