"""What genai-prices needs to find a provider and to read its usage. It inherits none of this."""

from collections.abc import Sequence

from ratecard.identity.sellers import host_pattern
from ratecard.model.price import Json

_IDS = {"bedrock": "aws", "moonshot": "moonshotai", "voyage": "voyageai", "xai": "x-ai"}
_OTHER_IDS = {
    "bedrock": ("amazon-bedrock",),
    "google": ("gemini", "google-gla"),
    "together": ("together-ai", "together_ai"),
    "vertex": ("google-vertex", "google-cloud", "vertex_ai"),
}
_NO_URL = r"[^\s\S]"

Path = Sequence[object]  # one key, or several


def _extractor(required: Path, *mappings: tuple[Path, str], **more: Path) -> Json:
    """`required` is the input count: a body without it is in some other shape."""
    optional = [{"path": path, "dest": dest, "required": False} for path, dest in mappings]
    return {
        "root": "usage",
        **more,
        "mappings": [{"path": required, "dest": "input_tokens"}, *optional],
    }


def _entry(field: str, value: str) -> Json:
    return {"type": "array-match", "field": field, "match": {"equals": value}}


def _openai(sent: str, made: str) -> Json:
    return _extractor(
        sent,
        ([f"{sent}_details", "cached_tokens"], "cache_read_tokens"),
        ([f"{sent}_details", "cache_write_tokens"], "cache_write_tokens"),
        ([f"{sent}_details", "audio_tokens"], "input_audio_tokens"),
        (made, "output_tokens"),
        ([f"{made}_details", "reasoning_tokens"], "output_reasoning_tokens"),
        ([f"{made}_details", "audio_tokens"], "output_audio_tokens"),
    )


_CHAT = _openai("prompt_tokens", "completion_tokens")
_RESPONSES = _openai("input_tokens", "output_tokens")
_MESSAGES = _extractor(
    "input_tokens",
    ("cache_read_input_tokens", "input_tokens"),
    ("cache_read_input_tokens", "cache_read_tokens"),
    ("cache_creation_input_tokens", "input_tokens"),
    ("cache_creation_input_tokens", "cache_write_tokens"),
    (["cache_creation", "ephemeral_1h_input_tokens"], "cache_write_1h_tokens"),
    ("output_tokens", "output_tokens"),
    (["server_tool_use", "web_search_requests"], "web_searches"),
)
_CONVERSE = _extractor(
    "inputTokens",
    ("cacheReadInputTokens", "input_tokens"),
    ("cacheReadInputTokens", "cache_read_tokens"),
    ("cacheWriteInputTokens", "input_tokens"),
    ("cacheWriteInputTokens", "cache_write_tokens"),
    (["cacheDetails", _entry("ttl", "1h"), "inputTokens"], "cache_write_1h_tokens"),
    ("outputTokens", "output_tokens"),
)
_GEMINI = _extractor(
    "promptTokenCount",
    ("toolUsePromptTokenCount", "input_tokens"),
    ("cachedContentTokenCount", "cache_read_tokens"),
    ("candidatesTokenCount", "output_tokens"),
    ("thoughtsTokenCount", "output_tokens"),
    ("thoughtsTokenCount", "output_reasoning_tokens"),
    *(
        ([details, _entry("modality", medium.upper()), "tokenCount"], dest.format(medium))
        for medium in ("audio", "image", "video")
        for details, dest in (
            ("promptTokensDetails", "input_{}_tokens"),
            ("cacheTokensDetails", "cache_{}_read_tokens"),
            ("candidatesTokensDetails", "output_{}_tokens"),
        )
    ),
    root="usageMetadata",
    model_path="modelVersion",
)
_REALTIME = _extractor(
    "input_tokens",
    (["input_token_details", "cached_tokens"], "cache_read_tokens"),
    ("output_tokens", "output_tokens"),
    *(
        ([*path, f"{medium}_tokens"], dest.format(medium))
        for medium in ("audio", "image")
        for path, dest in (
            (["input_token_details"], "input_{}_tokens"),
            (["input_token_details", "cached_tokens_details"], "cache_{}_read_tokens"),
            (["output_token_details"], "output_{}_tokens"),
        )
    ),
    root=["response", "usage"],
)
_IMAGES = _extractor(
    "input_tokens",
    (["input_tokens_details", "image_tokens"], "input_image_tokens"),
    ("output_tokens", "output_tokens"),
    ("output_tokens", "output_image_tokens"),
)
_OPENAI_FLAVORS = {"default": _CHAT, "chat": _CHAT, "responses": _RESPONSES, "embeddings": _CHAT}
_FLAVORS = {
    "anthropic": {"default": _MESSAGES, "chat": _CHAT},
    "azure": {**_OPENAI_FLAVORS, "anthropic": _MESSAGES},
    "bedrock": {"default": _CONVERSE, "anthropic": _MESSAGES},
    "google": {"default": _GEMINI, "chat": _CHAT, "anthropic": _MESSAGES},
    "openai": {**_OPENAI_FLAVORS, "realtime": _REALTIME, "images": _IMAGES},
    "vertex": {"default": _GEMINI, "chat": _CHAT, "anthropic": _MESSAGES},
}


def provider(seller: str, own_models: Sequence[str]) -> Json:
    """Describe a seller. A bare model name selects it only if it made that model."""
    hosts = host_pattern(seller)
    flavors = _FLAVORS.get(seller, _OPENAI_FLAVORS if hosts else {"chat": _CHAT})
    fields: Json = {
        "id": _IDS.get(seller, seller.replace("huggingface-", "huggingface_")),
        "name": seller,
        "api_pattern": f"https://{hosts}(?:[:/]|$)" if hosts else _NO_URL,
        "provider_match": any_of([seller, *_OTHER_IDS.get(seller, ())]),
        "extractors": [{"api_flavor": name, **rules} for name, rules in flavors.items()],
    }
    return fields | {"model_match": any_of(own_models)} if own_models else fields


def any_of(names: Sequence[str]) -> Json:
    return {"equals": names[0]} if len(names) == 1 else {"or": [{"equals": name} for name in names]}
