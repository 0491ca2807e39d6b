import asyncio
import gc
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from ratecard import StalePriceTableWarning
from ratecard.guard import (
    Budget,
    BudgetExceeded,
    CallBlocked,
    CallRefused,
    Cassette,
    UnmeteredCall,
    UnpricedCall,
    deny_keywords,
)
from ratecard.guard.turns import exclusive
from support.sdk_calls import APIS, CHAT, COST, MESSAGES, PROJECTED, PROMPT, RESPONSES
from support.small_feeds import row, table_of


def test_threads_cannot_reserve_more_than_the_cap(guarded, provider, events):
    budget = Budget(usd=5 * PROJECTED)
    client = guarded(budget=budget)
    provider.open.clear()
    with ThreadPoolExecutor(20) as pool:
        calls = [pool.submit(client.chat.completions.create, **CHAT) for _ in range(20)]
        deadline = time.monotonic() + 30
        while len(events) + len(provider.requests) < 20 and time.monotonic() < deadline:
            time.sleep(0.01)
        provider.open.set()
    assert sum(isinstance(call.exception(), BudgetExceeded) for call in calls) == 15
    assert (len(provider.requests), budget.spent, budget.reserved) == (5, 5 * COST, 0)


def test_tasks_of_two_sdks_share_one_cap(guarded, provider, events):
    budget = Budget(usd=5 * PROJECTED)

    async def main():
        provider.open.clear()
        one, other = (guarded(name, budget=budget) for name in ("AsyncOpenAI", "AsyncAnthropic"))
        async with one, other, asyncio.timeout(30):
            calls = [one.responses.create(**RESPONSES) for _ in range(10)]
            calls += [other.messages.create(**MESSAGES) for _ in range(10)]
            results = asyncio.gather(*calls, return_exceptions=True)
            while len(events) + len(provider.requests) < 20:
                await asyncio.sleep(0.01)
            provider.open.set()
            return await results

    assert sum(isinstance(result, BudgetExceeded) for result in asyncio.run(main())) == 15
    assert (len(provider.requests), budget.spent, budget.reserved) == (5, 5 * COST, 0)


def test_a_stream_collected_during_an_update_settles_after_it(guarded, budget):
    stream = guarded().chat.completions.create(**CHAT, stream=True)
    with exclusive():
        del stream
        gc.collect()
        assert budget.spent == 0
    assert (budget.spent, budget.reserved) == (PROJECTED, 0)


def test_a_call_dearer_than_projected_stops_the_next(guarded):
    budget = Budget(usd="0.001")
    create = guarded(budget=budget).chat.completions.create
    create(**CHAT | {"max_completion_tokens": 1})
    assert budget.remaining == Decimal("0.001") - COST
    with pytest.raises(BudgetExceeded) as refusal:
        create(**CHAT | {"max_completion_tokens": 1})
    assert type(pickle.loads(pickle.dumps(refusal.value))) is BudgetExceeded


@pytest.mark.parametrize("fields", [{"model": "gpt-unknown"}, {"service_tier": "flex"}])
def test_an_unpriced_call_is_refused(guarded, provider, fields):
    with pytest.raises(UnpricedCall, match="no price"):
        guarded().chat.completions.create(**CHAT | fields)
    assert provider.requests == []


FILE = {"type": "input_file", "file_id": "f"}
SEARCH = {"type": "web_search_20260209", "name": "web_search", "max_uses": 3}
IMAGE = {"type": "image", "source": {"type": "base64", "data": "A" * 4000}}


@pytest.mark.parametrize(
    ("api", "fields", "cost", "says"),
    [
        ("chat", {"n": 3}, "0.0601", "max_completion_tokens"),
        ("chat", {"max_completion_tokens": None}, "0.8001", "the model's limit"),
        ("chat", {"service_tier": "priority"}, "0.0402", "4 bytes a token"),
        ("chat", {"extra_body": {"model": "gpt-acme-large"}}, "0.0402", "offline"),
        ("responses", {"previous_response_id": "r"}, "0.82", "context that the server holds"),
        ("responses", {"input": [{"role": "user", "content": [FILE]}]}, "0.82", "a file"),
        ("messages", {"tools": [SEARCH]}, "0.85", "tools fetch"),
        ("messages", {"cache_control": {"type": "ephemeral"}}, "0.020125", "max_tokens"),
        ("messages", {"cache_control": {"type": "ephemeral", "ttl": "1h"}}, "0.0202", "offline"),
        (
            "messages",
            {"messages": [{"role": "user", "content": [IMAGE]}]},
            "0.52",
            "50,000 an image",
        ),
    ],
)
def test_the_projection_says_how_it_was_made(guarded, events, api, fields, cost, says):
    api = APIS[api]
    api.resource(guarded(api.client)).create(**api.request | fields)
    projection = events[0].projection
    assert projection.cost == Decimal(cost)
    assert says in projection.input_method + projection.output_method


def test_a_model_with_no_facts_reserves_what_few_models_exceed(guarded, provider):
    unlimited = CHAT | {"model": "gpt-acme-large", "max_completion_tokens": None}
    with pytest.raises(BudgetExceeded, match="Output: 1,050,000"):
        guarded().chat.completions.create(**unlimited)
    guarded(budget=Budget(1, assumed_output_tokens=4096)).chat.completions.create(**unlimited)
    assert len(provider.requests) == 1


def test_an_exact_counter_may_use_the_guarded_client(guarded, budget, events):
    client = guarded("Anthropic")

    def ask_anthropic(request):
        counted = client.messages.count_tokens(
            model=request.model, messages=request.body["messages"]
        )
        return counted.input_tokens

    budget.register_counter("claude-acme", ask_anthropic)
    client.messages.create(**MESSAGES)
    (event,) = events
    assert event.projection[:4] == (Decimal("0.02777"), 777, 200, "counted by ask_anthropic")


@pytest.mark.parametrize(
    "counter", [lambda request: 1 / 0, lambda request: -1, lambda request: "x"]
)
def test_a_broken_counter_refuses_the_call(guarded, budget, provider, counter):
    budget.register_counter("claude-acme", counter)
    with pytest.raises(CallRefused, match="projecting"):
        guarded("Anthropic").messages.create(**MESSAGES)
    assert (provider.requests, budget.reserved) == ([], 0)


def test_a_budget_can_insist_on_an_output_limit(guarded):
    client = guarded(budget=Budget(1, assumed_output_tokens=None))
    with pytest.raises(UnmeteredCall, match="no output limit"):
        client.responses.create(model="gpt-acme", input=PROMPT)


UNMETERED = {
    "images": lambda client: client.images.generate(prompt="a cat"),
    "upload": lambda client: client.audio.transcriptions.create(model="m", file=b"sound"),
    "batch": lambda client: client.batches.create(
        input_file_id="f", endpoint="/v1/responses", completion_window="24h"
    ),
    "unknown path": lambda client: client.post("/something-new", cast_to=object, body={}),
    "background": lambda client: client.responses.create(**RESPONSES, background=True),
    "tool": lambda client: client.responses.create(
        **RESPONSES, tools=[{"type": "image_generation"}]
    ),
}


@pytest.mark.parametrize("call", UNMETERED.values(), ids=UNMETERED)
def test_what_cannot_be_metered_is_refused_unless_allowed(guarded, provider, events, call):
    with pytest.raises(UnmeteredCall, match="allow_unmetered"):
        call(guarded())
    assert provider.requests == []
    call(guarded(budget=Budget(1, allow_unmetered=True)))
    assert len(provider.requests) == 1
    assert any(events[0].reason.startswith(note) for note in events[1].notes)


def test_an_anthropic_batch_is_refused(guarded):
    with pytest.raises(UnmeteredCall):
        guarded("Anthropic").messages.batches.create(
            requests=[{"custom_id": "a", "params": MESSAGES}]
        )


@pytest.mark.parametrize("name", ["OpenAI", "AzureOpenAI"])
def test_a_websocket_is_refused(guarded, provider, name):
    pytest.importorskip("websockets")
    client = guarded(name, {"api_version": "2026-01-01"} if name != "OpenAI" else {})
    for connect in (lambda: client.realtime.connect(model="gpt-acme"), client.responses.connect):
        with pytest.raises(UnmeteredCall, match="WebSocket"), connect():
            pass
    assert provider.requests == []


def test_free_calls_pass_an_empty_budget(guarded, provider, events):
    client = guarded(budget=Budget(0))
    client.models.list()
    client.files.create(file=b"notes", purpose="user_data")
    client.moderations.create(input=PROMPT)
    assert (len(provider.requests), events) == (3, [])


def test_a_stale_table_warns(guarded, tmp_path):
    table = table_of(tmp_path, row("gpt-acme", "1/1", seller="openai"), date="2025-01-01")
    with pytest.warns(StalePriceTableWarning, match="2025-01-01"):
        guarded(table=table)


@pytest.mark.parametrize("usd", ["-1", "NaN", float("inf"), "$5", None, True])
def test_a_cap_must_be_an_amount(usd):
    with pytest.raises(ValueError, match="usd must be"):
        Budget(usd)


@pytest.mark.parametrize(
    ("content", "blocked"),
    [
        ("About PROJECT\n  Falcon.", True),
        ([{"type": "tool_result", "tool_use_id": "t", "content": "project falcon"}], True),
        ("这是机密文件", True),
        ("project falconry", False),
    ],
)
def test_keywords(guarded, provider, events, budget, content, blocked):
    client = guarded("Anthropic", checks=[deny_keywords("project falcon", "机密", "user")])
    request = MESSAGES | {"messages": [{"role": "user", "content": content}]}
    if blocked:
        with pytest.raises(CallBlocked, match="the prompt holds"):
            client.messages.create(**request)
        assert (events[0].outcome, events[0].reason) == ("blocked", "deny_keywords")
    else:
        client.messages.create(**request)
    assert (len(provider.requests), budget.spent) == ((0, 0) if blocked else (1, COST))


def test_a_check_that_fails_blocks(guarded, provider):
    with pytest.raises(CallBlocked, match="ZeroDivisionError"):
        guarded(checks=[lambda request: 1 / 0]).chat.completions.create(**CHAT)
    assert provider.requests == []


@pytest.mark.parametrize("api", APIS.values(), ids=APIS)
@pytest.mark.parametrize("stream", [False, True])
def test_a_replay_is_the_same_answer_at_no_charge(guarded, provider, events, tmp_path, api, stream):
    def answer(budget):
        client = guarded(api.client, budget=budget, cassette=Cassette(tmp_path / "tape.jsonl"))
        found = api.resource(client).create(**api.request, stream=stream)
        return [part.to_dict() for part in (found if stream else [found])]

    assert answer(Budget(1)) == answer(Budget(0))
    assert len(provider.requests) == 1
    assert [(event.outcome, event.cost) for event in events] == [
        ("completed", COST),
        ("replayed", 0),
    ]
    assert PROMPT not in (tmp_path / "tape.jsonl").read_text()


@pytest.mark.parametrize("stream", [False, True])
def test_a_cassette_holds_nothing_that_the_answer_repeats(guarded, tmp_path, stream):
    asked = {"instructions": 'a "secret" é', "user": "secret-id", "metadata": {"secret": "secrets"}}
    path = tmp_path / "tape.jsonl"
    for budget in (Budget(1), Budget(0)):
        create = guarded(budget=budget, cassette=Cassette(path)).responses.create
        found = create(**APIS["responses"].request, **asked, stream=stream)
        assert (list(found)[-1].response if stream else found).to_dict().items() >= asked.items()
    assert "secret" not in path.read_text()
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_an_unfinished_answer_is_not_recorded(guarded, tmp_path):
    client = guarded(cassette=Cassette(tmp_path / "tape.jsonl"))
    with client.chat.completions.create(**CHAT, stream=True) as stream:
        next(stream)
    assert not (tmp_path / "tape.jsonl").exists()


def test_importing_needs_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); import ratecard.guard, ratecard.cache;"
        "new = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*new - sys.stdlib_module_names)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == [
        "ratecard"
    ]
