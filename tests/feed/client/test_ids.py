import pytest

from ratecard import UnknownModel, Usage
from support.small_feeds import row, table_of

ARN = "arn:aws:bedrock:us-east-1:123456789012:"
ON_BEDROCK = "anthropic.claude-sonnet-4-5-20250929-v1:0"


@pytest.mark.parametrize(
    ("model", "seller", "row_id", "region"),
    [
        ("claude-sonnet-4-5-20250929", None, "claude-sonnet-4-5", None),
        (" Claude-Sonnet-4.5 ", None, "claude-sonnet-4-5", None),
        ("anthropic/claude-sonnet-4-5", None, "claude-sonnet-4-5", None),
        ("claude-sonnet-4-5", "vertex_ai", "vertex/claude-sonnet-4-5", None),
        ("claude-sonnet-4-5@20250929", None, "vertex/claude-sonnet-4-5", None),
        (
            "projects/p/locations/us-east5/publishers/anthropic/models/claude-sonnet-4-5@20250929",
            None,
            "vertex/claude-sonnet-4-5",
            "us-east5",
        ),
        (ON_BEDROCK, None, "bedrock/claude-sonnet-4-5", None),
        (f"eu.{ON_BEDROCK}", None, "bedrock/claude-sonnet-4-5", "regional"),
        (f"bedrock/converse/us.{ON_BEDROCK}", None, "bedrock/claude-sonnet-4-5", "us"),
        (f"bedrock/us-gov-west-1/{ON_BEDROCK}", None, "bedrock/claude-sonnet-4-5", "us-gov"),
        (f"{ARN}inference-profile/us.{ON_BEDROCK}", None, "bedrock/claude-sonnet-4-5", "us"),
        (f"{ARN}inference-profile/global.{ON_BEDROCK}", None, "bedrock/claude-sonnet-4-5", None),
        ("anthropic/claude-sonnet-4.5", "openrouter", "openrouter/claude-sonnet-4-5", None),
        ("openrouter/anthropic/claude-sonnet-4.5", None, "openrouter/claude-sonnet-4-5", None),
        ("models/gemini-2.5-pro", None, "gemini-2.5-pro", None),
        ("gemini/gemini-2.5-pro", None, "gemini-2.5-pro", None),
        ("gpt-4o-2024-08-06", None, "gpt-4o", None),
        ("openai/gpt-4o-2024-05-13", None, "gpt-4o-2024-05-13", None),
        ("azure/eu/gpt-4o-2024-08-06", None, "azure/gpt-4o", "eu"),
        ("ft:gpt-4o-2024-08-06:acme::9xYz", None, "ft:gpt-4o", None),
        ("perplexity/sonar", None, "sonar", None),
        ("compound", None, "groq/compound", None),
    ],
)
def test_an_id_gives_seller_model_and_region(table, model, seller, row_id, region):
    quote = table.quote(model, seller=seller)
    assert (quote.row_id, quote.region) == (row_id, region)


@pytest.mark.parametrize(
    ("model", "seller", "says"),
    [
        ("gpt-5.4-mini", None, "Did you mean .*gpt-5"),
        ("gpt-4o-2031-01-01", None, "gpt-4o"),
        ("azure/gpt-4o-2024-05-13", None, "gpt-4o-2024-05-13"),
        ("gpt-5", "azure", "from azure"),
        ("llama-3.3-70b", None, "groq/llama-3.3-70b, together/llama-3.3-70b"),
        (f"{ARN}application-inference-profile/a1b2c3", None, "alias"),
        ("projects/1/locations/us/endpoints/42", None, "alias"),
        ("", None, "must be a name"),
        (["gpt-5"], None, "must be a name"),
    ],
)
def test_an_unknown_id_is_never_guessed(table, model, seller, says):
    with pytest.raises(UnknownModel, match=says):
        table.cost(model, Usage(1), seller=seller)


def test_openrouters_batch_suffix_is_a_tier(table):
    quote = table.quote("openrouter/anthropic/claude-sonnet-4.5:batch")
    assert (quote.tier, str(quote.rate("input"))) == ("batch", "1.8")
    assert "gateway's resale price" in quote.notes[0]


def test_an_alias_names_seller_and_region(table):
    table.register_alias("prod-chat", "gpt-4o", seller="azure", region="eu")
    assert str(table.quote("prod-chat").rate("input")) == "2.75"
    with pytest.raises(UnknownModel):
        table.register_alias("typo", "gpt-40")


def test_a_withheld_id_says_why(tmp_path):
    hold = {
        "gate": "implausible",
        "reason": "100 is too high",
        "since": "2026-01-01",
        "source": "x",
    }
    table = table_of(tmp_path, row("a/b", "1/1"), withheld={"command-x": hold})
    for spelling in ("command-x", "cohere/command-x"):
        with pytest.raises(UnknownModel, match=r"withheld .* 100 is too high"):
            table.quote(spelling)
