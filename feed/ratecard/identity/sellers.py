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


_HOSTS = {
    "anthropic": "api.anthropic.com",
    "arcee": "api.arcee.ai",
    "azure": "*.openai.azure.com *.cognitiveservices.azure.com *.services.ai.azure.com",
    "baseten": "inference.baseten.co",
    "bedrock": "bedrock-runtime.*.amazonaws.com",
    "cerebras": "api.cerebras.ai",
    "cloudflare": "api.cloudflare.com",
    "cohere": "api.cohere.ai api.cohere.com",
    "deepseek": "api.deepseek.com",
    "fireworks": "api.fireworks.ai",
    "google": "generativelanguage.googleapis.com",
    "groq": "api.groq.com",
    "meta": "api.meta.ai",
    "minimax": "api.minimax.io",
    "mistral": "api.mistral.ai",
    "moonshot": "api.moonshot.ai",
    "novita": "api.novita.ai",
    "openai": "api.openai.com *.api.openai.com",
    "openrouter": "openrouter.ai",
    "perplexity": "api.perplexity.ai",
    "together": "api.together.xyz",
    "vertex": "*aiplatform.googleapis.com",
    "voyage": "api.voyageai.com",
    "xai": "api.x.ai",
    "zai": "api.z.ai",
    "zhipuai": "open.bigmodel.cn",
}


def host_pattern(seller: str) -> str:
    """Give a regular expression for a seller's hosts, or the empty text."""
    hosts = [re.escape(host).replace(r"\*", "[^/]*") for host in _HOSTS.get(seller, "").split()]
    return f"(?:{'|'.join(hosts)})" if hosts else ""


@lru_cache(maxsize=256)
def seller_at(host: str) -> str | None:
    return next((seller for seller in _HOSTS if re.fullmatch(host_pattern(seller), host)), None)
