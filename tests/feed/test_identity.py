import pytest

from ratecard.identity import identify, is_resale, maker_of, row_id, seller_name
from ratecard.identity.logged_ids import parse_logged_id, without_suffix
from ratecard.identity.model_names import is_generic
from ratecard.identity.regions import data_zone, widening
from ratecard.identity.sellers import region_at, seller_at


@pytest.mark.parametrize(
    ("provider", "spelled", "row"),
    [
        ("anthropic", "claude-3-5-haiku-20241022", "claude-3-5-haiku"),
        ("anthropic", "claude-opus-4-0", "claude-opus-4"),
        ("vertex_ai-anthropic_models", "claude-3-5-haiku@20241022", "vertex/claude-3-5-haiku"),
        ("google-vertex", "claude-opus-4-6@default", "vertex/claude-opus-4-6"),
        ("vertex_ai", "gemini-2.5-pro", "vertex/gemini-2.5-pro"),
        ("gemini", "gemini-2.5-pro", "gemini-2.5-pro"),
        ("openrouter", "anthropic/claude-opus-4.7", "openrouter/claude-opus-4-7"),
        ("sap-ai-core", "anthropic--claude-4.6-opus", "sap-ai-core/claude-opus-4-6"),
        (
            "bedrock_converse",
            "us.anthropic.claude-3-5-sonnet-20241022-v2:0",
            "bedrock/claude-3-5-sonnet",
        ),
        ("aws", "openai.gpt-oss-120b-1:0", "bedrock/gpt-oss-120b"),
        ("aws", "deepseek.r1-v1:0", "bedrock/deepseek-r1"),
        ("aws", "amazon.titan-embed-text-v1", "bedrock/titan-embed-text-v1"),
        ("aws", "amazon.titan-embed-text-v2:0", "bedrock/titan-embed-text-v2"),
        ("fireworks_ai", "accounts/fireworks/models/glm-5p3", "fireworks/glm-5.3"),
        ("databricks", "databricks-gpt-5-6-luna", "databricks/gpt-5.6-luna"),
        ("azure_ai", "gpt-35-turbo", "azure/gpt-3.5-turbo"),
        ("openai", "gpt-4o-2024-08-06", "gpt-4o"),
        ("openai", "gpt-4o-2024-05-13", "gpt-4o-2024-05-13"),
        ("openai", "gpt-4o-mini", "gpt-4o-mini"),
        ("openai", "gpt-4-32k", "gpt-4-32k"),
        ("dashscope", "qwen-plus-2025-07-28", "qwen-plus-2025-07-28"),
        ("dashscope", "kimi-k3", "alibaba/kimi-k3"),
        ("mistral", "mistral-large-latest", "mistral-large-latest"),
        ("openai", "adaptive-1", "openai/adaptive-1"),
        ("openai", "whisper-1", "whisper-1"),
        ("gemini", "veo-3.1-generate-001", "veo-3.1-generate-001"),
        ("vertex_ai", "imagen-4.0-generate-001", "vertex/imagen-4.0-generate-001"),
        ("groq", "whisper-large-v3", "groq/whisper-large-v3"),
        ("deepgram", "nova-3", "nova-3"),
        ("deepgram", "streaming/nova-3", "deepgram/streaming/nova-3"),
        ("elevenlabs", "eleven_v3", "eleven-v3"),
        ("fal_ai", "fal-ai/flux-2-pro/edit", "fal-ai/flux-2-pro/edit"),
        ("fal_ai", "google/nano-banana-2.1/edit", "fal-ai/google/nano-banana-2.1/edit"),
        ("qwencloud", "qwen-plus", "qwen-plus"),
        ("qwen_ai_platform", "qwen-plus", "qwen-ai-platform/qwen-plus"),
        ("xai", "grok-4.20", "grok-4.20-0309-reasoning"),
        ("xai", "grok-4.20-experimental-beta-0304-reasoning", "grok-4.20-0309-reasoning"),
        ("xai", "grok-4.20-beta-latest-non-reasoning", "grok-4.20-0309-non-reasoning"),
        ("xai", "grok-4.20-multi-agent-beta-0309", "grok-4.20-multi-agent-0309"),
        ("xai", "grok-4.20-heavy", "grok-4.20-heavy"),
        ("openrouter", "x-ai/grok-4.20", "openrouter/grok-4.20"),
        ("databricks", "system.ai.gpt-oss-20b", "databricks/gpt-oss-20b"),
        ("../Odd Host", "m", "odd-host/m"),
    ],
)
def test_row_ids(provider, spelled, row):
    seller = seller_name(provider)
    assert row_id(seller, identify(seller, spelled).model) == row


@pytest.mark.parametrize(
    ("seller", "model", "maker", "resale"),
    [
        ("deepgram", "base", "deepgram", False),
        ("deepgram", "streaming/nova-3", "deepgram", False),
        ("deepgram", "whisper-large", "openai", True),
        ("assemblyai", "best", "assemblyai", False),
        ("amazon-nova", "nova-pro-v1", "amazon", False),
        ("groq", "base", None, True),
        ("openai", "gpt-4o", "openai", False),
    ],
)
def test_a_sellers_own_model_is_no_resale_whatever_its_name(seller, model, maker, resale):
    assert (maker_of(seller, model), is_resale(seller, model)) == (maker, resale)


@pytest.mark.parametrize(
    ("host", "seller", "region"),
    [
        ("api.eu.mistral.ai", "mistral", "eu"),
        ("api.us.mistral.ai", "mistral", "us"),
        ("api.mistral.ai", "mistral", None),
        ("us.api.x.ai", "xai", "us"),
    ],
)
def test_regional_hosts_of_labs(host, seller, region):
    assert (seller_at(host), region_at(host)) == (seller, region)


def test_a_bedrock_profile_names_the_region():
    assert identify("bedrock", "us-gov.anthropic.claude-opus-5").region == "us-gov"
    assert identify("bedrock", "anthropic.claude-opus-5").region == ""


@pytest.mark.parametrize(
    ("name", "provider", "region"),
    [
        ("bedrock_mantle/openai.gpt-5.6-sol", "", "regional"),
        ("bedrock/mantle/openai.gpt-5.6-sol", "", "regional"),
        ("openai.gpt-5.6-sol", "bedrock_mantle", "regional"),
        ("bedrock_mantle/us-gov-west-1/openai.gpt-5.6-sol", "", "us-gov-west-1"),
        ("bedrock/openai.gpt-5.6-sol", "", ""),
    ],
)
def test_bedrocks_mantle_endpoint_is_regional(name, provider, region):
    assert parse_logged_id(name, provider) == ("bedrock", "openai.gpt-5.6-sol", region, "")


@pytest.mark.parametrize(
    ("host", "seller", "region"),
    [
        ("bedrock-mantle.us-east-2.api.aws", "bedrock", "us-east-2"),
        ("bedrock-runtime.us-east-2.amazonaws.com", "bedrock", None),
        ("ae.api.openai.com", "openai", "ae"),
        ("api.openai.com", "openai", None),
        ("example.com", None, None),
    ],
)
def test_a_host_names_seller_and_region(host, seller, region):
    assert (seller_at(host), region_at(host)) == (seller, region)


@pytest.mark.parametrize(
    ("region", "zone"),
    [
        ("belgiumcentral", "eu"),
        ("denmarkeast", "eu"),
        ("southcentralus", "us"),
        ("usgovvirginia", "us-gov"),
        ("japaneast", "apac"),
        ("jioindiawest", "apac"),
    ],
)
def test_sources_and_client_put_a_region_in_the_same_zone(region, zone):
    assert data_zone(region) == zone
    assert zone in widening(region)


def test_a_routing_suffix_implies_openrouter_and_a_context_suffix_nobody():
    assert without_suffix("openai/gpt-5:nitro", "") == ("openai/gpt-5", "openrouter")
    assert without_suffix("claude-opus-4-7[1M]", "") == ("claude-opus-4-7", "")
    # Web search costs extra.
    assert without_suffix("openai/gpt-5:online", "") is None


def test_a_label_is_no_model_name():
    assert all(
        map(is_generic, ("auto", "Default", "model-router", "vision-large", "coding_router"))
    )
    assert not any(map(is_generic, ("compound", "mistral-large", "o3")))
