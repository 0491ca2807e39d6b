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


def span(own, operation, parent="", **changed):
    attributes = {
        "gen_ai.operation.name": operation,
        "gen_ai.provider.name": "anthropic",
        "gen_ai.request.model": "claude-sonnet-4-6",
        "gen_ai.usage.input_tokens": 13_000,
        "gen_ai.usage.cache_read.input_tokens": 10_000,
        "gen_ai.usage.cache_creation.input_tokens": 2000,
        "gen_ai.usage.output_tokens": 100,
    } | changed
    listed = [
        {"key": key, "value": {"intValue" if type(value) is int else "stringValue": str(value)}}
        for key, value in attributes.items()
        if value is not None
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

OPENINFERENCE = {
    "openinference.span.kind": "LLM",
    "llm.model_name": "claude-sonnet-4-6",
    "llm.token_count.prompt": 13_000,
    "llm.token_count.prompt_details.cache_read": 10_000,
    "llm.token_count.prompt_details.cache_write": 2000,
    "llm.token_count.completion": 100,
}
JAEGER_SPAN = {
    "traceID": "t1",
    "startTime": SECONDS * 10**6,
    "tags": [{"key": key, "value": value} for key, value in OPENINFERENCE.items()],
}
ANALYTICS = {"uncached_input_tokens": 100_000, "output_tokens": 1000, "total_tokens": 101_000}
# 4,000 x 0.3 + 6,000 x 0.03 + (200 + 300) x 2.5 = 0.00263
GEMINI_TURN = {
    "id": "7c0f6a52-1b7e-4a53",
    "timestamp": NOON,
    "type": "gemini",
    "model": "gemini-2.5-flash",
    "tokens": {"input": 10_000, "output": 200, "cached": 6000, "thoughts": 300, "total": 10_500},
}
GEMINI_SESSION = {"sessionId": "s1", "projectHash": "00"}
# 2,000 x 1.25 + 8,000 x 0.125 + 100 x 10 = 0.0045, with 40 of the output spent on thought
QWEN_EVENT = {
    "model": "gpt-5",
    "input_token_count": 10_000,
    "output_token_count": 100,
    "cached_content_token_count": 8000,
    "thoughts_token_count": 40,
    "total_token_count": 10_100,
}
QWEN_USAGE = {"promptTokenCount": 10_000, "candidatesTokenCount": 100, "totalTokenCount": 10_100}
OPENCODE = {"input": 1000, "output": 60, "reasoning": 40, "cache": {"read": 10_000, "write": 2000}}
OPENCODE_MESSAGE = {
    "id": "msg_01c9a7e5f00aB3",
    "sessionID": "ses_1",
    "role": "assistant",
    "modelID": "claude-sonnet-4-6",
    "providerID": "anthropic",
    "time": {"created": SECONDS * 1000},
    "tokens": OPENCODE,
}
PI = {"input": 1000, "output": 100, "cacheRead": 10_000, "cacheWrite": 2000, "cost": {"total": 0}}


def qwen_line(own, **fields):
    return {"uuid": own, "parentUuid": None, "timestamp": NOON, **fields}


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
    "jaeger.json": (
        "otlp",
        # The parent repeats its child's counts.
        json.dumps(
            {
                "data": [
                    {
                        "traceID": "t1",
                        "spans": [
                            {**JAEGER_SPAN, "spanID": "a"},
                            {**JAEGER_SPAN, "spanID": "b", "references": [{"spanID": "a"}]},
                        ],
                    }
                ]
            }
        ),
        "0.015",
    ),
    "tempo.json": (
        "otlp",
        jsonl({"batches": [{"instrumentationLibrarySpans": [{"spans": [span("a", "chat")]}]}]}),
        "0.015",
    ),
    "langfuse-trace.json": (
        "langfuse",
        jsonl(
            {
                "trace": {"id": "t1"},
                "observations": [
                    {"id": "a", "model": "gpt-5", "usageDetails": {"input": 2000, "output": 100}}
                ],
            }
        ),
        "0.0035",
    ),
    "anthropic-analytics.json": (
        "anthropic-usage",
        jsonl(
            *(
                {**ANTHROPIC_DAY, "group": group, "usage": ANALYTICS}
                for product in ("chat", "claude_code")
                for group in [{"model": "claude-sonnet-4-6", "product": product}]
            )
        ),
        "0.63",
    ),
    "anthropic-analytics-costs.json": (
        "anthropic-costs",
        jsonl({**ANTHROPIC_DAY, "group": {}, "cost": {"amount": "63", "list_amount": "70"}}),
        "0.63",
    ),
    "gemini.json": (
        "gemini-cli",
        json.dumps({**GEMINI_SESSION, "messages": [{"type": "user"}, GEMINI_TURN]}, indent=1),
        "0.00263",
    ),
    "gemini.jsonl": (
        "gemini-cli",
        jsonl(GEMINI_SESSION, {**GEMINI_TURN, "tokens": None}, GEMINI_TURN, GEMINI_TURN),
        "0.00263",
    ),
    "qwen.jsonl": (
        "qwen-code",
        # The second call, a summary of the session, has no answer's line.
        jsonl(
            qwen_line("a", type="system", systemPayload={"uiEvent": QWEN_EVENT}),
            qwen_line("b", type="assistant", model="gpt-5", usageMetadata=QWEN_USAGE),
            qwen_line("c", type="system", systemPayload={"uiEvent": QWEN_EVENT}),
        ),
        "0.009",
    ),
    "opencode.json": (
        "opencode",
        jsonl(
            {"info": {}, "messages": [{"info": OPENCODE_MESSAGE, "parts": []}]}, OPENCODE_MESSAGE
        ),
        "0.015",
    ),
    "pi.jsonl": (
        "pi",
        jsonl(
            {"type": "session", "id": "s1", "timestamp": NOON},
            {
                "type": "message",
                "id": "a1b2c3d4",
                "timestamp": NOON,
                "message": {"provider": "anthropic", "model": "claude-sonnet-4-6", "usage": PI},
            },
            {"type": "compaction", "id": "b2c3d4e5", "timestamp": NOON, "usage": PI},
        ),
        "0.03",
    ),
}
