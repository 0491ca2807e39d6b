"""Taking apart a model id as it appears in a log."""

import re
from typing import NamedTuple

from ratecard.errors import UnknownModel
from ratecard.identity.bedrock import ARN, is_bedrock_id
from ratecard.identity.model_names import identify
from ratecard.identity.regions import split_region, widening
from ratecard.identity.sellers import SELLERS, is_regional_endpoint, seller_name, traits_of
from ratecard.identity.tables import TABLES, rewriter


class LoggedId(NamedTuple):
    seller: str  # empty for a bare name
    spelled: str
    region: str = ""
    tier: str = ""


_IDS = TABLES["logged_ids"]
_rewrite = rewriter(_IDS["rewrites"])
_ROUTES = re.compile(f"^(?:(?:{'|'.join(_IDS['routes'])})/)+")
_VERTEX_PATH = re.compile(_IDS["vertex_path"])
_FINE_TUNE = re.compile(r"(ft:[^:]+):.*")


def parse_logged_id(name: str, provider: str) -> LoggedId:
    """Find the seller, region and tier that an id holds. A given `provider` stands."""
    seller, spelled, regional = _split_seller(name, provider)
    region = tier = ""
    if arn := ARN.fullmatch(spelled):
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
    if traits_of(seller).get("region_in_id"):
        in_id, spelled = split_region(spelled)
        region = in_id or region
    # An ARN's cloud region says more than a profile's geography, if it lies within it.
    profile = identify(seller, spelled).region
    if profile and not (region and profile in widening(region)):
        region = profile
    if fine_tune := _FINE_TUNE.fullmatch(spelled):
        spelled = fine_tune[1]
    if seller == "openrouter" and spelled.endswith(":batch"):
        spelled, tier = spelled.removesuffix(":batch"), "batch"
    return LoggedId(seller, spelled, region or ("regional" if regional else ""), tier)


def without_suffix(name: str, seller: str) -> tuple[str, str] | None:
    """Give the name and seller to try where `[1m]` or a routing suffix has no row of its own."""
    lowered = name.strip().lower()
    for suffix, implied in _IDS["suffixes"].items():
        if lowered.endswith(suffix):
            return lowered.removesuffix(suffix), seller or implied
    return None


def _split_seller(name: str, provider: str) -> tuple[str, str, bool]:
    """Give the seller, the rest of the id, and whether the endpoint has no global routing."""
    seller, regional = seller_name(provider), is_regional_endpoint(provider)
    whole = _rewrite(_ROUTES.sub("", name.strip().lower()))
    prefix, slash, rest = whole.partition("/")
    if prefix == "perplexity" and "/" in rest:
        prefix = "perplexity-agent"  # Its API for other labs' models has prices of its own.
    prefixed = slash and not whole.startswith(tuple(_IDS["resources"]))
    if prefixed and seller in ("", seller_name(prefix)):
        return seller_name(prefix), _ROUTES.sub("", rest), regional or is_regional_endpoint(prefix)
    return seller, whole, regional


def _seller_by_form(spelled: str) -> str:
    for name, seller in SELLERS.items():
        if "id_form" in seller and re.fullmatch(seller["id_form"], spelled):
            return name
    if "@" in spelled:
        return "vertex"
    return "bedrock" if is_bedrock_id(spelled) else ""


def _opaque(name: str, what: str) -> UnknownModel:
    return UnknownModel(
        f"{name!r} is {what}, whose id does not say which model it runs. Give it an alias: "
        "register_alias(NAME, MODEL), or --alias NAME=MODEL"
    )
