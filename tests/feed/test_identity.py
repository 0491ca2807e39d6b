import pytest

from ratecard.identity import identify, row_id, seller_name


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
        ("../Odd Host", "m", "odd-host/m"),
    ],
)
def test_row_ids(provider, spelled, row):
    seller = seller_name(provider)
    assert row_id(seller, identify(seller, spelled).model) == row


def test_a_bedrock_profile_names_the_region():
    assert identify("bedrock", "us-gov.anthropic.claude-opus-5").region == "us-gov"
    assert identify("bedrock", "anthropic.claude-opus-5").region == ""
