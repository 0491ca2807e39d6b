"""What genai-prices needs to find a provider and to read its usage. It inherits none of this."""

import json
from collections.abc import Sequence
from pathlib import Path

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
# The extractors in the library's own form, and which of them read each seller's API flavors.
# Only the input count is required: a body without it is in some other shape.
_USAGE = json.loads(Path(__file__).with_name("genai_extractors.json").read_bytes())


def provider(seller: str, own_models: Sequence[str]) -> Json:
    """Describe a seller. A bare model name selects it only if it made that model."""
    hosts = host_pattern(seller)
    flavors = (
        _USAGE["flavors"].get(seller) or _USAGE["flavors"]["(known host)" if hosts else "(other)"]
    )
    fields: Json = {
        "id": _IDS.get(seller, seller.replace("huggingface-", "huggingface_")),
        "name": seller,
        "api_pattern": f"https://{hosts}(?:[:/]|$)" if hosts else _NO_URL,
        "provider_match": any_of([seller, *_OTHER_IDS.get(seller, ())]),
        "extractors": [{"api_flavor": k, **_USAGE["extractors"][v]} for k, v in flavors.items()],
    }
    return fields | {"model_match": any_of(own_models)} if own_models else fields


def any_of(names: Sequence[str]) -> Json:
    return {"equals": names[0]} if len(names) == 1 else {"or": [{"equals": name} for name in names]}
