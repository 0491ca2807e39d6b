"""LiteLLM's `Usage`: the Chat shape with more details, and whatever the provider added to it."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes import anthropic, mistral, perplexity, xai
from ratecard.usage.shapes.openai_chat import SHAPE as CHAT
from ratecard.usage.shapes.openai_chat import add_upstream_charge


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    add_upstream_charge(found, usage, model)
    mistral.bill_audio_by_length(found, usage, model)
    perplexity.add_reasoning(found, usage, model)
    xai.add_tools_and_charge(found, usage, model)


SHAPE = Shape(
    "litellm",
    {
        **CHAT.fields,
        **mistral.FIELDS,
        **perplexity.FIELDS,
        **xai.FIELDS,
        **under(
            "prompt_tokens_details",
            {
                "cache_creation_tokens": "cache_write",
                **under("cache_creation_token_details", anthropic.LIFETIMES),
                "cache_creation_token_details.ephemeral_30m_input_tokens": "cache_write_short",
                "cache_creation_token_details.ephemeral_12h_input_tokens": "cache_write_12h",
                "web_search_requests": "web_searches",
                "google_maps_grounding_requests": "maps_searches",
                "tool_use_tokens": "free",
                "initial_prompt_tokens": "free",
                "character_count": "characters",
                "image_count": "images",
                "video_length_seconds": "video_seconds",
                "audio_length_seconds": "audio_seconds",
                "query_count": "queries",
                "cache_type": "free",
            },
        ),
        "speed": "speed",
        "inference_geo": "region",
        "iterations": "free",  # It adds them up itself.
    },
    marks=CHAT.marks,
    adjust=_adjust,
)
