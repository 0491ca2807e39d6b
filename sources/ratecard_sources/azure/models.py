"""From the words that a meter has for its model to the id under which Azure deploys it.

Versions are open and the words around them are closed: `5.9 mini` decodes, while `5.9 spot` is
reported, since an unknown word may as well be a new way to bill.
"""

import re

from ratecard.model.observation import ModelKind
from ratecard_sources.common.kinds import kind_by_name
from ratecard_sources.common.meters import Undecoded, model_by_rule

_V = r"\d(?:\.\d+)?"
_GPT_LINES = r"(?:-(?:mini|nano|pro|chat|codex|max|cyber|sol|terra|luna|astra))*"
_LINES = r"(?:-(?:mini|fast|flash|pro|code))*"

_OPENAI_REWRITES = (
    (r"^az-|-rsng", ""),
    (r"^(?:gpt-?)?(?=\d)", "gpt-"),
    (r"^gpt-([3-9])(\d)(?![\d.])", r"gpt-\1.\2"),
    (r"^(gpt-[\d.]+)(?=[a-z]{3})", r"\1-"),
    (r"-(?:turbo|trb)-?(?=\d+k)", "-turbo-"),
    (r"-(?:rt|rtime|realtime-prvw)\b", "-realtime"),
    (r"-(?:trscb|tcrb)\b", "-transcribe"),
    (r"-sunbst\b", "-sunburst"),
    (r"-spoken\b", "-audio"),
)


def _hosted_by(host: str) -> dict[str, str]:
    return {
        rf"(?:{host}-)?(?:deepseek-?|ds-)?(v{_V}{_LINES})": rf"{host}-deepseek-\1",
        rf"(?:{host}-)?minimax-m?({_V}{_LINES})": rf"{host}-minimax-m\1",
        rf"(?:{host}-)?((?:glm-|kimi-k){_V}{_LINES}|gpt-oss-\d+b)": rf"{host}-\1",
    }


# By a word of the product's name, which Azure otherwise rewords. The first rule that fits decides.
_FAMILIES = {
    # Hosts sell other labs' models at their own prices, so the host stays in the id.
    "fireworks": _hosted_by("fw"),
    "baseten": _hosted_by("baseten"),
    "openai": {
        r"gpt-4\.5": "gpt-4.5-preview",
        r"gpt-4-8k": "gpt-4",
        r"(gpt-4-turbo(?:-vision)?)-128k": r"\1",
        r"gpt-3\.5-turbo-16k-(\d{4})": r"gpt-3.5-turbo-\1",
        r"gpt-4-32k|gpt-3\.5-turbo-(?:4k|16k|instruct)": r"\g<0>",
        r"gpt-4o(?:-mini)?-(?:audio|realtime)": r"\g<0>-preview",
        r"gpt-4o-transcribe-d": "gpt-4o-transcribe-diarize",
        r"gpt-4o(?:-mini)?(?:-transcribe|-tts)?": r"\g<0>",
        rf"gpt-{_V}{_GPT_LINES}": r"\g<0>",
        rf"gpt-(?:audio|realtime)(?:-{_V})?(?:-mini)?": r"\g<0>",
        rf"gptimage-({_V}(?:-mini|-flare|-sunburst)?)": r"gpt-image-\1",
        r"(?:gpt-)?(oss-\d+b)": r"gpt-\1",
        r"o\d(?:-mini)?(?:-pro|-preview|-deep-research)?|codex-mini": r"\g<0>",
        r"chat-latest": "gpt-chat-latest",
        r"computer-use": "computer-use-preview",
        r"embedding-ada": "text-embedding-ada-002",
        r"embedding-\d-(?:small|large)": r"text-\g<0>",
    },
    "deepseek": {
        rf"(v{_V})-sp": r"deepseek-\1-speciale",
        rf"[rv]{_V}{_LINES}": r"deepseek-\g<0>",
        r"mai-ds-r\d": r"\g<0>",
    },
    "grok": {rf"(?:grok-?)?((?:code-fast-)?{_V}{_LINES})": r"grok-\1"},
    "kimi": {
        r"k2-thinking": "kimi-k2-thinking",
        # Later models always think, and their cache meters leave the word out.
        rf"(?:k|kimi-k?)({_V}{_LINES})(?:-thinking)?": r"kimi-k\1",
    },
    "llama": {
        r"llama-4-maverick-17b": "llama-4-maverick-17b-128e-instruct-fp8",
        r"llama-4-scout-17b": "llama-4-scout-17b-16e-instruct",
        rf"(?:llama-?)?({_V}-\d+b)": r"llama-\1-instruct",
    },
    "mistral": {
        r"codestral": "codestral-2501",
        rf"(?:large|medium|small)-{_V}": r"mistral-\g<0>",
        rf"mm({_V})": r"mistral-medium-\1",
    },
    "cohere": {
        r"command-[a-z](?:-plus)?": r"\g<0>",
        r"embed-v4": "embed-v4.0",
        rf"(?:embed|rerank)-v{_V}{_LINES}": r"\g<0>",
    },
    "phi": {
        r"phi-3\.5-mini-128k-instruct": "phi-3.5-mini-instruct",
        r"phi-3\.5-v-128k-instruct": "phi-3.5-vision-instruct",
        r"phi-4-mini-mm": "phi-4-multimodal-instruct",
        r"phi-4-mini": "phi-4-mini-instruct",
        rf"phi-{_V}(?:-(?:mini|small|medium|moe|\d+k|instruct|reasoning|plus))*": r"\g<0>",
    },
    "mai": {
        rf"gptimage-({_V}{_LINES})": r"mai-image-\1",
        rf"(?:mai-)?((?:code|cyber|thinking)-{_V}{_LINES})": r"mai-\1",
    },
    "tools": {r"model-routers?": "model-router"},
}

_SNAPSHOT = re.compile(r"(?P<words>.+)-(?P<month>\d\d)(?P<day>\d\d)(?P<year>20\d\d)?")
# A meter gives month and day alone. An unlisted snapshot keeps those four digits in its name.
_SNAPSHOTS = {
    "gpt-4o": "2024-05-13 2024-08-06 2024-11-20",
    "gpt-4o-mini": "2024-07-18",
    "gpt-4o-audio-preview": "2024-12-17 2025-06-03",
    "gpt-4o-realtime-preview": "2024-12-17 2025-06-03",
    "gpt-4o-mini-audio-preview": "2024-12-17",
    "gpt-4o-mini-realtime-preview": "2024-12-17",
    "gpt-4o-mini-transcribe": "2025-12-15",
    "gpt-4o-mini-tts": "2025-12-15",
    "gpt-4.5-preview": "2025-02-27",
    "gpt-5.2-chat": "2026-02-10",
    "gpt-audio": "2025-08-28",
    "gpt-audio-mini": "2025-12-15",
    "gpt-realtime": "2025-08-28",
    "gpt-realtime-mini": "2025-12-15",
    "o1": "2024-12-17",
    "o3": "2025-04-16",
    "o3-deep-research": "2025-06-26",
    "o3-mini": "2025-01-31",
    "o4-mini": "2025-04-16",
}
# Undated meters that bill a first snapshot, and meters that bill two deployments.
_DEPLOYMENTS = {
    "gpt-4o-realtime-preview": ("gpt-4o-realtime-preview-2024-10-01",),
    "grok-4-fast": ("grok-4-fast-reasoning", "grok-4-fast-non-reasoning"),
    "grok-4.1": ("grok-4.1-fast-reasoning", "grok-4.1-fast-non-reasoning"),
    "grok-4.2": ("grok-4.20-reasoning", "grok-4.20-non-reasoning"),
}


def model_of(product: str, words: str) -> str:
    """Name the model, with its snapshot, from a meter's own words joined by hyphens."""
    product_words = set(product.lower().split())
    family = next((name for name in _FAMILIES if name in product_words), None)
    if family is None:
        raise Undecoded(f"unknown product {product!r}")
    name = words
    if family == "openai":
        for pattern, replacement in _OPENAI_REWRITES:
            name = re.sub(pattern, replacement, name)
    rules = _FAMILIES[family]
    if model := model_by_rule(rules, name):
        return model
    if (dated := _SNAPSHOT.fullmatch(name)) and (model := model_by_rule(rules, dated["words"])):
        return f"{model}-{_snapshot(model, dated['month'], dated['day'], dated['year'])}"
    raise Undecoded(f"unknown model {words!r} in {product!r}")


def deployments_of(model: str) -> tuple[str, ...]:
    return _DEPLOYMENTS.get(model, (model,))


def kind_of(model: str) -> ModelKind:
    if model == "model-router":
        return "other"
    return "audio" if re.search("-tts|-transcribe", model) else kind_by_name(model)


def _snapshot(model: str, month: str, day: str, year: str | None) -> str:
    if year:
        return f"{year}-{month}-{day}"
    known = _SNAPSHOTS.get(model, "").split()
    return next((date for date in known if date.endswith(f"-{month}-{day}")), month + day)
