"""One name for each seller, whatever a source or a log calls it."""

import re
from functools import lru_cache

GATEWAYS = frozenset({"openrouter", "vercel"})

_SPELLINGS = {
    "alibaba": ("dashscope",),
    "amazon-nova": ("nova",),
    "abliteration": ("abliteration-ai",),
    "azure": ("azure-ai", "azure-text", "azure-cognitive-services", "azure-openai"),
    "bedrock": ("aws", "amazon-bedrock", "bedrock-converse", "bedrock-mantle"),
    "cloudflare": ("cloudflare-workers-ai",),
    "cohere": ("cohere-chat",),
    "fireworks": ("fireworks-ai", "fireworks-ai-embedding-models"),
    "friendli": ("friendliai",),
    "gmi": ("gmicloud",),
    "google": ("gemini", "palm"),
    "inception": ("text-completion-inception",),
    "jina": ("jina-ai",),
    "lambda": ("lambda-ai",),
    "mistral": ("codestral", "text-completion-codestral", "mistralai"),
    "moonshot": ("moonshotai",),
    "novita": ("novita-ai",),
    "nvidia": ("nvidia-nim",),
    "openai": ("text-completion-openai",),
    "snowflake": ("snowflake-cortex",),
    "tencent": ("tencent-tokenhub",),
    "together": ("together-ai", "togetherai"),
    "vercel": ("vercel-ai-gateway",),
    "vertex": ("vertex-ai", "google-vertex", "google-vertex-anthropic"),
    "voyage": ("voyageai",),
    "xai": ("x-ai",),
    "xiaomi": ("xiaomi-mimo",),
    "zai": ("z-ai",),
    "zhipuai": ("bigmodel",),
}
_SELLERS = {spelling: seller for seller, known in _SPELLINGS.items() for spelling in known}


@lru_cache(maxsize=4096)
def seller_name(provider: str) -> str:
    """Give the feed's name for a provider: letters, digits and hyphens, safe as a file name."""
    slug = re.sub(r"[^a-z0-9]+", "-", provider.lower()).strip("-")
    # LiteLLM files Vertex under a provider for each model family: `vertex_ai-llama_models`.
    return "vertex" if slug.startswith("vertex-ai-") else _SELLERS.get(slug, slug)
