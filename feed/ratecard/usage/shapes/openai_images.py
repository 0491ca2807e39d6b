"""OpenAI's Images API, and its hosted image tool."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape
from ratecard.usage.shapes.xai import charge_from_ticks


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """Output that is not broken down is the image."""
    found.setdefault("output_image", found.get("output", 0))
    found.setdefault("input", 0)
    charge_from_ticks(found, usage)


SHAPE = Shape(
    "openai_images",
    {
        "input_tokens": "input",
        "output_tokens": "output",
        "total_tokens": "total",
        "input_tokens_details.text_tokens": "free",
        "input_tokens_details.image_tokens": "input_image",
        "output_tokens_details.text_tokens": "free",
        "output_tokens_details.image_tokens": "output_image",
        "cached_tokens": "cache_read",
        "cached_tokens_details.cached_text_tokens": "free",
        "cached_tokens_details.cached_image_tokens": "cache_read_image",
        "prompt_tokens": "repeat",
        "completion_tokens": "repeat",
        "generated_images": "free",
        "cost": "charge",
        "cost_in_usd_ticks": "kept",
    },
    marks=("input_tokens_details.text_tokens", "input_tokens_details.image_tokens"),
    adjust=_adjust,
)
