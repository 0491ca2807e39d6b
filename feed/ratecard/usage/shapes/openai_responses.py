"""OpenAI's Responses API."""

from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes.openai_chat import (
    EXTRAS,
    INPUT_DETAILS,
    OUTPUT_DETAILS,
    add_upstream_charge,
)

SHAPE = Shape(
    "openai_responses",
    {
        "input_tokens": "input",
        "output_tokens": "output",
        **under("input_tokens_details", INPUT_DETAILS),
        # Not merely free: it is also what marks the Images API, whose output costs more.
        "input_tokens_details.text_tokens": "input_text",
        **under("output_tokens_details", OUTPUT_DETAILS),
        **EXTRAS,
        "tool_calls_details.*.invocation": "tool",  # Perplexity's agents
    },
    marks=("input_tokens", "output_tokens"),
    adjust=add_upstream_charge,
)
