"""One name for each seller, whatever a source, a log or an API's host calls it."""

import re
from functools import lru_cache

from ratecard.identity.tables import TABLES, Seller
from ratecard.model.row import Row

SELLERS = TABLES["sellers"]
GATEWAYS = frozenset(name for name, seller in SELLERS.items() if seller.get("gateway"))
MAJOR_SELLERS = tuple(name for name, seller in SELLERS.items() if seller.get("major"))
ESTABLISHED_HOSTS = frozenset(TABLES["established_hosts"])

_BY_ALIAS = {alias: name for name in SELLERS for alias in SELLERS[name].get("aliases", ())}
_BY_PREFIX = {s["alias_prefix"]: name for name, s in SELLERS.items() if "alias_prefix" in s}


def is_established(row: Row) -> bool:
    """Tell whether a row is a lab's own, or a well-known host's."""
    return not row["resale"] or row["seller"] in ESTABLISHED_HOSTS


def traits_of(seller: str) -> Seller:
    """Give what is particular to a seller. Most have nothing."""
    return SELLERS.get(seller) or {}


@lru_cache(maxsize=4096)
def seller_name(provider: str) -> str:
    """Give the feed's name for a provider: letters, digits and hyphens, safe as a file name."""
    slug = _slug(provider)
    by_prefix = (name for prefix, name in _BY_PREFIX.items() if slug.startswith(prefix))
    return _BY_ALIAS.get(slug) or next(by_prefix, slug)


def is_regional_endpoint(provider: str) -> bool:
    return _slug(provider) in traits_of(seller_name(provider)).get("regional_aliases", ())


def _slug(provider: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", provider.lower()).strip("-")


def host_pattern(seller: str) -> str:
    """Give a regular expression for a seller's hosts, or the empty text."""
    hosts = [re.escape(host).replace(r"\*", "[^/]*") for host in traits_of(seller).get("hosts", ())]
    return f"(?:{'|'.join(hosts)})" if hosts else ""


@lru_cache(maxsize=256)
def seller_at(host: str) -> str | None:
    hosted = (name for name, seller in SELLERS.items() if "hosts" in seller)
    return next((name for name in hosted if re.fullmatch(host_pattern(name), host)), None)


def region_at(host: str) -> str | None:
    """Give the region that calls to a host are billed in, where the host decides it."""
    pattern = traits_of(seller_at(host) or "").get("region_in_host")
    found = re.fullmatch(pattern, host) if pattern else None
    return found[1] if found else None
