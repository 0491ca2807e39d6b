"""Every way to make a call with the real SDKs gives one event, and settles the budget."""

import asyncio
import gc
import socket
from decimal import Decimal

import anthropic
import httpx2
import openai
import pytest

from ratecard.guard import BudgetExceeded, instrument
from support import provider as answers
from support.sdk_calls import APIS, CHAT, COST, MESSAGES, PROJECTED

each_api = pytest.mark.parametrize("api", APIS.values(), ids=APIS)
FORMS = ["create", "parse", "raw", "stream=True", "raw stream", "helper", "lines", "lazy body"]
SDK_ERRORS = (openai.APIError, anthropic.APIError, httpx2.TransportError)


def call(resource, request, form):
    match form:
        case "create" | "parse":
            return getattr(resource, form)(**request)
        case "raw":
            return resource.with_raw_response.create(**request).parse()
        case "stream=True":
            return list(resource.create(**request, stream=True))
        case "raw stream":
            return list(resource.with_raw_response.create(**request, stream=True).parse())
        case "helper":
            with resource.stream(**request) as stream:
                return list(stream)
        case "lines" | "lazy body":
            lazy = resource.with_streaming_response
            with lazy.create(**request, stream=form == "lines") as response:
                return list(response.iter_lines())


async def call_async(resource, request, form):
    match form:
        case "create" | "parse":
            return await getattr(resource, form)(**request)
        case "raw":
            return (await resource.with_raw_response.create(**request)).headers
        case "stream=True":
            return [event async for event in await resource.create(**request, stream=True)]
        case "raw stream":
            async with resource.with_streaming_response.create(**request, stream=True) as response:
                return [event async for event in await response.parse()]
        case "helper":
            async with resource.stream(**request) as stream:
                return [event async for event in stream]
        case "lines" | "lazy body":
            lazy = resource.with_streaming_response
            async with lazy.create(**request, stream=form == "lines") as response:
                return [line async for line in response.iter_lines()]


@pytest.fixture(params=["sync", "async"])
def run(request, guarded):
    def run_sync(api, form, **options):
        with guarded(api.client, **options) as client:
            return call(api.resource(client), api.request, form)

    async def run_async(api, form, **options):
        async with guarded(f"Async{api.client}", **options) as client:
            return await call_async(api.resource(client), api.request, form)

    return run_sync if request.param == "sync" else lambda *a, **k: asyncio.run(run_async(*a, **k))


def assert_settled(events, budget, outcome, charged):
    (event,) = events
    assert (event.outcome, event.charged) == (outcome, charged)
    assert (budget.spent, budget.reserved) == (charged, 0)
    assert event.cost == (None if outcome == "incomplete" else charged)


def at_most(api):
    """Anthropic's first event has the real input; OpenAI's streams say nothing until the end."""
    return Decimal("0.0246") if api.client == "Anthropic" else PROJECTED


@each_api
@pytest.mark.parametrize("form", FORMS)
def test_a_call_settles_at_its_real_cost(run, api, form, events, budget):
    assert run(api, form)
    assert_settled(events, budget, "completed", COST)
    assert events[0].usage[:3] == (1000, 50, 600)
    assert events[0].provenance[:3:2] == (api.request["model"], "litellm")
    assert events[0].projection.cost == PROJECTED


@each_api
@pytest.mark.parametrize("form", ["create", "helper"])
def test_a_refusal_is_neither_sent_nor_retried(run, api, form, events, provider, budget):
    budget.usd = PROJECTED - Decimal("0.0001")
    with pytest.raises(BudgetExceeded, match=r"may cost \$0.0201.*estimated offline"):
        run(api, form, sdk_options={"max_retries": 2})
    assert_settled(events, budget, "refused", 0)
    assert provider.requests == []


@each_api
def test_a_compressed_stream_with_crlf(run, api, events, budget, provider):
    provider.faults = ["crlf and gzip"]
    assert run(api, "stream=True")
    assert_settled(events, budget, "completed", COST)


@pytest.mark.parametrize("asked", [None, False, True])
def test_a_chat_stream_shows_usage_only_to_a_caller_who_asked(run, asked, events, budget):
    options = {} if asked is None else {"stream_options": {"include_usage": asked}}
    chunks = run(APIS["chat"]._replace(request=CHAT | options), "stream=True")
    assert [bool(chunk.choices) for chunk in chunks] == [True, True] + [False] * bool(asked)
    assert_settled(events, budget, "completed", COST)


@pytest.mark.parametrize("form", ["create", "stream=True"])
def test_an_answer_without_usage_is_charged_as_projected(run, form, events, budget, provider):
    provider.faults = ["no usage"]
    run(APIS["chat"], form)
    assert_settled(events, budget, "incomplete", PROJECTED)


@each_api
@pytest.mark.parametrize("fault", ["cut", "error event"])
def test_a_stream_that_fails_is_charged_to_its_limit(run, api, fault, events, budget, provider):
    provider.faults = [fault]
    with pytest.raises(SDK_ERRORS):
        run(api, "stream=True")
    assert_settled(events, budget, "incomplete", at_most(api))
    assert events[0].reason.startswith(("the stream broke", "the stream failed"))


@each_api
@pytest.mark.parametrize("how", ["closed", "dropped", "never read"])
def test_an_abandoned_stream_is_charged_to_its_limit(guarded, api, how, events, budget):
    stream = api.resource(guarded(api.client)).create(**api.request, stream=True)
    if how != "never read":
        next(stream)
    assert (budget.reserved, events) == (PROJECTED, [])
    if how == "closed":
        stream.close()
    else:
        del stream
        gc.collect()
    assert_settled(events, budget, "incomplete", PROJECTED if how == "never read" else at_most(api))


@each_api
def test_an_abandoned_async_stream(guarded, api, events, budget):
    async def main():
        async with guarded(f"Async{api.client}") as client:
            async with await api.resource(client).create(**api.request, stream=True) as stream:
                await anext(stream)
            assert_settled(events, budget, "incomplete", at_most(api))

    asyncio.run(main())


def test_a_cancelled_call_may_have_been_billed(guarded, provider, events, budget):
    async def main():
        provider.open.clear()
        async with guarded("AsyncAnthropic") as client:
            task = asyncio.create_task(client.messages.create(**MESSAGES))
            while not provider.requests:
                await asyncio.sleep(0.01)
            task.cancel()
            await asyncio.wait([task])

    asyncio.run(main())
    assert_settled(events, budget, "incomplete", PROJECTED)


@each_api
def test_each_retry_is_a_call(run, api, events, budget, provider):
    provider.faults = [429, "hang up"]
    run(api, "create", sdk_options={"max_retries": 2})
    assert [(event.outcome, event.charged) for event in events] == [
        ("failed", 0),
        ("incomplete", PROJECTED),
        ("completed", COST),
    ]
    assert (budget.spent, budget.reserved) == (PROJECTED + COST, 0)


def test_a_call_that_never_connected_is_free(guarded, events, budget):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        client = guarded().with_options(base_url=f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(openai.APIConnectionError):
            client.chat.completions.create(**CHAT)
    assert_settled(events, budget, "failed", 0)


@each_api
def test_copies_stay_guarded_and_a_shared_http_client_does_not(guarded, api, events, provider):
    http = httpx2.Client()
    client = guarded(api.client, sdk_options={"http_client": http})
    for copy in (client.with_options(timeout=9).copy(), client.copy(http_client=httpx2.Client())):
        api.resource(copy).create(**api.request)
    assert len(events) == 2
    http.post(f"{provider.url}/v1/messages", json=MESSAGES)
    assert len(events) == 2


def test_a_mock_transport_s_stream(guarded, events, budget):
    chunks = answers.chat(CHAT | {"stream_options": {"include_usage": True}})[1]
    body, headers = "".join(map(answers.spelled, chunks)), {"content-type": "text/event-stream"}
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, text=body, headers=headers))
    client = guarded(sdk_options={"http_client": httpx2.Client(transport=transport)})
    assert len(list(client.chat.completions.create(**CHAT, stream=True))) == 2
    assert_settled(events, budget, "completed", COST)


@pytest.mark.parametrize(
    ("name", "options", "row_id"),
    [
        ("AzureOpenAI", {"api_version": "2026-01-01"}, "azure/gpt-acme"),
        ("AnthropicBedrock", {"aws_region": "us-east-1"}, "bedrock/claude-acme"),
        (
            "AnthropicVertex",
            {"api_key": None, "access_token": "none", "region": "global", "project_id": "p"},
            "vertex/claude-acme",
        ),
    ],
)
def test_a_cloud_s_client_pays_that_cloud_s_price(guarded, name, options, row_id, events):
    api = APIS["chat" if "OpenAI" in name else "messages"]
    api.resource(guarded(name, options).with_options(timeout=9)).create(**api.request)
    assert (events[0].provenance.row_id, events[0].cost) == (row_id, 2 * COST)


@pytest.mark.parametrize("fields", [{"service_tier": "priority"}, {"model": "gpt-acme-large"}])
def test_the_response_s_tier_and_model_are_billed(guarded, provider, fields, events, budget):
    provider.faults = [fields]
    guarded().chat.completions.create(**CHAT)
    assert_settled(events, budget, "completed", 2 * COST)


def test_a_response_that_cannot_be_priced_is_charged_as_projected(guarded, provider, events):
    provider.faults = [{"service_tier": "scale"}]
    guarded().chat.completions.create(**CHAT)
    assert (events[0].cost, events[0].charged) == (None, PROJECTED)
    assert "no price on the tier 'scale'" in events[0].reason


def test_embeddings(guarded, events, budget):
    guarded().embeddings.create(model="text-embedding-acme", input=[[1, 2, 3], [4]])
    assert_settled(events, budget, "completed", Decimal("0.002"))
    assert events[0].projection[1:3] == (4, 0)


def test_without_a_budget_an_unknown_model_is_sent_and_is_not_free(guarded, events):
    guarded(budget=None).chat.completions.create(**CHAT | {"model": "gpt-unknown"})
    assert (events[0].outcome, events[0].cost, events[0].usage[0]) == ("completed", None, 1000)


def test_a_failing_listener_does_not_make_the_sdk_pay_again(guarded, provider, caplog):
    client = guarded("Anthropic", {"max_retries": 2}, on_event=lambda event: 1 / 0)
    assert client.messages.create(**MESSAGES).content[0].text == "Hello"
    assert len(provider.requests) == 1
    assert "'cost': '0.0096'" in caplog.text


def test_misuse_is_named(guarded):
    with pytest.raises(TypeError, match="OpenAI or Anthropic client"):
        instrument(openai)
    with pytest.raises(TypeError, match="budget must be a Budget"):
        guarded(budget=5)
    with pytest.raises(ValueError, match="instrumented already"):
        instrument(guarded())


def test_a_binary_stream_passes_unchanged_and_is_charged_as_projected(guarded, events, budget):
    frames, headers = b"\0\1\n\n\2", {"content-type": "application/vnd.amazon.eventstream"}
    reply = httpx2.Response(200, stream=httpx2.ByteStream(frames), headers=headers)
    http = httpx2.Client(transport=httpx2.MockTransport(lambda _: reply))
    client = guarded("AnthropicBedrock", {"aws_region": "us-east-1", "http_client": http})
    with client.messages.with_streaming_response.create(**MESSAGES, stream=True) as response:
        assert response.read() == frames
    assert_settled(events, budget, "incomplete", 2 * PROJECTED)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_legacy_completions_are_projected_for_each_prompt(guarded, events, budget):
    guarded().completions.create(model="gpt-acme", prompt=["a", "b"], max_tokens=10, n=3)
    assert_settled(events, budget, "completed", COST)
    assert events[0].projection.output_tokens == 60


def test_the_sdk_s_own_tool_loop_is_metered(guarded, events, budget):
    guarded("Anthropic").beta.messages.tool_runner(**MESSAGES, tools=[]).until_done()
    assert_settled(events, budget, "completed", COST)
