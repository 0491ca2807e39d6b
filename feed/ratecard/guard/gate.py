"""From an SDK's HTTP request to a call, or to an error that the SDK lets through."""

import sys
from functools import cache
from typing import Any, NamedTuple

from ratecard.guard.answer import json_object
from ratecard.guard.call import Call, Policy
from ratecard.guard.errors import CallRefused
from ratecard.guard.request import Request, is_free, read_request
from ratecard.identity.sellers import region_at, seller_at

SDK_ERRORS = {"openai": "OpenAIError", "anthropic": "AnthropicError"}


class Gate(NamedTuple):
    policy: Policy
    package: str
    seller: str | None
    region: str | None

    def admit(self, sent: Any) -> Call | None:
        """Start the call that an httpx request makes, unless it is a free one."""
        host, path = sent.url.host, sent.url.path.rstrip("/")
        if is_free(sent.method, path):
            return None
        seller = self.seller or seller_at(host)
        region = self.region or region_at(host)
        body = json_object(sent.read()) if "json" in sent.headers.get("content-type", "") else {}
        notes = () if seller else (f"{host} is no known seller's host; priced by the model's name",)
        return self.start(read_request(path, body, seller, region), notes)

    def start(self, request: Request, notes: tuple[str, ...] = ()) -> Call:
        try:
            return Call(self.policy, request, notes)
        except CallRefused as refusal:
            kind: type = type(refusal)
            raise _passing(self.package, kind)(*refusal.args) from refusal.__cause__


@cache
def _passing(package: str, refusal: type[CallRefused]) -> type[CallRefused]:
    """An SDK lets its own errors through, but retries any other as a broken connection."""
    sdk_error = getattr(sys.modules[package], SDK_ERRORS[package])
    return type(refusal.__name__, (refusal, sdk_error), {"__module__": "ratecard.guard"})
