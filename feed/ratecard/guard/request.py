"""What an HTTP request that an SDK is about to send asks for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from ratecard.guard.answer import json_object
from ratecard.identity.sellers import region_at, seller_at
from ratecard.model.price import Json
from ratecard.usage.hosted_tools import is_in_container

WEBSOCKET = "a WebSocket"  # in place of a path
# Requests whose response holds their usage. Bedrock and Vertex put the model in the path.
_METERED = re.compile(
    r"/(?:completions|embeddings|responses|responses/compact|v1/messages)$"
    r"|/model/(?P<bedrock>.+)/invoke(?:-with-response-stream)?$"
    r"|/locations/(?P<region>[^/]+)/publishers/.+/(?P<vertex>[^/]+):(?:streamR|r)awPredict$"
)
# Posts that start no billed work. Any other one is taken to cost money.
_FREE = re.compile(
    r"/(?:count[-_]tokens(?::rawPredict)?|responses/input_tokens|moderations|cancel"
    r"|organizations?/.+|uploads(?:/.+)?|conversations(?:/.+)?)$|^(?!.*/vector_stores/).*/files$"
)
_BILLED_APART = ("code_interpreter", "code_execution", "image_generation")
_MEDIA = ("image_url", "file_data", "file_id", "file_url", "input_audio", "encrypted_content")
_PROMPT = ("system", "instructions", "messages", "input", "prompt", "suffix", "requests")
_DEFINITIONS = ("tools", "functions", "response_format", "text", "output_config", "prediction")
_LABELS = ("role", "type", "cache_control")


@dataclass(frozen=True)
class Request:
    """A call before it is sent, as checks and token counters see it. Do not change `body`."""

    path: str
    body: Json = field(repr=False)
    model: str | None = None
    seller: str | None = None
    region: str | None = None

    @cached_property
    def text(self) -> str:
        """The prompt's text: instructions, messages, tool definitions and tool results."""
        parts = [self.body.get(name) for name in (*_PROMPT, *_DEFINITIONS)]
        return "\n".join(leaf for leaf in leaves(parts) if isinstance(leaf, str))


def read_request(sent: Any, seller: str | None, region: str | None) -> Request | None:
    """Read an httpx request; None if it is a free one. Its URL gives what the caller does not."""
    host, path = sent.url.host, sent.url.path.rstrip("/")
    if sent.method != "POST" or _FREE.search(path):
        return None
    body = json_object(sent.read()) if "json" in sent.headers.get("content-type", "") else {}
    model, seller, region = body.get("model"), seller or seller_at(host), region or region_at(host)
    if found := _METERED.search(path):
        model = unquote(found["bedrock"] or found["vertex"] or "") or model
        region = region or found["region"]
    return Request(path, body, model if isinstance(model, str) else None, seller, region)


def reports_usage(request: Request) -> bool:
    return bool(_METERED.search(request.path))


def blind_spot(request: Request) -> str | None:
    """Say what part of this call's cost its response will not show."""
    body = request.body
    if not reports_usage(request):
        return f"the guard cannot meter {request.path}"
    if body.get("background"):
        return "a background response is billed after the call returns"
    if body.get("web_search_options") is not None:
        return "Chat Completions does not report its web searches"
    for tool in body.get("tools") or ():
        kind = str(tool.get("type")) if isinstance(tool, dict) else ""
        if kind.startswith(_BILLED_APART) or (kind == "shell" and is_in_container(tool)):
            return f"the {kind} tool is billed apart from the response's usage"
    return None


def asked_tier(request: Request) -> str | None:
    return "fast" if request.body.get("speed") == "fast" else request.body.get("service_tier")


def objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from objects(inner)


def leaves(value: Any) -> Iterator[object]:
    """Give the values in a prompt, without its labels and encoded media."""
    if isinstance(value, dict):
        skipped = (*_LABELS, *_MEDIA, *(("data",) if value.get("type") == "base64" else ()))
        for name, inner in value.items():
            if name not in skipped:
                yield from leaves(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from leaves(inner)
    elif value is not None:
        yield value
