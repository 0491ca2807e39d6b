"""Which lab made a model. A lab has the name of the seller that is its own API."""

import re
from functools import lru_cache

# The first word or words of a model's name. A family that is missing here stays namespaced.
_FAMILIES = {
    "anthropic": "claude",
    "openai": "ft:.*|gpt|chatgpt|o[134]|codex|computer-use|chat-latest|daybreak|omni-moderation"
    "|text-embedding-(?:3|ada)|text-(?:davinci|moderation)|ada|babbage|curie|davinci",
    "google": "gemini|gemma|learnlm|nano-banana|deep-research|genie|lyria|(?:chat|text)-bison"
    "|text-embedding-00",
    "mistral": "(?:open-|labs-)?(?:mi[sx]tral|ministral|magistral|codestral|devstral|pixtral"
    "|voxtral|leanstral)",
    "xai": "grok",
    "deepseek": "deepseek",
    "cohere": "command|c4ai|aya|tiny-aya|north|(?:embed|rerank)-(?:v|english|multilingual)",
    "moonshot": "kimi|moonshot",
    "zai": "glm|autoglm",
    "minimax": "minimax",
    "alibaba": "qwen|qwq|qvq",
    "perplexity": r"sonar|pplx|r1-1776|llama-3\.1-sonar",
    "meta": "llama|codellama|muse",
    "ai21": "jamba|j2",
    "voyage": "voyage|rerank",
    "jina": "jina",
    "xiaomi": "mimo",
    "stepfun-ai": "step",
    "upstage": "solar",
    "inception": "mercury",
    "morph": "morph-v",
    "arcee": "trinity",
    "sakana": "fugu|sakana",
    "sarvam": "sarvam",
    "poolside": "laguna",
    "thinkingmachines": "inkling",
    "longcat": "longcat",
    "amazon": "nova-(?:2|micro|lite|pro|premier|sonic)|titan",
    "microsoft": "phi|mai",
    "ibm": "granite",
    "writer": "palmyra",
}
_LABS = list(_FAMILIES)
_FAMILY = re.compile("|".join(f"({names})(?![a-z])" for names in _FAMILIES.values()))


@lru_cache(maxsize=1 << 16)
def lab_of(model: str) -> str | None:
    """Name the maker of a model, given as `identify` spells it."""
    found = _FAMILY.match(model.rpartition("/")[2])
    return _LABS[found.lastindex - 1] if found and found.lastindex else None


def row_id(seller: str, model: str) -> str:
    """Give a bare id to a lab's own offer, and a namespaced one to every other."""
    return model if "/" not in model and lab_of(model) == seller else f"{seller}/{model}"
