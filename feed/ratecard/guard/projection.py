"""What a call may cost, worked out before it is sent."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from ratecard.guard.errors import UnmeteredCall
from ratecard.guard.request import Request, asked_tier, is_media, leaves, objects
from ratecard.table import PriceTable
from ratecard.usage.counts import Usage

Counter = Callable[[Request], int]

_BYTES_PER_TOKEN = 4
_OUTPUT_LIMITS = ("max_completion_tokens", "max_output_tokens", "max_tokens")
_HELD_BY_THE_SERVER = ("previous_response_id", "conversation", "thread")


class Projection(NamedTuple):
    cost: Decimal
    input_tokens: int
    output_tokens: int
    input_method: str  # how each count was made
    output_method: str


def project(
    table: PriceTable, request: Request, counter: Counter | None, assumed_output: int | None
) -> Projection:
    """Price the dearest course that the call can take: no cache hit, and all of its output."""
    output, output_method = _output_limit(request, assumed_output)
    tokens, input_method = _counted(request, counter) if counter else _estimated(request)
    region = request.region or request.body.get("inference_geo")
    cost = max(
        table.cost(
            request.model or "",
            usage,
            seller=request.seller,
            tier=asked_tier(request),
            region=region,
        ).total
        for usage in _courses(request, tokens, output)
    )
    return Projection(cost, tokens, output, input_method, output_method)


def _counted(request: Request, counter: Counter) -> tuple[int, str]:
    return counter(request), f"counted by {getattr(counter, '__name__', type(counter).__name__)}"


def _estimated(request: Request) -> tuple[int, str]:
    body = request.body
    size = len(request.text.encode(errors="replace"))
    token_ids = sum(type(leaf) is int for leaf in leaves([body.get("input"), body.get("prompt")]))
    method = f"estimated offline at {_BYTES_PER_TOKEN} bytes a token"
    if any(map(is_media, objects(body))):
        method += ", without images, audio and files"
    if any(map(body.get, _HELD_BY_THE_SERVER)) or isinstance(body.get("prompt"), dict):
        method += ", without the context that the server holds"
    return -(-size // _BYTES_PER_TOKEN) + token_ids, method


def _output_limit(request: Request, assumed: int | None) -> tuple[int, str]:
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
    return assumed * answers, "assumed, as the request sets no limit"


def _courses(request: Request, tokens: int, output: int) -> list[Usage]:
    """The prompt is billed as plain input, or written to the cache."""
    body = request.body
    plain = Usage(tokens, output)
    if "audio" in (body.get("modalities") or ()):
        plain = plain._replace(output_audio_tokens=output)
    marks = [part["cache_control"] for part in objects(body) if part.get("cache_control")]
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
