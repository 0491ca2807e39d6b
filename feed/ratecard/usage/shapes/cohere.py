"""Cohere, which bills fewer tokens than it counts, and says how many."""

from ratecard.model.price import Json
from ratecard.usage.shape import Shape, under


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    """An image's tokens stand beside the input, and are billed in place of the image."""
    if image_tokens := found.get("input_image"):
        found["input"] = found.get("input", 0) + image_tokens
        found.pop("images", None)


SHAPE = Shape(
    "cohere",
    {
        **under(
            "billed_units",
            {
                "input_tokens": "input",
                "text_tokens": "input",
                "output_tokens": "output",
                "image_tokens": "input_image",
                "images": "images",
                "pages": "pages",
                "search_units": "queries",
            },
        ),
        "tokens.*put_tokens": "free",
        "cached_tokens": "free",
        "api_version.*": "free",
    },
    adjust=_adjust,
    omits_zeros=True,
)
