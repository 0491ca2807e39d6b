"""What xAI adds to the Chat and Responses shapes: its tools, and its charge."""

from decimal import Decimal

from ratecard.model.price import Json
from ratecard.usage.shape import Shape, under
from ratecard.usage.shapes.openai_chat import SHAPE as CHAT
from ratecard.usage.shapes.openai_responses import SHAPE as RESPONSES
from ratecard.usage.tally import add_note, hosted_tool
from ratecard.usage.values import whole_number

FIELDS = {
    **under(
        "server_side_tool_usage_details",
        {
            "web_search_calls": "web_searches",
            "file_search_calls": "file_searches",
            "mcp_calls": "free",
            "*": "tool",
        },
    ),
    "num_server_side_tools_used": "kept",
    "num_sources_used": "tool",
    "context_details.*_tokens": "free",
    "cost_in_usd_ticks": "kept",
}


def charge_from_ticks(found: Json, usage: Json) -> None:
    if (ticks := usage.get("cost_in_usd_ticks")) is not None:
        found["charge"] = Decimal(f"{whole_number(ticks, 'cost_in_usd_ticks')}E-10")


def add_tools_and_charge(found: Json, usage: Json, model: str | None) -> None:
    charge_from_ticks(found, usage)
    if usage.get("num_server_side_tools_used") and not usage.get("server_side_tool_usage_details"):
        add_note(found, hosted_tool("num_server_side_tools_used"))


SHAPE = Shape(
    "xai",
    {**CHAT.fields, **RESPONSES.fields, **FIELDS},
    marks=tuple(FIELDS),
    adjust=add_tools_and_charge,
)
