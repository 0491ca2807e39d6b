"""The tools that a seller ran for a call, which its response shows outside the usage."""

from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import Usage, tokens_of, with_note, with_passes
from ratecard.usage.normalize import read_as
from ratecard.usage.tally import hosted_tool
from ratecard.usage.values import entries, flatten, has_value, part, whole_number

# Calls that the caller runs, or that cost only their tokens. Any other may have a fee.
FREE_CALLS = (
    *("function_call", "custom_tool_call", "computer_call", "local_shell_call"),
    *("apply_patch_call", "mcp_call", "tool_search_call", "clock_call"),
)
_GROUNDED = Note(
    "hosted_tool",
    "the response used Google Search, whose fee depends on a free quota and is left out",
)


def with_tools(usage: Usage, response: Json) -> Usage:
    calls = entries(response, "output")
    stated = part(response, "tool_usage")
    usage = _with_searches(usage, response, calls, part(stated, "web_search"))
    priced = ["web_search_call", "file_search_call"]
    if has_value(images := part(stated, "image_gen")):
        tools = entries(response, "tools")
        model = next((t.get("model") for t in tools if t.get("type") == "image_generation"), None)
        if model:
            usage = with_tool_pass(usage, model, read_as("openai_images", images))
            priced.append("image_generation_call")
        else:
            usage = with_note(usage, hosted_tool("image_generation_call"))
    for call in calls:
        kind = str(call.get("type"))
        is_own = kind == "shell_call" and not is_in_container(call)
        if kind.endswith("_call") and kind not in (*priced, *FREE_CALLS) and not is_own:
            usage = with_note(usage, hosted_tool(kind))
        usage = with_svg(usage, call)
    for path, value in flatten(stated, "tool_usage.").items():
        known = path.startswith("tool_usage.image_gen.") or path.endswith("web_search.num_requests")
        if value and not known:
            usage = with_note(usage, hosted_tool(path))
    # Anthropic charges nothing for the container in which its web tools filter their results.
    fetches = part(part(response, "usage"), "server_tool_use").get("web_fetch_requests")
    if part(response, "container") and not (usage.web_searches or fetches):
        usage = with_note(usage, hosted_tool("a code execution container"))
    for candidate in entries(response, "candidates"):
        grounding = part(candidate, "groundingMetadata") or part(candidate, "grounding_metadata")
        if any(grounding.values()):
            usage = with_note(usage, _GROUNDED)
    return usage


def with_svg(usage: Usage, image: Json) -> Usage:
    """A text model writes an SVG image, and is billed beside the model that renders it."""
    if svg := part(image, "svg_usage"):
        return with_tool_pass(usage, svg.get("model"), read_as("ratecard", svg))
    return usage


def with_tool_pass(usage: Usage, model: str | None, tool: Usage) -> Usage:
    passes = usage.passes or ((None, tokens_of(usage)),)
    added = (model, tool._replace(tier="standard"))
    return usage if added in passes else with_passes(usage, (*passes, added))


def _with_searches(usage: Usage, response: Json, calls: list[Json], stated: Json) -> Usage:
    """A count that the seller states stands; otherwise the calls in the output are counted."""
    files = sum(call.get("type") == "file_search_call" for call in calls)
    if files and not usage.file_searches:
        usage = usage._replace(file_searches=files)
    searches = sum(map(_is_search, calls))
    if stated.get("num_requests") is not None:
        searches = whole_number(stated["num_requests"], "tool_usage.web_search.num_requests")
    if searches and not usage.web_searches:
        usage = usage._replace(web_searches=searches)
        for tool in entries(response, "tools"):
            if str(tool.get("type")).startswith("web_search_preview"):
                usage = usage._replace(options={**usage.options, "web_search": "preview"})
    return usage


def _is_search(call: Json) -> bool:
    """Opening or reading a page is a web_search_call too, but has no fee."""
    action = part(call, "action").get("type", "search")
    return bool(call.get("type") == "web_search_call" and action == "search")


def is_in_container(shell: Json) -> bool:
    """A shell is the caller's own unless it runs in a container."""
    return str(part(shell, "environment").get("type")).startswith("container")
