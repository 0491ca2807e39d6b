"""What a row says of its model apart from the price."""

from collections.abc import Iterator
from typing import Any

from ratecard.model.observation import ModelFacts
from ratecard_sources.common.json_rows import text_field
from ratecard_sources.common.listed_facts import stated
from ratecard_sources.litellm.keys import Place, place_of

_CAPABILITIES = {
    "tools": "supports_function_calling",
    "reasoning": "supports_reasoning",
    "structured_output": "supports_response_schema",
    "caching": "supports_prompt_caching",
    "web_search": "supports_web_search",
}


def facts_of(key: str, place: Place, document: dict[str, Any]) -> Iterator[ModelFacts]:
    row = document[key]
    return stated(
        place.seller,
        place.name,
        key=key,
        # This is the whole window for some models, and the window less the output for others.
        max_input=row.get("max_input_tokens"),
        max_output=row.get("max_output_tokens"),
        cache_min=row.get("prompt_cache_min_tokens"),
        modalities={
            "input_modalities": row.get("supported_modalities"),
            "output_modalities": row.get("supported_output_modalities"),
        },
        capabilities={ours: row[field] for ours, field in _CAPABILITIES.items() if field in row},
        shutdown=row.get("deprecation_date"),
        successor=_at_same_seller(text_field(row, "successor_model"), place, document),
    )


def _at_same_seller(key: str, place: Place, document: dict[str, Any]) -> str:
    if key not in document:
        return ""
    other = place_of(key, text_field(document[key], "litellm_provider"))
    return other.name if other.seller == place.seller else ""
