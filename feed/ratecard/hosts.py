"""Which seller answers at which API host."""

import re
from functools import lru_cache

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
