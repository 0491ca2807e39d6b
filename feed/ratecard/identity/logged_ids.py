"""Taking apart a model id as it appears in a log."""

import re
from typing import NamedTuple

from ratecard.errors import UnknownModel
from ratecard.identity import identify, seller_name
from ratecard.identity.regions import is_region, widening


class LoggedId(NamedTuple):
    seller: str  # empty for a bare name
    spelled: str
    region: str = ""
    tier: str = ""


_ARN = re.compile(r"arn:aws[a-z-]*:bedrock:([a-z0-9-]*):\d*:([a-z-]+)/(.+)")
_VERTEX_PATH = re.compile(r"(?:projects/[^/]+/locations/([^/]+)/)?publishers/[^/]+/models/([^/]+)")
_BEDROCK_ID = re.compile(r"(?:[a-z-]+\.)?[a-z]+(?:21)?\.[a-z][^/]*")
_FINE_TUNE = re.compile(r"(ft:[^:]+):.*")
# Segments by which LiteLLM chooses an API, not a price.
_ROUTES = re.compile(r"^(?:(?:litellm_proxy|converse|converse_like|invoke|responses|chat)/)+")
_AZURE_SCOPES = {"global-standard": "global"}


def parse_logged_id(name: str, seller: str) -> LoggedId:
    """Find the seller, region and tier that an id holds. A given `seller` stands."""
    spelled, region, tier = _ROUTES.sub("", name.strip().lower()), "", ""
    spelled = spelled.replace("bedrock/claude_platform/", "aws-claude-platform/")
    prefix, slash, rest = spelled.partition("/")
    if prefix == "perplexity" and "/" in rest:
        prefix = "perplexity-agent"  # Its API for other labs' models has prices of its own.
    if slash and not _names_a_resource(spelled) and seller in ("", seller_name(prefix)):
        seller, spelled = seller_name(prefix), _ROUTES.sub("", rest)
    if arn := _ARN.fullmatch(spelled):
        region, kind, spelled = arn.groups()
        if kind not in ("foundation-model", "inference-profile"):
            raise _opaque(name, f"a Bedrock {kind}")
        seller = seller or "bedrock"
    elif path := _VERTEX_PATH.fullmatch(spelled):
        seller, region, spelled = seller or "vertex", path[1] or "", path[2]
    elif spelled.startswith(("projects/", "tunedmodels/")):
        raise _opaque(name, "a Google endpoint or tuned model")
    elif spelled.startswith("models/"):
        seller, spelled = seller or "google", spelled.removeprefix("models/")
    seller = seller or _seller_by_form(spelled)
    if seller in ("azure", "bedrock"):
        scope, slash, rest = spelled.partition("/")
        if slash and is_region(scope := _AZURE_SCOPES.get(scope, scope)):
            region, spelled = scope, rest
    # An ARN's cloud region says more than a profile's geography, if it lies within it.
    profile = identify(seller, spelled).region
    if profile and not (region and profile in widening(region)):
        region = profile
    if fine_tune := _FINE_TUNE.fullmatch(spelled):
        spelled = fine_tune[1]
    if seller == "openrouter" and spelled.endswith(":batch"):
        spelled, tier = spelled.removesuffix(":batch"), "batch"
    return LoggedId(seller, spelled, region, tier)


def _names_a_resource(spelled: str) -> bool:
    resources = ("arn:", "projects/", "publishers/", "models/", "tunedmodels/", "accounts/", "@cf/")
    return spelled.startswith(resources)


def _seller_by_form(spelled: str) -> str:
    if spelled.startswith("accounts/fireworks/"):
        return "fireworks"
    if spelled.startswith("@cf/"):
        return "cloudflare"
    if "@" in spelled:
        return "vertex"
    return "bedrock" if _BEDROCK_ID.fullmatch(spelled) else ""


def _opaque(name: str, what: str) -> UnknownModel:
    return UnknownModel(
        f"{name!r} is {what}, whose id does not say which model it runs. Give it an alias: "
        "register_alias(NAME, MODEL), or --alias NAME=MODEL"
    )
