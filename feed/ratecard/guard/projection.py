"""What a call may cost, worked out before it is sent."""

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from ratecard.billing.pricer import LONGEST_USUAL
from ratecard.feedfile.upgrade import cache_facts
from ratecard.guard.errors import UnmeteredCall
from ratecard.guard.request import Request, asked_tier, leaves, objects
from ratecard.model.price import Json
from ratecard.model.times import today
from ratecard.table import PriceTable
from ratecard.usage.counts import Usage
from ratecard.usage.values import entries, part

if TYPE_CHECKING:
    from ratecard.guard.budget import Budget

Counter = Callable[[Request], int]
Assumed = int | Literal["model"] | None

_BYTES_PER_TOKEN = 4
# The dearest that we know of: gpt-4o-mini counts up to 48,169 tokens for one image.
_TOKENS_PER_IMAGE = 50_000
_IMAGES = ("image", "image_url", "input_image", "computer_screenshot")
_FILES = ("document", "file", "input_file", "input_audio", "container_upload")
_FETCHING_TOOLS = ("web_search", "web_fetch", "file_search", "mcp")
_OUTPUT_LIMITS = ("max_completion_tokens", "max_output_tokens", "max_tokens")
_HELD_BY_THE_SERVER = ("previous_response_id", "conversation")


class Projection(NamedTuple):
    cost: Decimal
    input_tokens: int
    output_tokens: int
    input_method: str  # how each count was made
    output_method: str


def project(table: PriceTable, request: Request, budget: "Budget") -> Projection:
    """Price the dearest course that the call can take: peak hours, no cache hit, all its output."""
    model = request.model or ""
    row_id = table.resolve(model, seller=request.seller)
    limit = partial(_limit, table, row_id)
    output, output_method = _output_limit(request, budget.assumed_output_tokens, limit)
    if counter := budget._counters.get(model) or budget._counters.get(row_id):
        tokens = counter(request)
        input_method = f"counted by {getattr(counter, '__name__', type(counter).__name__)}"
    elif unseen := _unseen_input(request.body):
        tokens = limit("max_input_tokens")
        input_method = f"the model's limit, as {unseen} cannot be counted without a counter"
    else:
        tokens, input_method = _estimated(request)
    price = partial(
        table.cost,
        seller=request.seller,
        tier=asked_tier(request),
        region=request.region or request.body.get("inference_geo"),
        at=today(),
        estimate=budget.allow_unmetered,
    )
    cost = max(price(model, usage).total for usage in _courses(request, tokens, output))
    return Projection(cost, tokens, output, input_method, output_method)


def _limit(table: PriceTable, row_id: str, name: str) -> int:
    """Give one of the model's limits, or else its lab's, or else what few models exceed."""
    facts = cache_facts(table.feed)
    lines = [facts.get(one, {}) for one in (row_id, row_id.partition("/")[2])]
    limits = (line.get(fact) for fact in (name, "context_tokens") for line in lines)
    return int(next(filter(None, limits), LONGEST_USUAL))


def _estimated(request: Request) -> tuple[int, str]:
    body = request.body
    parts = list(objects([body.get("messages"), body.get("input")]))
    size = len(request.text.encode(errors="replace"))
    size += sum(len(one.get("encrypted_content") or "") for one in parts)
    token_ids = sum(type(leaf) is int for leaf in leaves([body.get("input"), body.get("prompt")]))
    method = f"estimated offline at {_BYTES_PER_TOKEN} bytes a token"
    if images := sum(one.get("type") in _IMAGES for one in parts):
        method += f", and {_TOKENS_PER_IMAGE:,} an image"
    return -(-size // _BYTES_PER_TOKEN) + token_ids + images * _TOKENS_PER_IMAGE, method


def _unseen_input(body: Json) -> str | None:
    """Name the input whose size the request does not show."""
    kinds = {str(one.get("type")) for one in objects([body.get("messages"), body.get("input")])}
    tools = [str(tool.get("type")) for tool in entries(body, "tools")]
    is_held = any(map(body.get, _HELD_BY_THE_SERVER)) or isinstance(body.get("prompt"), dict)
    continues = part(body, "thread").get("type", "create") != "create"
    if is_held or continues or "item_reference" in kinds:
        return "the context that the server holds"
    if not kinds.isdisjoint(_FILES):
        return "a file or audio"
    if body.get("mcp_servers") or any(tool.startswith(_FETCHING_TOOLS) for tool in tools):
        return "what the server's tools fetch"
    return None


def _output_limit(
    request: Request, assumed: Assumed, limit: Callable[[str], int]
) -> tuple[int, str]:
    body = request.body
    if request.path.endswith("/embeddings"):
        return 0, "none"
    answers = max(body.get("n") or 1, body.get("best_of") or 1)
    if isinstance(prompts := body.get("prompt"), list):
        answers *= max(1, sum(not isinstance(prompt, int) for prompt in prompts))
    for name in _OUTPUT_LIMITS:
        if body.get(name) is not None:
            return body[name] * answers, f"the request's {name}"
    if assumed is None:
        raise UnmeteredCall("the request sets no output limit, and this budget assumes none")
    if assumed == "model":
        return limit("max_output_tokens") * answers, "the model's limit, as the request sets none"
    return assumed * answers, "assumed, as the request sets no limit"


def _courses(request: Request, tokens: int, output: int) -> list[Usage]:
    """The prompt is billed as plain input, or written to the cache."""
    body = request.body
    plain = Usage(tokens, output)
    for tool in entries(body, "tools"):
        uses = tool.get("max_uses") or body.get("max_tool_calls") or 1
        if str(tool.get("type")).startswith("web_search"):
            plain = plain._replace(web_searches=uses)
    if "audio" in (body.get("modalities") or ()):
        plain = plain._replace(output_audio_tokens=output)
    marks = [one["cache_control"] for one in objects(body) if one.get("cache_control")]
    if not marks and not request.path.endswith(("/chat/completions", "/responses")):
        return [plain]
    marks.append(body.get("prompt_cache_options"))
    lifetimes = [mark.get("ttl") for mark in marks if isinstance(mark, dict)]
    written = plain._replace(
        input_tokens=0,
        cache_write_tokens=tokens,
        cache_write_1h_tokens=tokens * ("1h" in lifetimes),
        cache_write_12h_tokens=tokens * ("12h" in lifetimes),
    )
    return [plain, written]
