"""Putting the guard on an OpenAI or Anthropic client. Neither SDK is imported here."""

import sys
import warnings
from collections.abc import Callable, Iterable
from functools import cache
from inspect import iscoroutinefunction
from typing import Any, TypeVar

from ratecard import default_table
from ratecard.errors import StalePriceTableWarning
from ratecard.feedfile.staleness import stale_message
from ratecard.guard.budget import Budget
from ratecard.guard.call import Call, Policy
from ratecard.guard.cassette import Cassette
from ratecard.guard.checks import Check
from ratecard.guard.errors import CallRefused
from ratecard.guard.event import Event
from ratecard.guard.receipts import Receipts
from ratecard.guard.request import WEBSOCKET, Request, read_request
from ratecard.guard.sending import AsyncHttp, GuardedHttp, SyncHttp
from ratecard.identity.sellers import seller_at
from ratecard.table import PriceTable

Client = TypeVar("Client")

_SDK_ERRORS = {"openai": "OpenAIError", "anthropic": "AnthropicError"}
# Set on a request that asks for usage only on the guard's behalf.
_HIDE_USAGE = "ratecard.hide_usage"
_SELLER_BY_CLASS = {
    "Azure": "azure",
    "Foundry": "azure",
    "Bedrock": "bedrock",
    "Vertex": "vertex",
    "GoogleCloud": "vertex",
    "AWS": "aws-claude-platform",
}


def instrument(
    client: Client,
    *,
    budget: Budget | None = None,
    checks: Iterable[Check] = (),
    on_event: Callable[[Event], object] | None = None,
    receipts: Receipts | None = None,
    cassette: Cassette | None = None,
    table: PriceTable | None = None,
    seller: str | None = None,
    region: str | None = None,
) -> Client:
    """Guard `client` and the copies later made from it, and return it."""
    kind = type(client)
    own = next((base for base in kind.__mro__ if _package(base) in _SDK_ERRORS), None)
    if not own or not hasattr(vars(client).get("_client"), "send"):
        raise TypeError(f"instrument takes an OpenAI or Anthropic client, not {client!r:.60}")
    if issubclass(type(vars(client)["_client"]), GuardedHttp):
        raise ValueError("this client is instrumented already; give each guard a client of its own")
    for name, value, wanted in (
        ("budget", budget, Budget),
        ("receipts", receipts, Receipts),
        ("cassette", cassette, Cassette),
    ):
        if value is not None and not isinstance(value, wanted):
            raise TypeError(f"{name} must be a {wanted.__name__}(…), not {value!r:.60}")
    checks = tuple(checks)
    if any(map(iscoroutinefunction, (on_event, *checks))):
        raise TypeError("checks and on_event must be plain functions, also for an async client")
    table = table or default_table()
    if budget and table.is_stale:
        warnings.warn(stale_message(table.date), StalePriceTableWarning, stacklevel=2)
    listeners = [listener for listener in (receipts and receipts.append, on_event) if listener]
    sellers = (name for word, name in _SELLER_BY_CLASS.items() if word in own.__name__)
    seller = seller or next(sellers, None)
    policy = Policy(table, budget, checks, listeners, cassette)
    # The SDKs copy a client by calling its class, so `with_options` keeps the guard.
    guarded: Any = client
    guarded.__class__ = _guarded_class(kind, _package(own), policy, seller, region)
    guarded._client = guarded._client
    return client


def _package(kind: type) -> str:
    return kind.__module__.partition(".")[0]


@cache
def _passing(package: str, refusal: type) -> type[CallRefused]:
    """An SDK lets its own errors through, but retries any other as a broken connection."""
    sdk_error = getattr(sys.modules[package], _SDK_ERRORS[package])
    return type(refusal.__name__, (refusal, sdk_error), {"__module__": "ratecard.guard"})


def _guarded_class(
    kind: Any, package: str, policy: Policy, seller: str | None, region: str | None
) -> type:
    stand_in = AsyncHttp if iscoroutinefunction(kind.request) else SyncHttp

    def start(request: Request, notes: tuple[str, ...] = (), hide_usage: bool = False) -> Call:
        try:
            return Call(policy, request, notes, hide_usage)
        except CallRefused as refusal:
            refused: type = type(refusal)
            raise _passing(package, refused)(*refusal.args) from refusal.__cause__

    def admit(sent: Any) -> Call | None:
        if not (request := read_request(sent, seller, region)):
            return None
        unknown = f"{sent.url.host} is no known seller's host; priced by the model's name"
        return start(request, () if request.seller else (unknown,), _HIDE_USAGE in sent.extensions)

    class Guarded(kind):  # type: ignore[misc]
        def __setattr__(self, name: str, value: Any) -> None:
            super().__setattr__(name, stand_in(value, admit) if name == "_client" else value)

    class GuardedOpenAI(Guarded):
        def _build_request(self, options: Any, **more: Any) -> Any:
            # Other sellers report a stream's usage unasked, or reject the option.
            billing = seller or seller_at(self.base_url.host)
            asked = billing in (None, "openai", "azure") and _ask_for_usage(options)
            request = super()._build_request(options, **more)
            if asked:
                request.extensions[_HIDE_USAGE] = True
            return request

        @property
        def websocket_base_url(self) -> Any:
            """WebSockets skip the HTTP client, and reading this is the one step they all share."""
            caller = sys._getframe(1)
            module, function = caller.f_globals.get("__name__", ""), caller.f_code.co_name
            if module.startswith("openai.resources.") or function == "_configure_realtime":
                start(Request(WEBSOCKET, {})).end_unbilled("unmetered")
            return vars(self).get("websocket_base_url")

        @websocket_base_url.setter
        def websocket_base_url(self, url: Any) -> None:
            self.__dict__["websocket_base_url"] = url

    # The SDKs put their class's name in the User-Agent header.
    return type(kind.__name__, (GuardedOpenAI if package == "openai" else Guarded,), {})


def _ask_for_usage(options: Any) -> bool:
    """Make a Chat stream report its usage, and say whether the caller had not asked for it."""
    extra = options.extra_json or {}
    body = {**(options.json_data if isinstance(options.json_data, dict) else {}), **extra}
    settings = body.get("stream_options") or {}
    if not (body.get("stream") and options.url.endswith("/completions")):
        return False
    options.extra_json = {**extra, "stream_options": {**settings, "include_usage": True}}
    return not settings.get("include_usage")
