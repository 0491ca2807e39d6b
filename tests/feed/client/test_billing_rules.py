"""Each rule's factor, against the figure on the vendor's page; and rules as data in a feed."""

import json
from decimal import Decimal

import pytest

from ratecard import IncompleteCost, PriceTable, Usage
from ratecard.billing.settle import WRITTEN, rules_document
from support.node import run_node
from support.small_feeds import TODAY, document, row, table_of, variant, write

pytestmark = pytest.mark.filterwarnings("ignore::ratecard.StalePriceTableWarning")

# A rule's set and subject, a row that has only the page's input price, and the page's figure.
LISTED = [
    ("anthropic-api batch", "anthropic claude-sonnet-4-5", "3", "1.5"),
    ("anthropic-api web_search_per_call", "anthropic claude-sonnet-4-5", "3", "0.01"),
    ("anthropic-fast fast", "anthropic claude-opus-4-8", "5", "10"),
    ("anthropic-us us", "anthropic claude-opus-4-6", "5", "5.5"),
    ("claude-regional regional", "bedrock claude-sonnet-4-5", "3", "3.3"),
    ("claude-5-5 cache_read", "anthropic claude-opus-5-5", "4", "0.2"),
    ("claude-5-1 cache_read", "anthropic claude-fable-5-1", "10", "0.25"),
    ("claude cache_read", "anthropic claude-sonnet-4-5", "3", "0.3"),
    ("claude cache_write", "anthropic claude-sonnet-4-5", "3", "3.75"),
    ("claude cache_write_1h", "anthropic claude-sonnet-4-5", "3", "6"),
    ("openai-api batch", "openai gpt-4o", "2.5", "1.25"),
    ("openai-residency us", "openai gpt-5.5", "5", "5.5"),
    ("openai-residency eu", "openai gpt-5.5", "5", "5.5"),
    ("openai-residency ae", "openai gpt-5.6-sol", "5", "5.5"),
    ("openai-preview-search web_search_preview_per_call", "openai gpt-4.1", "2", "0.025"),
    ("gpt-from-5.6 cache_write", "openai gpt-5.6-sol", "5", "6.25"),
    ("gpt-from-5.6 cache_write_12h", "openai gpt-5.6-sol", "5", "12.5"),
    ("gpt cache_write", "openai gpt-4o", "2.5", "2.5"),
    ("gemini-api batch", "google gemini-2.5-pro", "1.25", "0.625"),
    ("gemini-api flex", "google gemini-2.5-pro", "1.25", "0.625"),
    ("gemini-api priority", "google gemini-2.5-pro", "1.25", "2.25"),
    ("gemini-4-reads cache_read", "google gemini-4-neon", "3", "0.15"),
    ("gemini-2.0-flash cache_read", "google gemini-2.0-flash", "0.1", "0.025"),
    ("gemini-reads cache_read", "google gemini-2.5-pro", "1.25", "0.125"),
    ("gemini-pro-storage cache_storage_per_mtok_hour", "google gemini-2.5-pro", "1.25", "4.5"),
    ("gemini-flash-storage cache_storage_per_mtok_hour", "google gemini-2.5-flash", "0.3", "1"),
    ("claude-mythos-preview cache_min_tokens", "anthropic claude-mythos-preview", "25", "2048"),
    ("bedrock-opus-4-7 cache_min_tokens", "bedrock claude-opus-4-7", "5", "4096"),
    ("bedrock-gpt-from-5.6 cache_min_tokens", "bedrock gpt-5.6-sol", "5", "1024"),
    ("xai-api priority", "xai grok-4.7", "2", "4"),
    ("xai-api us", "xai grok-4.7", "2", "2.2"),
    ("mistral-regional eu", "mistral mistral-medium-3.5", "1.5", "1.65"),
    ("mistral-regional us", "mistral mistral-medium-3.5", "1.5", "1.65"),
    ("anthropic-fast fast", "anthropic claude-fable-5-2", "8", "16"),
    ("claude-5-1 cache_read", "anthropic claude-mythos-5-2", "8", "0.2"),
    ("openai-5.6-minimum cache_min_tokens", "openai gpt-5.6-sol", "5", "1024"),
    ("gemini-2.5-minimum cache_min_tokens", "google gemini-2.5-pro", "1.25", "2048"),
    ("any-seller cache_read", "groq llama-3.3-70b", "0.59", "0.59"),
    ("any-seller cache_write", "groq llama-3.3-70b", "0.59", "0.59"),
]
KINDS = {
    f"{name} {rule['subject']}": rule["kind"]
    for name, one in WRITTEN.items()
    for rule in one["rules"]
    if "value" in rule
}


def test_no_factor_lacks_its_figure():
    assert KINDS.keys() == {rule for rule, *_ in LISTED}


@pytest.mark.parametrize(("rule", "offer", "input_", "listed"), LISTED)
def test_a_rule_gives_what_the_vendor_lists(tmp_path, rule, offer, input_, listed):
    (seller, model), kind, subject = offer.split(), KINDS[rule], rule.split()[1]
    row_id = f"{seller}/{model}" if seller in ("bedrock", "groq") else model
    table = table_of(tmp_path, row(row_id, f"{input_}/99", seller=seller), date="2026-12-01")
    if kind in ("tier", "region"):
        found = table.quote(row_id, **{kind: subject}).rate("input")
    elif kind in ("cache", "fee"):
        found = table.quote(row_id).rate(subject)
    else:
        found = table.quote(row_id).rules.value(kind, subject)[0]
    assert found == Decimal(listed)


def feed_with_batch_at(folder, factor):
    listed = row("o3", "2/8", seller="openai")
    rules = json.loads(json.dumps(rules_document(dict([listed]), TODAY)))
    rules["sets"]["openai-api"]["rules"][0]["value"] = factor
    return write(folder, document(listed, billing_rules=rules), f"{factor}.json")


def test_a_pin_keeps_its_rules_and_a_changed_rule_is_drift(cli, tmp_path):
    old, new = (feed_with_batch_at(tmp_path, factor) for factor in ("0.4", "0.6"))
    pin = ("--to", tmp_path / "pin.json", "--feed")
    cli("pin", "o3", *pin, old)
    table = PriceTable.load(tmp_path / "pin.json")
    assert table.quote("o3", tier="batch").rate("input") == Decimal("0.8")
    assert cli("pin", "--check", *pin, old).exit_code == 0
    checked = cli("pin", "--check", *pin, new)
    assert (checked.exit_code, "0.6" in checked.stdout) == (1, True)
    assert cli("diff", old, new).exit_code == 1
    table.refresh(new)
    assert table.quote("o3", tier="batch").rate("input") == Decimal("1.2")


@pytest.mark.parametrize(
    ("price", "source", "is_refused"),
    [
        ("3/15", "litellm", True),
        ("3.6/18", "litellm", True),
        ("4/9", "litellm", False),
        ("3/15", "azure", False),
    ],
)
def test_a_host_that_follows_its_labs_price_may_follow_its_threshold(
    tmp_path, price, source, is_refused
):
    labs = row(
        "claude-sonnet-4-5", "3/15", variant("6/22.5", above_tokens=200_000), seller="anthropic"
    )
    path = write(tmp_path, document(labs, row("azure/claude-sonnet-4-5", price, source=source)))
    call = ("azure/claude-sonnet-4-5", {"input_tokens": 300_000})
    assert bool(PriceTable.load(path).cost(*call, estimate=True).missing) == is_refused
    assert ("error" in run_node("price-calls.js", [[*call, {}]], path)[0]) == is_refused


def test_a_pin_of_a_hosts_row_alone_still_knows_its_labs_threshold(cli, tmp_path):
    labs = row(
        "claude-sonnet-4-5", "3/15", variant("6/22.5", above_tokens=200_000), seller="anthropic"
    )
    feed = write(tmp_path, document(labs, row("azure/claude-sonnet-4-5", "3/15")))
    cli("pin", "azure/claude-sonnet-4-5", "--to", tmp_path / "pin.json", "--feed", feed)
    table = PriceTable.load(tmp_path / "pin.json")
    with pytest.raises(IncompleteCost, match="long-context"):
        table.cost("azure/claude-sonnet-4-5", Usage(300_000))
    table.register_model_price("azure/claude-sonnet-4-5", input=10, output=50)
    assert table.cost("azure/claude-sonnet-4-5", Usage(300_000)).total == 3
