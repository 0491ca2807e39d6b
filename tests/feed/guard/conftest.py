import anthropic
import openai
import pytest

from ratecard.guard import Budget, instrument
from support.provider import running_provider
from support.small_feeds import rates, row, table_of, variant

RATES = rates("10/100", cache_read=1)
DOUBLE = rates("20/200", cache_read=2)
LIMITS = {"context_tokens": 80_000, "max_output_tokens": 8000, "source": "litellm"}
ROWS = (
    row("gpt-acme", RATES, variant("20/200", tier="priority"), seller="openai"),
    row("gpt-acme-large", DOUBLE, seller="openai"),
    row("azure/gpt-acme", DOUBLE),
    row("claude-acme", RATES, seller="anthropic"),
    row("bedrock/claude-acme", DOUBLE),
    row("vertex/claude-acme", DOUBLE),
    row("text-embedding-acme", "2", seller="openai", kind="embedding"),
)


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with running_provider() as running:
        yield running


@pytest.fixture
def table(tmp_path):
    return table_of(tmp_path, *ROWS, facts={"gpt-acme": LIMITS, "claude-acme": LIMITS})


@pytest.fixture
def events():
    return []


@pytest.fixture
def budget():
    return Budget(usd="1")


@pytest.fixture
def guarded(provider, table, events, budget):
    """Make an instrumented client of the loopback provider, by its class's name."""

    def make(name="OpenAI", sdk_options=None, **options):
        kind = getattr(openai if "OpenAI" in name else anthropic, name)
        given = {"api_key": "none", "max_retries": 0, **(sdk_options or {})}
        client = kind(base_url=provider.url, **{k: v for k, v in given.items() if v is not None})
        defaults = {"table": table, "on_event": events.append, "budget": budget}
        return instrument(client, **defaults | options)

    return make
