"""OpenAI's Realtime API, and its transcription models that bill tokens."""

from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes.openai_chat import INPUT_DETAILS, OUTPUT_DETAILS

SHAPE = Shape(
    "openai_realtime",
    {
        "input_tokens": "input",
        "output_tokens": "output",
        "total_tokens": "total",
        **under("input_token_details", INPUT_DETAILS),
        **under("output_token_details", OUTPUT_DETAILS),
        "service_tier": "tier",
        "type": "free",
    },
    marks=("input_token_details*", "output_token_details*"),
)
