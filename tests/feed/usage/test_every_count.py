"""Every count, at any depth, is billed, known to be free, or refused by name."""

import json
from copy import deepcopy
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ratecard
from ratecard import InvalidUsage, RatecardError, normalize_usage
from ratecard.usage import shapes
from ratecard.usage.normalize import read_as
from ratecard.usage.shape import QUANTITIES

CHAT = {"prompt_tokens": 900, "completion_tokens": 90}
PLAIN = {"input_tokens": 900, "output_tokens": 90}
# A usage that no other shape would take.
EXAMPLES = {
    "ratecard": {**PLAIN, "cache_read_tokens": 9},
    "anthropic": {**PLAIN, "cache_creation": {"ephemeral_1h_input_tokens": 9}},
    "openai_chat": {**CHAT, "prompt_tokens_details": {"cached_tokens": 9}},
    "openai_images": {**PLAIN, "input_tokens_details": {"image_tokens": 9}},
    "openai_responses": {**PLAIN, "input_tokens_details": {"cached_tokens": 9}},
    "openai_realtime": {**PLAIN, "input_token_details": {"cached_tokens": 9}},
    "converse": {"inputTokens": 900, "outputTokens": 90, "cacheReadInputTokens": 9},
    "gemini": {"promptTokenCount": 900, "candidatesTokenCount": 90},
    "gemini_interactions": {"total_input_tokens": 900, "total_output_tokens": 90},
    "langchain": {**PLAIN, "input_token_details": {"cache_read": 9}},
    "pydantic_ai": {**PLAIN, "details": {"reasoning_tokens": 9}},
    "ai_sdk": {"inputTokens": 900, "outputTokens": 90, "inputTokenDetails": {"cacheReadTokens": 9}},
    "ai_sdk_provider": {"inputTokens": {"total": 900}, "outputTokens": {"total": 90}},
    "otel": {"gen_ai.usage.input_tokens": 900, "gen_ai.usage.output_tokens": 90},
    "codex": {**PLAIN, "cached_input_tokens": 9},
    "mistral": {**CHAT, "num_cached_tokens": 9},
    "perplexity": {**CHAT, "citation_tokens": 9},
    "xai": {**CHAT, "cost_in_usd_ticks": 9},
    "litellm": {**CHAT, "prompt_tokens_details": {"cached_tokens": 9, "cache_creation_tokens": 0}},
    "cohere": {"billed_units": dict(PLAIN)},
    "titan": {"inputTextTokenCount": 900},
    "openai_duration": {"type": "duration", "seconds": 9},
    "voyage": {"total_tokens": 900},
    "opencode": {"input": 900, "output": 90, "cache": {"read": 9}},
}
words = st.sampled_from(["dream", "smell", "ghost"])
unknown_names = st.builds("{}{}".format, words, st.sampled_from(["", "_tokens", "Count", "s_used"]))


def test_each_shape_has_an_example():
    assert EXAMPLES.keys() == set(shapes.NAMES)


@settings(max_examples=400)
@given(st.sampled_from(shapes.NAMES), st.data(), unknown_names, st.integers(1, 10**6))
def test_a_count_under_an_unknown_name_is_refused_by_that_name(shape, data, name, count):
    usage = deepcopy(EXAMPLES[shape])
    normalize_usage(usage, "any")  # What is remembered of these fields must not let it by.
    holder = data.draw(st.sampled_from([usage, *(v for v in usage.values() if type(v) is dict)]))
    for group in data.draw(st.lists(words, max_size=2)):
        holder = holder.setdefault(f"{group}_details", {})
    holder[name] = count
    with pytest.raises(InvalidUsage, match=name):
        normalize_usage(usage, "any")


@settings(max_examples=100)
@given(st.sampled_from(shapes.NAMES), unknown_names)
def test_a_zero_under_an_unknown_name_changes_nothing(shape, name):
    usage = EXAMPLES[shape]
    assert normalize_usage({**usage, name: 0}, "any") == normalize_usage(usage, "any")


@pytest.mark.parametrize("name", shapes.NAMES)
def test_no_billable_field_of_a_shape_is_dropped(name):
    """Each one changes the counts, adds a note, or is refused as contradicting another field."""
    before = read_as(name, EXAMPLES[name], "any")
    fields = shapes.named(name).fields
    billable = QUANTITIES - {"input_text", "cache_read_video"} | {"tool", "unpriced"}
    paths = [path for path in fields if billable & set(fields[path].split())]
    for path in paths:
        usage = holder = deepcopy(EXAMPLES[name])
        *groups, last = [path] if name == "otel" else path.replace("*", "x").split(".")
        for group in groups:
            holder = holder.setdefault(group, {})
        holder[last] = 7
        try:
            assert read_as(name, usage, "any") != before, path
        except InvalidUsage:
            continue
    assert paths or name == "voyage"


def test_the_reported_faults_are_priced_noted_or_refused(shared):
    lines = (shared / "faults/calls.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if "log_lines" not in case["usage"]]
    # The others need a library's own object, or are about the feed's history and not about usage.
    cases = [case for case in cases if "setup" not in case and "history" not in case["kind"]]
    assert cases
    for case in cases:
        may_differ = "would also do" in case["why"] or "would do" in case["why"]
        try:
            cost = ratecard.cost(case["model"], case["usage"], **case["kwargs"])
        except RatecardError:
            assert may_differ or case["expected"] == "unpriced", case["kind"]
            continue
        if case["expected"] == "unpriced" or cost.total != Decimal(case["expected"]):
            assert may_differ, case["kind"]
            assert cost.notes or cost.total != Decimal(case["got"]), case["kind"]
