"""One small log in each format. The counts are made up, and priced on `small_feeds.ROWS`."""

import csv
import io
import json

DAY, SECONDS = "2026-03-02", 1772409600
NOON = f"{DAY}T12:00:00Z"
# 1,000 x 3 + 10,000 x 0.3 + 2,000 x 3.75 + 100 x 15 = 0.015
CLAUDE = {
    "input_tokens": 1000,
    "cache_read_input_tokens": 10_000,
    "cache_creation_input_tokens": 2000,
    "output_tokens": 100,
}


def jsonl(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def sheet(*records):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    for record in records:
        writer.writerow({k: json.dumps(v) if type(v) is dict else v for k, v in record.items()})
    return text.getvalue()


def page(bucket, *results):
    return json.dumps({"data": [{**bucket, "results": results}], "has_more": False}, indent=2)


def turn(call_id, output=100, **fields):
    usage = {**CLAUDE, "output_tokens": output}
    message = {"id": call_id, "model": "claude-sonnet-4-6", "usage": usage, **fields}
    return {"type": "assistant", "timestamp": NOON, "message": message}


def codex_event(turns, second):
    one = {"input_tokens": 10_000, "cached_input_tokens": 8000, "output_tokens": 100}
    info = {"last_token_usage": one, "total_token_usage": {k: n * turns for k, n in one.items()}}
    payload = {"type": "token_count", "info": info}
    return {"type": "event_msg", "timestamp": f"{DAY}T12:00:0{second}Z", "payload": payload}


def codex_session(own, *events, **meta):
    return jsonl(
        {"type": "session_meta", "payload": {"id": own, **meta}},
        {"type": "turn_context", "payload": {"model": "gpt-5"}},
        *events,
    )


def span(own, operation, parent=""):
    attributes = {
        "gen_ai.operation.name": operation,
        "gen_ai.provider.name": "anthropic",
        "gen_ai.request.model": "claude-sonnet-4-6",
        "gen_ai.usage.input_tokens": 13_000,
        "gen_ai.usage.cache_read.input_tokens": 10_000,
        "gen_ai.usage.cache_creation.input_tokens": 2000,
        "gen_ai.usage.output_tokens": 100,
    }
    listed = [
        {"key": key, "value": {"intValue" if type(value) is int else "stringValue": str(value)}}
        for key, value in attributes.items()
    ]
    ids = {"traceId": "t1", "spanId": own, "parentSpanId": parent}
    return {**ids, "startTimeUnixNano": f"{SECONDS}000000000", "attributes": listed}


def spans(*listed):
    return jsonl({"resourceSpans": [{"scopeSpans": [{"spans": listed}]}]})


OPENAI_DAY = {"start_time": SECONDS, "end_time": SECONDS + 86_400}
ANTHROPIC_DAY = {"starting_at": f"{DAY}T00:00:00Z", "ending_at": "2026-03-03T00:00:00Z"}
# 600,000 x 5 + 400,000 x 0.5 + 10,000 x 30 = 3.5, since no one prompt is long
OPENAI_SUM = {
    "model": "gpt-5.6-sol",
    "num_model_requests": 200,
    "input_tokens": 1_000_000,
    "input_cached_tokens": 400_000,
    "input_uncached_tokens": 600_000,
    "output_tokens": 10_000,
    "batch": False,
}
OPENAI_USAGE = page(OPENAI_DAY, OPENAI_SUM)
OPENAI_COSTS = page(
    OPENAI_DAY,
    {"line_item": "gpt-5.6-sol, input", "amount": {"value": 3.2, "currency": "usd"}},
    {"line_item": "gpt-5.6-sol, output", "amount": {"value": 0.4, "currency": "usd"}},
    {"line_item": "file search tool calls", "amount": {"value": 0.25, "currency": "usd"}},
)
SPEND = {
    "request_id": "r1",
    "call_type": "acompletion",
    "custom_llm_provider": "anthropic",
    "model": "claude-sonnet-4-6",
    "startTime": NOON,
    "spend": 0.015,
    "prompt_tokens": 13_000,
    "completion_tokens": 100,
    "cache_hit": "False",
    "metadata": {
        "additional_usage_values": {
            "cache_read_input_tokens": 10_000,
            "cache_creation_input_tokens": 2000,
        }
    },
}
SPENDS = (SPEND, {**SPEND, "request_id": "r2", "cache_hit": "True", "spend": 0})

# By file name: the format, the content, and its total.
SAMPLES = {
    "flat.csv": (
        "calls",
        # Two prompts of a million tokens fit no model, so they are sums: 2M x 5 + 1,000 x 30
        sheet({"day": DAY, "model": "gpt-5.6-sol", "input_tokens": 2_000_000, "Output": 1000}),
        "10.03",
    ),
    "calls.jsonl": (
        "calls",
        jsonl({"timestamp": NOON, "model": "claude-sonnet-4-6", "usage": CLAUDE}),
        "0.015",
    ),
    "openai-usage.json": ("openai-usage", OPENAI_USAGE, "3.5"),
    "openai-usage.csv": ("openai-usage", sheet({**OPENAI_DAY, **OPENAI_SUM}), "3.5"),
    "openai-costs.json": ("openai-costs", OPENAI_COSTS, "3.85"),
    "openai-costs.csv": (
        "openai-costs",
        sheet({**OPENAI_DAY, "amount_value": "1.25", "line_item": "gpt-5, input"}),
        "1.25",
    ),
    "anthropic-usage.json": (
        "anthropic-usage",
        # 1M x 3 + 100,000 x 6 + 10,000 x 15 + 10 x 0.01, and 300,000 x 6 in long context
        page(
            ANTHROPIC_DAY,
            {
                "model": "claude-sonnet-4-5",
                "context_window": "0-200k",
                "uncached_input_tokens": 1_000_000,
                "cache_creation": {"ephemeral_1h_input_tokens": 100_000},
                "output_tokens": 10_000,
                "server_tool_use": {"web_search_requests": 10},
            },
            {
                "model": "claude-sonnet-4-5",
                "context_window": "200k-1M",
                "uncached_input_tokens": 300_000,
                "output_tokens": 0,
            },
        ),
        "5.65",
    ),
    "anthropic-usage.csv": (
        "anthropic-usage",
        sheet(
            {
                "usage_date_utc": DAY,
                "model_version": "claude-sonnet-4-5-20250929",
                "usage_type": "batch",
                "context_window": "≤ 200k",
                "usage_input_tokens_no_cache": 1_000_000,
                "usage_output_tokens": 100_000,
            }
        ),
        "2.25",
    ),
    "anthropic-costs.json": (
        "anthropic-costs",
        page(ANTHROPIC_DAY, {"amount": "565.5", "currency": "USD", "model": "claude-sonnet-4-5"}),
        "5.655",
    ),
    "anthropic-costs.csv": (
        "anthropic-costs",
        sheet({"usage_date_utc": DAY, "model": "Claude Sonnet 4.5", "cost_usd": "5.66"}),
        "5.66",
    ),
    "bedrock.jsonl": (
        "bedrock",
        # The profile sets the region: 1,000 x 3.3 + 10,000 x 0.33 + 100 x 16.5
        jsonl(
            {
                "schemaType": "ModelInvocationLog",
                "timestamp": NOON,
                "region": "us-east-1",
                "modelId": "us.anthropic.claude-sonnet-4-5-20250929-v1:0",
                "input": {"inputTokenCount": 1000, "cacheReadInputTokenCount": 10_000},
                "output": {"outputTokenCount": 100},
            }
        ),
        "0.00825",
    ),
    "otlp.jsonl": ("otlp", spans(span("a", "invoke_agent"), span("b", "chat", "a")), "0.015"),
    "litellm.jsonl": ("litellm", jsonl(*SPENDS), "0.015"),
    "litellm.csv": ("litellm", sheet(*SPENDS), "0.015"),
    "langfuse.jsonl": (
        "langfuse",
        # 2,000 x 1.25 + 8,000 x 0.125 + (100 + 400) x 10
        jsonl(
            {"id": "a", "type": "SPAN", "usage_details": {}},
            {
                "id": "b",
                "type": "GENERATION",
                "start_time": NOON,
                "provided_model_name": "gpt-5",
                "usage_details": {
                    "input": 2000,
                    "input_cached_tokens": 8000,
                    "output": 100,
                    "output_reasoning_tokens": 400,
                    "total": 10_500,
                },
            },
        ),
        "0.0085",
    ),
    "openrouter.csv": (
        "openrouter",
        sheet(
            {
                "generation_id": "gen-1",
                "created_at": NOON,
                "cost_total": "0.0054",
                "model_permaslug": "anthropic/claude-4.5-sonnet-20250929",
                "tokens_prompt": 1000,
                "tokens_completion": 100,
            }
        ),
        "0.0054",
    ),
    "claude-code.jsonl": (
        "claude-code",
        jsonl(
            {"type": "user", "message": {"role": "user", "content": "Hello"}},
            turn("msg_1", 1),
            turn("msg_1"),
            turn("msg_1"),
            turn("none", model="<synthetic>"),
        ),
        "0.015",
    ),
    "codex.jsonl": (
        "codex",
        # Two turns of 2,000 x 1.25 + 8,000 x 0.125 + 100 x 10
        codex_session("s1", codex_event(1, 1), codex_event(1, 2), codex_event(2, 3)),
        "0.009",
    ),
}
